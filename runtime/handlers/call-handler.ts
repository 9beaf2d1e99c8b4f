import { pathToFileURL } from 'node:url';
import type { HandlerContext, JsonObject } from '../base/api';
import { CapabilityError, messageOf } from '../base/errors';

/** A call to a project's handler, as plain data that can cross into a worker thread. */
export interface HandlerCall {
  file: string;
  exportName: string;
  args: JsonObject;
  projectRoot: string;
  executionRoot: string;
}

/** Runs one call to a project's handler, in this thread or somewhere else. */
export interface HandlerRunner {
  /** Resolves to the handler's data. */
  run(call: HandlerCall, signal: AbortSignal): Promise<unknown>;
  /** Ends what is left of the call, and resolves to what the handler printed. */
  close?(): Promise<string>;
}

/** Imports the module and calls its export. The data is what JSON would carry, for every caller. */
export async function callHandler(call: HandlerCall, signal: AbortSignal): Promise<unknown> {
  const { file, exportName, args, projectRoot, executionRoot } = call;
  const context: HandlerContext = { signal, projectRoot, executionRoot };
  let data: unknown;
  try {
    const module = await import(/* webpackIgnore: true */ pathToFileURL(file).href);
    // Node finds only some of a CommonJS module's names; `default` has them all.
    const handler = module[exportName] ?? module.default?.[exportName];
    if (typeof handler !== 'function') throw new Error(`${file} exports no such function`);
    data = await handler(args, context);
  } catch (error) {
    throw new CapabilityError(
      'handler_failed',
      `the handler \`${exportName}\` failed: ${messageOf(error)}`,
    );
  }
  try {
    return JSON.parse(JSON.stringify(data) ?? 'null');
  } catch (error) {
    const reason = messageOf(error).split('\n')[0];
    throw new CapabilityError(
      'invalid_output',
      `the handler \`${exportName}\` returned no JSON value: ${reason}`,
    );
  }
}
