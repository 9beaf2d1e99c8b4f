import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { CapabilityError, errorFrom } from '../base/errors';
import type { Host } from '../base/host';
import type { Launch } from '../plan/launch';
import { shebangProblem, spawnProblem } from '../plan/launch-problems';
import type { Confinement } from '../plan/sandbox/machine';
import { type Capture, type CaptureOptions, captureOutput } from './capture';
import { ChildTree } from './child-tree';
import type { StreamName } from './running';
import { alreadyEnded, type Ending, endingOf, type Running } from './running';
import { isDying, never, pendingSignalsDelivered } from './signals';
import { spawnBatch } from './windows';

/** How a child stands to this process and its terminal. */
export interface ProcessOptions {
  /** The child gets this process's streams, and nothing is captured. */
  inheritStdio?: boolean;
  /** Whether it gets this process's stdin, where that differs from `inheritStdio`. */
  inheritsInput?: boolean;
  /** A signal ends the call, not this process: see `Supervised`. */
  reportsSignals?: boolean;
  /** Keeps the child away from the terminal even when there is one. */
  withoutTerminal?: boolean;
  /** It is a service: only its caller stops it, whatever signal comes, and no part of it outlives its first process. */
  isService?: boolean;
  /** It is a step of `finally`, which its flow stops at a second signal and not at the first. */
  isCleanup?: boolean;
}

export interface StartOptions extends ProcessOptions, CaptureOptions {
  confinement?: Confinement;
  /** Opens a channel to the child, which is a Node process. */
  onMessage?(message: unknown): void;
}

/** What `env` exits with when it cannot find the program that a #! line names. */
const NOT_FOUND = 127;

let isAtTerminal: boolean | undefined;

function hasTerminal(): boolean {
  isAtTerminal ??= [0, 1, 2].some(process.getBuiltinModule('node:tty').isatty);
  return isAtTerminal;
}

export function startProcess(launch: Launch, host: Host, options: StartOptions): Running {
  if (isDying()) return { stop() {}, ended: never() };
  const file = launch.plan.resolvedCommand as string;
  const notStarted = (error: unknown): Partial<Ending> => ({
    failure: error instanceof CapabilityError ? error : errorFrom(spawnProblem(error, file, host)),
  });
  // A detached child would lose /dev/tty, which sudo and ssh prompt on.
  const detached =
    (options.withoutTerminal || options.isService || !hasTerminal()) &&
    process.platform !== 'win32';
  let tree: ChildTree;
  try {
    tree = new ChildTree(
      () => spawnChild(launch, host, options, detached),
      detached,
      options.reportsSignals === true,
      options,
    );
  } catch (error) {
    return alreadyEnded(notStarted(error));
  }
  const { child } = tree;
  const { confinement, onMessage } = options;
  const notice = confinement?.machine.isPartial ? sandbox().PARTIAL_NOTICE : undefined;
  const capture = options.inheritStdio
    ? undefined
    : captureOutput(child, options, (reason) => tree.stop(reason), notice);
  if (onMessage) child.on('message', onMessage);
  return {
    stdout: child.stdout,
    stderr: child.stderr,
    // A child that has gone shows that by its ending.
    send: (message) => child.send?.(message, () => {}),
    stop(reason) {
      if (child.exitCode === null && child.signalCode === null) tree.stop(reason);
      capture?.abandon(reason);
    },
    ended: awaitEnd(tree, capture).then(
      (ending) => withLaunchFailure(ending, file, host, confinement !== undefined),
      (error) => endingOf(notStarted(error)),
    ),
  };
}

async function awaitEnd(tree: ChildTree, capture: Capture | undefined): Promise<Ending> {
  const { child } = tree;
  try {
    await new Promise((resolve, reject) => child.once('exit', resolve).on('error', reject));
    await tree.stopped();
    child.stdin?.destroy();
    if (tree.stopReason) capture?.abandon(tree.stopReason);
    const output = await capture?.finish();
    // Its last messages may still be on their way.
    if (child.connected) await new Promise((resolve) => child.once('disconnect', resolve));
    if (!tree.reportsSignals) await pendingSignalsDelivered();
    // Reading the rest of the output, or a late signal, may have begun a stop.
    await tree.stopped();
    if (isDying()) return never();
    return endingOf({
      ...output,
      exitCode: child.exitCode,
      signal: child.signalCode,
      failure: tree.stopReason ?? output?.failure,
    });
  } finally {
    tree.release();
  }
}

/** A spawn can succeed though the command never ran: the sandbox's launcher, or a #! line's `env`, failed. */
function withLaunchFailure(ending: Ending, file: string, host: Host, isConfined: boolean): Ending {
  if (ending.failure) return ending;
  const isLaunchers = isConfined && ending.exitCode === sandbox().LAUNCHER_FAILED;
  const problem =
    (isLaunchers || ending.exitCode === NOT_FOUND ? shebangProblem(file, host) : undefined) ??
    (isLaunchers ? sandbox().launcherProblem(ending, file) : undefined);
  return problem ? { ...ending, failure: errorFrom(problem) } : ending;
}

// Loaded on use: most calls are not confined.
function sandbox(): typeof import('./sandbox/enter') {
  return require('./sandbox/enter');
}

function spawnChild(
  { plan, argv, env, stdin: fromArgument }: Launch,
  host: Host,
  options: StartOptions,
  detached: boolean,
): ChildProcess {
  const stdin = options.streams?.stdin ?? fromArgument;
  const outputs = [outputOf('stdout', options), outputOf('stderr', options)];
  const noInput = (options.inheritsInput ?? options.inheritStdio) ? 'inherit' : 'ignore';
  const channel = options.onMessage ? ['ipc' as const] : [];
  const spawnOptions: SpawnOptions = {
    cwd: plan.cwd,
    env,
    detached,
    stdio: [stdin === undefined ? noInput : 'pipe', ...outputs, ...channel],
    windowsHide: options.withoutTerminal,
  };
  // Loaded here, since it takes a tenth of Node's start-up and most commands start nothing.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const command = [plan.resolvedCommand as string, ...argv];
  const [file, ...words] = options.confinement
    ? sandbox().enter(
        options.confinement,
        command,
        outputs.filter((one) => one !== 'pipe'),
        host,
      )
    : command;
  const child =
    plan.launchStrategy === 'cmd-shim'
      ? spawnBatch(plan.command, argv, spawnOptions)
      : spawn(file as string, words, spawnOptions);
  // A child is free to exit without reading its input.
  const input = child.stdin?.on('error', () => {});
  if (typeof stdin !== 'object' || stdin instanceof Uint8Array) input?.end(stdin);
  else if (input) stdin.pipe(input);
  return child;
}

/** The descriptor of this process that the child writes to by itself, unless axf has to see the bytes. */
function outputOf(
  name: StreamName,
  { inheritStdio, streams, onOutput, confinement }: StartOptions,
): number | 'pipe' {
  if (inheritStdio) return name === 'stdout' ? 1 : 2;
  const mustSee = onOutput !== undefined || (name === 'stderr' && confinement?.machine.isPartial);
  return (mustSee ? undefined : streams?.[name]?.descriptor) ?? 'pipe';
}
