// A script's `intercept`, around one call or step.
import type { Failure, Outcome } from '../base/api';
import { CapabilityError, messageOf, toError } from '../base/errors';
import { aborted } from '../call/cancel';
import type { PreparedCall } from '../call/prepare';
import { failureOf } from '../call/settle';
import { successWith } from './success';

/** `run` makes the real call. It may be used any number of times. */
export async function intercepted(
  { entry, args, context, options }: PreparedCall,
  run: () => Promise<Outcome | undefined>,
  stopped: Promise<void>,
): Promise<Outcome> {
  const { id } = entry.capability;
  const runs: Promise<unknown>[] = [];
  const failures = new Map<unknown, Failure>();
  let last: Outcome | undefined;
  const next = (): Promise<unknown> => {
    const running = run().then((outcome) => {
      last = outcome;
      if (outcome?.ok) return outcome.data;
      const error = outcome ? toError(outcome) : aborted();
      if (outcome) failures.set(error, outcome);
      throw error;
    });
    runs.push(running.catch(() => {}));
    return running;
  };
  try {
    const call = { id, args: structuredClone(args) };
    const ended = stopped.then(() => Promise.reject(aborted()));
    ended.catch(() => {});
    const data = await Promise.race([options.intercept?.(call, next), ended]);
    return last?.ok ? { ...last, data } : successWith(id, data);
  } catch (error) {
    const cause =
      error instanceof CapabilityError
        ? error
        : new CapabilityError('handler_failed', `intercept threw: ${messageOf(error)}`);
    return failures.get(error) ?? failureOf(cause, id, context.mask, options.hints);
  } finally {
    // No process outlives its call, even one that the interceptor did not wait for.
    await Promise.all(runs);
  }
}
