import type { CallOptions, CallPlan, Outcome } from '../base/api';
import { CapabilityError, messageOf, toError, toFailure } from '../base/errors';
import type { CallContext } from '../call/context';
import type { CallEvent, InvokeOptions } from '../call/options';
import { failureOf } from '../call/settle';
import { shownPlan } from '../call/show-plan';
import type { Entry } from '../catalog/capability';
import { invoke, rehearse } from '../flow/invoke';
import type { AnyWrapper } from './build';
import type { ReadEntry } from './entries';
import { WRAPPER_HINTS } from './hints';

export type ContextFor = (options: CallOptions | undefined) => CallContext;

const CALLBACKS = { stdout: 'onStdout', stderr: 'onStderr' } as const;

/** The function for one capability, with its `attempt` and `plan`. */
export function wrap(
  id: string | null,
  own: (projectRoot: string) => Entry,
  readEntry: ReadEntry,
  contextFor: ContextFor,
): AnyWrapper {
  const attempt = async (args?: unknown, options?: CallOptions): Promise<Outcome> => {
    try {
      const context = contextFor(options);
      return await invoke(
        own(context.host.projectRoot),
        args,
        context,
        invokeOptionsOf(options, context, readEntry),
      );
    } catch (error) {
      return toFailure(error, id, WRAPPER_HINTS);
    }
  };
  const call = async (args?: unknown, options?: CallOptions): Promise<unknown> => {
    const outcome = await attempt(args, options);
    if (!outcome.ok) throw toError(outcome);
    return outcome.data;
  };
  const plan = (args?: unknown, options?: CallOptions): CallPlan | null => {
    let context: CallContext | undefined;
    try {
      context = contextFor(options);
      return shownPlan(
        rehearse(
          own(context.host.projectRoot),
          args,
          context,
          invokeOptionsOf(options, context, readEntry),
        ),
      );
    } catch (error) {
      throw toError(failureOf(error, id, context?.mask, WRAPPER_HINTS));
    }
  };
  call.attempt = attempt;
  call.plan = plan;
  return Object.freeze(call);
}

/** Only the documented options pass, so a caller cannot grant itself more. */
function invokeOptionsOf(
  options: CallOptions | undefined,
  { host }: CallContext,
  readEntry: ReadEntry,
): InvokeOptions {
  const { timeoutMs, confirm, env, maxOutputBytes } = options ?? {};
  const onEvent = (event: CallEvent): void => {
    if (event.type === 'warning') process.stderr.write(`warning: ${event.message}\n`);
    if (event.type !== 'output') return;
    const callback = CALLBACKS[event.stream];
    try {
      options?.[callback]?.(event.text);
    } catch (error) {
      throw new CapabilityError('aborted', `${callback} threw: ${messageOf(error)}`);
    }
  };
  return {
    timeoutMs,
    confirm,
    env,
    maxOutputBytes,
    onEvent,
    wantsOutput: Boolean(options?.onStdout ?? options?.onStderr),
    openEntry: (id) => readEntry(id, host.projectRoot),
    hints: WRAPPER_HINTS,
  };
}
