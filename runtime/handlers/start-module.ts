import type { JsonObject } from '../base/api';
import { asCapabilityError, type CapabilityError, errorFrom } from '../base/errors';
import { type Host, locate } from '../base/host';
import type { Inheritance } from '../base/outer-calls';
import type { ModuleTarget } from '../catalog/target';
import { missingModule } from '../plan/launch-problems';
import { alreadyEnded, type Ending, endingOf, type Running } from '../process/running';
import { isDying, never } from '../process/signals';
import type { HandlerLink } from './call-handler';
import { callHandler, type HandlerCall, type HandlerRunner } from './call-handler';
import { HandlerChildren } from './children';

/** How long a stopped handler may clean up before its call ends without it. */
const CLEAN_UP_MS = 250;

export interface ModuleSettings extends Pick<HandlerLink, 'onSecrets'> {
  inheritance: Inheritance;
  reportsSignals: boolean;
  /** By default the handler runs in this thread, as it is. */
  runner?: HandlerRunner;
}

export function startModule(
  target: ModuleTarget,
  args: JsonObject,
  host: Host,
  { inheritance, onSecrets, reportsSignals, runner = { run: callHandler } }: ModuleSettings,
): Running {
  const file = locate(host, target.file);
  if (host.probe(file) === 'missing')
    return alreadyEnded({ failure: errorFrom(missingModule(file)) });
  const call: HandlerCall = {
    file,
    exportName: target.exportName,
    // Defaults are shared by every call, so the handler gets a copy.
    args: structuredClone(args),
    projectRoot: host.projectRoot,
    executionRoot: host.executionRoot ?? host.cwd,
    inheritance,
  };
  const controller = new AbortController();
  const stop = (reason: CapabilityError): void => controller.abort(reason);
  const children = new HandlerChildren(stop, reportsSignals);
  const link: HandlerLink = {
    signal: controller.signal,
    onSecrets,
    onSpawn: (child) => children.add(child),
  };
  const ended = run(runner, call, link).then(async (ending) => {
    const [printed = ''] = await Promise.all([runner.close?.(), children.close(!ending.failure)]);
    if (isDying()) await never();
    return endingOf({ ...ending, stderr: printed + (ending.stderr ?? '') });
  });
  return { stop, ended };
}

async function run(
  runner: HandlerRunner,
  call: HandlerCall,
  link: HandlerLink,
): Promise<Partial<Ending>> {
  const { signal } = link;
  let timer: NodeJS.Timeout | undefined;
  const abandoned = new Promise((resolve) => {
    signal.addEventListener('abort', () => {
      timer = setTimeout(resolve, CLEAN_UP_MS);
    });
  });
  try {
    const data = await Promise.race([runner.run(call, link), abandoned]);
    signal.throwIfAborted();
    return { returned: { data } };
  } catch (error) {
    const { stdout, stderr } = asCapabilityError(error);
    return {
      failure: asCapabilityError(signal.aborted ? signal.reason : error),
      stdout: Buffer.from(stdout),
      stderr,
    };
  } finally {
    clearTimeout(timer);
  }
}
