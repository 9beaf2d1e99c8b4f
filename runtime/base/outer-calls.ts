// How a call learns of the calls that it runs inside: from a variable when it is in a process that
// one of them started, and from the async context when a handler makes it in the same thread.
import type { AsyncLocalStorage } from 'node:async_hooks';
import type { ChildProcess } from 'node:child_process';
import type { SideEffects } from './api';
import { realPath } from './disk';
import type { Environment, Roots } from './host';
import { CALLS_VARIABLE } from './own-variables';

/** A call in progress, as those inside it see it. */
export interface OuterCall extends Roots {
  id: string;
  sideEffects: SideEffects;
  /** Present when it is confined, or runs inside a call that is. */
  writable?: string[];
}

/** What a handler's call hands to the calls and processes that the handler starts, as plain data. */
export interface Inheritance {
  /** The variables that carry it to another process. */
  env: Record<string, string>;
  secrets: string[];
  /** Present when variables that look secret are to be masked too, as over MCP. */
  secretEnv?: readonly string[];
}

/** The handler that is running, for all that it starts. */
export interface HandlerScope extends Inheritance {
  signal: AbortSignal;
  onSecrets(secrets: string[]): void;
  onSpawn(child: ChildProcess): void;
}

// On the global object, since the CLI and the wrappers that a handler imports are two copies of this code.
const STORAGE = Symbol.for('axf.handlerScope');

export function handlerScope(): HandlerScope | undefined {
  return (
    Reflect.get(globalThis, STORAGE) as AsyncLocalStorage<HandlerScope> | undefined
  )?.getStore();
}

/** `onFirstUse` runs once in a thread, whichever copy of this code gets there first. */
export function runInScope<Value>(
  scope: HandlerScope,
  work: () => Value,
  onFirstUse: () => void,
): Value {
  if (!Reflect.has(globalThis, STORAGE)) {
    Reflect.set(
      globalThis,
      STORAGE,
      new (process.getBuiltinModule('node:async_hooks').AsyncLocalStorage)(),
    );
    onFirstUse();
  }
  return (Reflect.get(globalThis, STORAGE) as AsyncLocalStorage<HandlerScope>).run(scope, work);
}

/** A variable as a process that is started from here would get it. */
export function inheritedVariable(
  name: string,
  env: Environment = process.env,
): string | undefined {
  return (handlerScope()?.env[name] ?? env[name]) || undefined;
}

/** The calls around this one, the innermost first. */
export function outerCalls(env?: Environment): OuterCall[] {
  const text = inheritedVariable(CALLS_VARIABLE, env);
  try {
    return text
      ? JSON.parse(text).filter((call: OuterCall) => typeof call.projectRoot === 'string')
      : [];
  } catch {
    // Something else has set the variable, so no call of axf is around this one.
    return [];
  }
}

/** Those that are in this project. A worktree that a call runs in counts as that call's project. */
export function callsInProject(calls: readonly OuterCall[], projectRoot: string): OuterCall[] {
  return calls.filter(
    (call) =>
      isSameFolder(call.projectRoot, projectRoot) || isSameFolder(call.executionRoot, projectRoot),
  );
}

function isSameFolder(one: string | null, other: string): boolean {
  return typeof one === 'string' && (one === other || realPath(one) === realPath(other));
}
