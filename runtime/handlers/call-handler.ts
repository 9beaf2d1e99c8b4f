import type { HandlerContext, JsonObject } from '../base/api';
import { CapabilityError, messageOf } from '../base/errors';
import { type HandlerScope, type Inheritance, runInScope } from '../base/outer-calls';
import { adoptChildren } from './children';

/** A call to a project's handler, as plain data that can cross into a worker thread. */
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

/** Runs one call to a project's handler, in this thread or somewhere else. */
export interface HandlerRunner {
  /** Resolves to the handler's data. */
  run(call: HandlerCall, link: HandlerLink): Promise<unknown>;
  /** Ends what is left of the call, and resolves to what the handler printed. */
  close?(): Promise<string>;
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
    const failure = new CapabilityError(
      'handler_failed',
      `the handler \`${exportName}\` failed: ${messageOf(error)}`,
    );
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
