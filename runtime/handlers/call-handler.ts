import type { HandlerContext, JsonObject } from '../base/api';
import { CapabilityError, messageOf } from '../base/errors';
import { type HandlerScope, type Inheritance, runInScope } from '../base/outer-calls';
import { adoptChildren } from './children';
import { lendRuntime } from './lend-runtime';

/** A call to a project's handler, as plain data that can cross into another process. */
export interface HandlerCall {
  file: string;
  exportName: string;
  args: JsonObject;
  projectRoot: string;
  executionRoot: string;
  inheritance: Inheritance;
}

/** How a running handler and its call reach each other. */
export type HandlerLink = Pick<HandlerScope, 'signal' | 'onSecrets' | 'onSpawn'>;

/** Calls a project's handler in this thread, and resolves to its data. */
export type HandlerRunner = (call: HandlerCall, link: HandlerLink) => Promise<unknown>;

export function handlerFailure({ exportName }: HandlerCall, reason: string): CapabilityError {
  return new CapabilityError('handler_failed', `the handler \`${exportName}\` ${reason}`);
}

/** Resolves when all that was printed has left this process, which may then exit. */
export function flushOutput(): Promise<unknown> {
  // The prototype's method, since `divertStdout` replaces the stream's own.
  const flush = (stream: NodeJS.WriteStream): Promise<unknown> =>
    new Promise((done) => Object.getPrototypeOf(stream).write.call(stream, '', done));
  return Promise.all([process.stdout, process.stderr].map(flush));
}

/** Imports the module and calls its export. The data is what JSON would carry, for every caller. */
export async function callHandler(call: HandlerCall, link: HandlerLink): Promise<unknown> {
  const { file, exportName, args, projectRoot, executionRoot } = call;
  const context: HandlerContext = { signal: link.signal, projectRoot, executionRoot };
  const run = async (): Promise<unknown> => {
    const { href } = process.getBuiltinModule('node:url').pathToFileURL(file);
    const module = await import(href);
    // Node finds only some of a CommonJS module's names; `default` has them all.
    const handler = module[exportName] ?? module.default?.[exportName];
    if (typeof handler !== 'function') throw new Error(`${file} exports no such function`);
    return handler(args, context);
  };
  let data: unknown;
  try {
    data = await runInScope({ ...call.inheritance, ...link }, run, adoptChildren);
  } catch (error) {
    const failure = handlerFailure(call, `failed: ${messageOf(error)}`);
    throw Object.assign(failure, outputIn(error) ?? outputIn((error as Error | undefined)?.cause));
  }
  try {
    return JSON.parse(JSON.stringify(data, refuseLoss) ?? 'null');
  } catch (error) {
    const reason =
      error instanceof RangeError ? 'it is too large or too deep' : messageOf(error).split('\n')[0];
    throw new CapabilityError(
      'invalid_output',
      `the handler \`${exportName}\` returned no JSON value: ${reason}`,
    );
  }
}

/** The same in a process that is axf's own, where a stray error or a hang is the handler's failure. */
export function callOwningProcess(call: HandlerCall, link: HandlerLink): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const fail = (reason: string): void => reject(handlerFailure(call, reason));
    // Each handler of a flow adds its own pair.
    process.setMaxListeners(process.getMaxListeners() + 1);
    process.on('uncaughtException', (error) => fail(`failed: ${messageOf(error)}`));
    process.once('beforeExit', () => fail('returned a promise that never settled'));
    lendRuntime(call.file);
    callHandler(call, link).then(resolve, reject);
  });
}

/** What the failed command printed, as the error of a wrapper, `execFile` or execa carries it. */
function outputIn(error: unknown): { stdout: string; stderr: string } | undefined {
  const { stdout, stderr } = (error ?? {}) as Record<string, unknown>;
  const textOf = (output: unknown): string =>
    typeof output === 'string' || Buffer.isBuffer(output) ? `${output}` : '';
  return stdout || stderr ? { stdout: textOf(stdout), stderr: textOf(stderr) } : undefined;
}

/** JSON would write these as `null` or `{}`, and say nothing. */
function refuseLoss(_key: string, value: unknown): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Error(`it holds ${value}`);
  if (value instanceof Map || value instanceof Set || value instanceof Promise)
    throw new Error(`it holds a ${value.constructor.name}`);
  return value;
}
