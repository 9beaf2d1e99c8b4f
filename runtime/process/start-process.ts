import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { errorFrom } from '../base/errors';
import type { Host } from '../base/host';
import type { Launch } from '../plan/launch';
import { shebangProblem, spawnProblem } from '../plan/launch-problems';
import { type Capture, type CaptureOptions, captureOutput } from './capture';
import { ChildTree } from './child-tree';
import { alreadyEnded, type Ending, endingOf, type Running } from './running';
import { isDying, never, pendingSignalsDelivered } from './signals';
import { spawnBatch } from './windows';

/** How a child stands to this process and its terminal. */
export interface ProcessOptions {
  /** The child gets this process's streams, and nothing is captured. */
  inheritStdio?: boolean;
  /** A signal ends the call, not this process: see `Supervised`. */
  reportsSignals?: boolean;
  /** Keeps the child away from the terminal even when there is one. */
  withoutTerminal?: boolean;
}

/** What `env` exits with when it cannot find the program that a #! line names. */
const NOT_FOUND = 127;

let isAtTerminal: boolean | undefined;

function hasTerminal(): boolean {
  isAtTerminal ??= [0, 1, 2].some(process.getBuiltinModule('node:tty').isatty);
  return isAtTerminal;
}

export function startProcess(
  launch: Launch,
  host: Host,
  options: ProcessOptions & CaptureOptions,
): Running {
  if (isDying()) return { stop() {}, ended: never() };
  const file = launch.plan.resolvedCommand as string;
  const notStarted = (error: unknown): Partial<Ending> => ({
    failure: errorFrom(spawnProblem(error, file, host)),
  });
  // A detached child would lose /dev/tty, which sudo and ssh prompt on.
  const detached = (options.withoutTerminal || !hasTerminal()) && process.platform !== 'win32';
  let tree: ChildTree;
  try {
    tree = new ChildTree(
      () => spawnChild(launch, options, detached),
      detached,
      options.reportsSignals === true,
    );
  } catch (error) {
    return alreadyEnded(notStarted(error));
  }
  const { child } = tree;
  const capture = options.inheritStdio
    ? undefined
    : captureOutput(child, options, (reason) => tree.stop(reason));
  return {
    stdout: child.stdout,
    stderr: child.stderr,
    stop(reason) {
      if (child.exitCode === null && child.signalCode === null) tree.stop(reason);
    },
    ended: awaitEnd(tree, capture).then(
      (ending) => withShebangFailure(ending, file, host),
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
    const output = await capture?.finish();
    if (!tree.reportsSignals) await pendingSignalsDelivered();
    // Reading the rest of the output, or a late signal, may have begun a stop.
    await tree.stopped();
    if (isDying()) return never();
    return endingOf({
      ...output,
      exitCode: child.exitCode,
      signal: child.signalCode,
      failure: tree.stopReason,
    });
  } finally {
    tree.release();
  }
}

/** Under `#!/usr/bin/env node` with CRLF the spawn succeeds, and it is env that fails. */
function withShebangFailure(ending: Ending, file: string, host: Host): Ending {
  const problem = ending.exitCode === NOT_FOUND && !ending.failure && shebangProblem(file, host);
  return problem ? { ...ending, failure: errorFrom(problem) } : ending;
}

function spawnChild(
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
