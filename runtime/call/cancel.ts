import { CapabilityError } from '../base/errors';

type Stop = (reason: CapabilityError) => void;

const stopsBySignal = new WeakMap<AbortSignal, Set<Stop>>();

export function aborted(): CapabilityError {
  return new CapabilityError('aborted', 'the call was aborted');
}

export function isAborted(signals: AbortSignal[]): boolean {
  return signals.some((signal) => signal.aborted);
}

function onAbort(this: AbortSignal): void {
  for (const stop of stopsBySignal.get(this) ?? []) stop(aborted());
}

/** Calls `stop` on a timeout or an abort, until the returned function is called. */
export function watchCancellation(
  signals: AbortSignal[],
  timeoutMs: number | undefined,
  stop: Stop,
): () => void {
  const onTimeout = (): void =>
    stop(new CapabilityError('timed_out', `stopped at the time limit of ${timeoutMs} ms`));
  const timer = timeoutMs === undefined ? undefined : setTimeout(onTimeout, timeoutMs);
  // Calls that share a signal share one listener; Node warns about a leak at the eleventh.
  for (const signal of signals) {
    stopsBySignal.getOrInsert(signal, new Set()).add(stop);
    signal.addEventListener('abort', onAbort);
  }
  // The caller may have aborted while its call was on the way here.
  if (isAborted(signals)) stop(aborted());
  return () => {
    if (timer) clearTimeout(timer);
    for (const signal of signals) {
      const stops = stopsBySignal.get(signal);
      if (stops?.delete(stop) && stops.size === 0) signal.removeEventListener('abort', onAbort);
    }
  };
}
