// The processes that a handler starts by itself. They belong to its call: they are told of it, as
// a command's children are, and they are stopped with it.
import type { ChildProcess } from 'node:child_process';
import type { CapabilityError } from '../base/errors';
import type { Environment } from '../base/host';
import { isObject } from '../base/json-value';
import { handlerScope } from '../base/outer-calls';
import { CALLS_VARIABLE } from '../base/own-variables';
import { interrupted } from '../process/child-tree';
import { type Supervised, supervise } from '../process/signals';
import { stopTree, type Tree } from '../process/stop-tree';
import { rewriteArguments } from './rewrite-arguments';

/** Hooks Node's ways to start a process. Outside a handler they work as before. */
export function adoptChildren(): void {
  const childProcess = process.getBuiltinModule('node:child_process');
  // `spawn`, `exec`, `execFile` and `fork` all end in this method.
  rewriteArguments(childProcess.ChildProcess.prototype, 'spawn', ([options], child) => {
    const scope = handlerScope();
    if (!scope) return [options];
    scope.onSpawn(child as ChildProcess);
    const { envPairs = [] } = options as { envPairs?: string[] };
    const calls = envPairs
      .find((pair) => pair.startsWith(`${CALLS_VARIABLE}=`))
      ?.slice(CALLS_VARIABLE.length + 1);
    const added = variablesFor(calls);
    const kept = envPairs.filter((pair) => !Object.hasOwn(added, pair.slice(0, pair.indexOf('='))));
    return [
      {
        ...(options as object),
        envPairs: [...kept, ...Object.entries(added).map((pair) => pair.join('='))],
      },
    ];
  });
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    rewriteArguments(childProcess, name, (args) => {
      if (!handlerScope()) return args;
      const options = args.find(isObject);
      const env = (options?.env ?? process.env) as Environment;
      const others = args.filter((one) => one !== options && one !== undefined && one !== null);
      return [...others, { ...options, env: { ...env, ...variablesFor(env[CALLS_VARIABLE]) } }];
    });
  }
  process.getBuiltinModule('node:module').syncBuiltinESMExports();
}

/** None for the command of a wrapper that the handler calls, which has been told of its own call. */
function variablesFor(calls: string | undefined): Record<string, string> {
  return calls === undefined || calls === process.env[CALLS_VARIABLE]
    ? (handlerScope()?.env ?? {})
    : {};
}

/** The live children of one handler in this thread. */
export class HandlerChildren implements Supervised {
  readonly #live = new Set<ChildProcess>();
  #release: (() => void) | undefined;
  #isClosed = false;

  constructor(
    private readonly stopHandler: (reason: CapabilityError) => void,
    readonly reportsSignals: boolean,
  ) {}

  /** Signals are heard only while there is a child, so one still ends a handler that blocks its thread. */
  add(child: ChildProcess): void {
    if (this.#isClosed) return;
    this.#release ??= supervise(this);
    this.#live.add(child);
    const forget = (): void => {
      if (this.#live.delete(child) && this.#live.size === 0) this.#stopListening();
    };
    child.once('exit', forget).once('close', forget);
  }

  trees(): Tree[] {
    return Array.from(this.#live, (child) => ({ child, detached: false }));
  }

  async interrupt(signal: NodeJS.Signals): Promise<void> {
    this.stopHandler(interrupted(signal));
    await this.#stopAll();
  }

  /** A handler that returns may mean to leave a process running. One that fails or is stopped does not. */
  async close(hasReturned: boolean): Promise<void> {
    this.#isClosed = true;
    if (!hasReturned) await this.#stopAll();
    this.#stopListening();
  }

  #stopAll(): Promise<unknown> {
    return Promise.all(this.trees().map((tree) => stopTree(tree, 'SIGTERM')));
  }

  #stopListening(): void {
    this.#release?.();
    this.#release = undefined;
  }
}
