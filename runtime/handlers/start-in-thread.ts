// A handler in the thread of whatever calls it.
import { asCapabilityError, type CapabilityError } from '../base/errors';
import { type Ending, endingOf, type Running } from '../process/running';
import { isDying, never } from '../process/signals';
import {
  callHandler,
  type HandlerCall,
  type HandlerLink,
  type HandlerRunner,
} from './call-handler';
import { HandlerChildren } from './children';

/** How long a stopped handler may clean up before its call ends without it. */
export const CLEAN_UP_MS = 250;

export interface ThreadSettings extends Pick<HandlerLink, 'onSecrets'> {
  reportsSignals: boolean;
  /** By default the handler is called as it is. */
  runner?: HandlerRunner;
}

export function startInThread(
  call: HandlerCall,
  { onSecrets, reportsSignals, runner = callHandler }: ThreadSettings,
): Running {
  const controller = new AbortController();
  const stop = (reason: CapabilityError): void => controller.abort(reason);
  const children = new HandlerChildren(stop, reportsSignals);
  const link: HandlerLink = {
    signal: controller.signal,
    onSecrets,
    onSpawn: (child) => children.add(child),
  };
  const ended = run(runner, call, link).then(async (ending) => {
    await children.close(!ending.failure);
    if (isDying()) await never();
    return endingOf(ending);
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
    const data = await Promise.race([runner(call, link), abandoned]);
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
