import type { ChildProcess, SpawnOptions } from 'node:child_process';
import type { CallOptions, LaunchPlan } from '../base/api';
import { type CapabilityError, errorFrom } from '../base/errors';
import type { Environment, Host } from '../base/host';
import { failureOfEnv, spawnProblem } from '../plan/launch-problems';
import { interrupted, watchCancellation } from './cancel';
import { captureOutput } from './capture';
import { isDying, pendingSignalsDelivered, supervise } from './signals';
import { sendSignal, stopTree } from './stop-tree';
import { spawnBatch } from './windows';

export interface Launch {
  plan: LaunchPlan;
  argv: string[];
  env: Environment;
  stdin?: string;
}

export interface ProcessOptions extends CallOptions {
  host: Host;
  /** The child gets this process's streams, and nothing is captured. */
  inheritStdio?: boolean;
  /** A signal ends the call, not the process: see `Supervised`. */
  reportsSignals?: boolean;
  /** Keeps the child away from the terminal even when there is one. */
  withoutTerminal?: boolean;
}

export interface Exit {
  exitCode: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
  /** Why axf ended it, or why it never really started. */
  stopped?: CapabilityError;
}

/** What `env` exits with when it cannot find the program that a #! line names. */
const NOT_FOUND = 127;

export async function runProcess(launch: Launch, options: ProcessOptions): Promise<Exit> {
  if (isDying()) return new Promise(() => {});
  const { reportsSignals = false, host } = options;
  const file = launch.plan.resolvedCommand as string;
  // A detached child would lose /dev/tty, which sudo and ssh prompt on.
  const hasTerminal =
    !options.withoutTerminal && [0, 1, 2].some(process.getBuiltinModule('node:tty').isatty);
  const detached = !hasTerminal && process.platform !== 'win32';
  let child: ChildProcess;
  let stopped: CapabilityError | undefined;
  let stopping: Promise<void> | undefined;
  let wasRelayed = false;

  const stop = (
    reason: CapabilityError,
    first: NodeJS.Signals | null = 'SIGTERM',
  ): Promise<void> => {
    stopped ??= reason;
    stopping ??= stopTree({ child, detached }, first);
    return stopping;
  };
  const interrupt = async (signal: NodeJS.Signals): Promise<void> => {
    if (signal !== 'SIGINT' && signal !== 'SIGQUIT') return stop(interrupted(signal));
    // A terminal sends these keys to an attached child itself.
    if (!reportsSignals) return stop(interrupted(signal), detached ? signal : null);
    wasRelayed = true;
    if (detached && child.pid) sendSignal(-child.pid, signal);
  };

  // Listening starts first, so that no signal can fall between the spawn and the listener.
  const release = supervise({ interrupt, tree: () => ({ child, detached }), reportsSignals });
  let stopWatching: (() => void) | undefined;
  try {
    child = start(launch, options, detached);
    const capture = options.inheritStdio ? undefined : captureOutput(child, options, stop);
    stopWatching = watchCancellation(options, stop);
    await new Promise((resolve, reject) => child.once('exit', resolve).on('error', reject));
    stopWatching();
    // Its children may still be cleaning up, and a shell's background jobs ignore SIGINT.
    if (wasRelayed && detached) stopping ??= stopTree({ child, detached }, null);
    await stopping;
    child.stdin?.destroy();
    await capture?.drain();
    if (!reportsSignals) await pendingSignalsDelivered();
    await stopping;
    if (isDying()) return new Promise(() => {});
    if (child.exitCode === NOT_FOUND) stopped ??= failureOfEnv(file, host);
    const { stdout = '', stderr = '' } = capture ?? {};
    return { exitCode: child.exitCode, signal: child.signalCode, stdout, stderr, stopped };
  } catch (error) {
    throw errorFrom(spawnProblem(error, file, host));
  } finally {
    stopWatching?.();
    release();
  }
}

function start(
  { plan, argv, env, stdin }: Launch,
  options: ProcessOptions,
  detached: boolean,
): ChildProcess {
  const output = options.inheritStdio ? 'inherit' : 'pipe';
  const noInput = options.inheritStdio ? 'inherit' : 'ignore';
  const spawnOptions: SpawnOptions = {
    cwd: plan.cwd,
    env,
    detached,
    stdio: [stdin === undefined ? noInput : 'pipe', output, output],
    windowsHide: options.withoutTerminal,
  };
  // Loaded here, since it takes a tenth of Node's start-up and most commands start nothing.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const child =
    plan.launchStrategy === 'cmd-shim'
      ? spawnBatch(plan.command, argv, spawnOptions)
      : spawn(plan.resolvedCommand as string, argv, spawnOptions);
  // A child is free to exit without reading its input.
  child.stdin?.on('error', () => {}).end(stdin);
  return child;
}
