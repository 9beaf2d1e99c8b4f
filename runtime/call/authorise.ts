import { CapabilityError, errorFrom, refusal } from '../base/errors';
import { oneLine } from '../base/text';
import { commandPath } from '../catalog/capability';
import { loadValidator } from '../validation/validator';
import { aborted, isAborted } from './cancel';
import type { Outline, PreparedCall } from './prepare';
import { explanations } from './refuse-args';

/** A call that may start. Only `authorise` makes one, so no caller can skip its checks. */
export type AuthorisedCall = PreparedCall & { readonly isAuthorised: true };

/**
 * The first step of a call: refuses one that cannot start here, or that lacks an approval. It gives
 * a promise only when it has to ask, so any other call starts before its caller's next line.
 */
export function authorise(call: PreparedCall): AuthorisedCall | Promise<AuthorisedCall> {
  const { entry, work, options } = call;
  // A need may install the command, and an interceptor may never run it. Each is checked at its turn.
  const isDue = !call.outline && !options.intercept;
  const problem = work.kind === 'process' && isDue && work.launch.plan.problems?.[0];
  if (problem) throw errorFrom(problem);
  if (entry.validators.output !== undefined) {
    // Loaded now, since the command may delete axf's files, as `npm ci` does.
    loadValidator(entry.validators.output);
    explanations();
  }
  const needsAnswer =
    entry.capability.policies.includes('require_confirmation') && options.confirm !== true;
  return needsAnswer ? confirm(call).then(() => unlessAborted(call)) : unlessAborted(call);
}

function unlessAborted(call: PreparedCall): AuthorisedCall {
  if (isAborted(call.context.signals)) throw aborted();
  return { ...call, isAuthorised: true };
}

async function confirm(call: PreparedCall): Promise<void> {
  const { capability } = call.entry;
  const { id, sideEffects } = capability;
  if (!call.options.ask) {
    const message = [
      `\`${id}\` needs confirmation (side effects: ${sideEffects})`,
      ...promptsOf(call),
    ].join(': ');
    throw refusal('confirmation_required', message, {
      kind: 'unconfirmed',
      path: commandPath(capability),
    });
  }
  if (!(await call.options.ask(call)))
    throw new CapabilityError(
      'confirmation_declined',
      `\`${id}\` was not approved, so nothing ran`,
    );
}

/** What the authors of a call, and of its steps, want read before it is approved. */
export function promptsOf({ entry, outline }: PreparedCall): string[] {
  const ofStep = (step: Outline): string[] =>
    'call' in step ? promptsOf(step.call) : step.steps.flatMap(ofStep);
  const own = oneLine(entry.capability.prompt ?? '');
  return [
    ...new Set([
      own,
      ...Object.values(outline ?? {})
        .flat()
        .flatMap(ofStep),
    ]),
  ].filter(Boolean);
}
