import type { CallPlan, Outcome } from '../base/api';
import type { AnyCallOptions, Job } from '../base/wrapper-types';
import type { CallContext } from '../call/context';
import { failureOf } from '../call/settle';
import { shownPlan } from '../call/show-plan';
import type { Entry } from '../catalog/capability';
import { rehearse } from '../flow/invoke';
import { attemptOf, invokeOptionsOf, type Setting } from './attempt';
import type { AnyWrapper } from './build';
import { errorOf } from './error-of';
import { WRAPPER_HINTS } from './hints';

/** The function for one capability, with its `attempt`, `start` and `plan`. */
export function wrap(
  id: string | null,
  open: (projectRoot: string) => Entry,
  setting: Setting,
): AnyWrapper {
  const attempt = attemptOf(id, open, setting);
  const call = async (args?: unknown, options?: AnyCallOptions): Promise<unknown> => {
    const outcome = await attempt(args, options);
    if (!outcome.ok) throw errorOf(outcome, call);
    return outcome.data;
  };
  const plan = (args?: unknown, options?: AnyCallOptions): CallPlan | null => {
    let context: CallContext | undefined;
    try {
      context = setting.contextFor(options);
      const entry = open(context.host.projectRoot);
      return shownPlan(rehearse(entry, args, context, invokeOptionsOf(options, context, setting)));
    } catch (error) {
      throw errorOf(failureOf(error, id, context?.mask, WRAPPER_HINTS), plan);
    }
  };
  call.attempt = (args?: unknown, options?: AnyCallOptions): Promise<Outcome> =>
    attempt(args, options);
  call.start = (args?: unknown, options?: AnyCallOptions): Job =>
    (require('./streams/start-job') as typeof import('./streams/start-job')).startJob(
      attempt,
      args,
      options,
    );
  call.plan = plan;
  return Object.freeze(call) as AnyWrapper;
}
