import type { JsonObject } from '../base/api';
import { asCapabilityError, errorFrom } from '../base/errors';
import { type Host, locate } from '../base/host';
import type { ModuleTarget } from '../catalog/target';
import { missingModule } from '../plan/launch-problems';
import { alreadyEnded, type Ending, endingOf, type Running } from '../process/running';
import { callHandler, type HandlerCall, type HandlerRunner } from './call-handler';

/** How long a stopped handler may clean up before its call ends without it. */
const CLEAN_UP_MS = 250;

export function startModule(
  target: ModuleTarget,
  args: JsonObject,
  host: Host,
  runner: HandlerRunner = { run: callHandler },
): Running {
  const file = locate(host, target.file);
  if (host.probe(file) === 'missing')
    return alreadyEnded({ failure: errorFrom(missingModule(file)) });
  const call: HandlerCall = {
    file,
    exportName: target.exportName,
    // Defaults are frozen, and shared by every call.
    args: structuredClone(args),
    projectRoot: host.projectRoot,
    executionRoot: host.executionRoot ?? host.cwd,
  };
  const controller = new AbortController();
  return {
    stop: (reason) => controller.abort(reason),
    ended: run(runner, call, controller.signal).then(async (ending) =>
      endingOf({ ...ending, stderr: (await runner.close?.()) ?? '' }),
    ),
  };
}

async function run(
  runner: HandlerRunner,
  call: HandlerCall,
  signal: AbortSignal,
): Promise<Partial<Ending>> {
  let timer: NodeJS.Timeout | undefined;
  const abandoned = new Promise((resolve) => {
    signal.addEventListener('abort', () => {
      timer = setTimeout(resolve, CLEAN_UP_MS);
    });
  });
  try {
    const data = await Promise.race([runner.run(call, signal), abandoned]);
    signal.throwIfAborted();
    return { returned: { data } };
  } catch (error) {
    return { failure: asCapabilityError(signal.aborted ? signal.reason : error) };
  } finally {
    clearTimeout(timer);
  }
}
