import { posix } from 'node:path';
import type { JsonObject } from '../base/api';
import { errorFrom } from '../base/errors';
import { locate } from '../base/host';
import type { Capability } from '../catalog/capability';
import { missingModule } from '../plan/launch-problems';
import { watchCancellation } from '../process/cancel';
import type { ProcessOptions } from '../process/start-process';
import { callHandler, type HandlerRunner } from './call-handler';

/** How long a cancelled handler may clean up before its call ends without it. */
const CLEAN_UP_MS = 250;

/** The source name of a handler's module: under the pack that declares it, or the project. */
export function handlerModule({
  executionTarget,
  origin,
}: Pick<Capability, 'executionTarget' | 'origin'>): string {
  return posix.join(origin.pack ?? '.', executionTarget.module as string);
}

export async function runProjectHandler(
  capability: Capability,
  args: JsonObject,
  options: ProcessOptions,
  runner: HandlerRunner = callHandler,
): Promise<unknown> {
  const { host } = options;
  const file = locate(host, handlerModule(capability));
  if (host.probe(file) === 'missing') {
    throw errorFrom(missingModule(file));
  }
  const call = {
    file,
    exportName: capability.executionTarget.handler as string,
    args: structuredClone(args),
    projectRoot: host.projectRoot,
    executionRoot: host.executionRoot ?? host.cwd,
  };

  const controller = new AbortController();
  const { signal } = controller;
  const stopWatching = watchCancellation(options, (reason) => controller.abort(reason));
  let timer: NodeJS.Timeout | undefined;
  const abandoned = new Promise((resolve) => {
    signal.addEventListener('abort', () => {
      timer = setTimeout(resolve, CLEAN_UP_MS);
    });
  });
  try {
    const data = await Promise.race([runner(call, signal), abandoned]);
    signal.throwIfAborted();
    return data;
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    stopWatching();
    clearTimeout(timer);
  }
}
