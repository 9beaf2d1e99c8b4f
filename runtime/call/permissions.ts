import type { SideEffects } from '../base/api';
import { CapabilityError, refusal } from '../base/errors';
import type { OuterCall } from '../base/outer-calls';
import { CEILING_VARIABLE } from '../base/own-variables';
import {
  type Capability,
  commandPath,
  isReleased,
  SIDE_EFFECTS,
  sideEffectsAbove,
} from '../catalog/capability';

/** What the caller, and the calls around this one, allow. */
export interface Permissions {
  anyLifecycle: boolean;
  isStep: boolean;
  isBound: boolean;
  ceiling: SideEffects | undefined;
  /** The calls in the same project that this one runs inside. */
  outerCalls: readonly OuterCall[];
}

/** The lowest of the given ceilings. A mistyped one refuses, since it was meant to restrict. */
export function lowestCeiling(levels: readonly unknown[]): SideEffects | undefined {
  let lowest: SideEffects | undefined;
  for (const given of levels) {
    if (given === undefined) continue;
    const level = SIDE_EFFECTS.find((known) => known === given);
    if (level === undefined) {
      throw new CapabilityError(
        'policy_denied',
        `${JSON.stringify(given)} is not a side-effects level`,
        `a ceiling, such as the one in ${CEILING_VARIABLE}, is one of ${SIDE_EFFECTS.join(', ')}`,
      );
    }
    if (lowest === undefined || sideEffectsAbove(lowest, level)) lowest = level;
  }
  return lowest;
}

/** Refuses what the lifecycle, the ceiling or a policy forbids. */
export function checkPermitted(capability: Capability, permissions: Permissions): void {
  const { id, lifecycleState, sideEffects, policies } = capability;
  if (capability.private && !permissions.isStep)
    throw new CapabilityError(
      'policy_denied',
      `\`${id}\` is private, so only a step or a need can call it`,
    );
  if (!isReleased(capability) && !permissions.anyLifecycle) {
    const state = lifecycleState === 'draft' ? 'a draft' : 'reviewed but not yet active';
    throw refusal('lifecycle_denied', `\`${id}\` is ${state}`, {
      kind: 'unreleased',
      path: commandPath(capability),
    });
  }
  if (permissions.ceiling !== undefined && sideEffectsAbove(sideEffects, permissions.ceiling)) {
    const message = `\`${id}\` has side effects \`${sideEffects}\`, above the ceiling \`${permissions.ceiling}\``;
    throw refusal('policy_denied', message, { kind: 'above-ceiling' });
  }
  // A capability that is labelled as harmless must not do harm through another.
  const outer = permissions.outerCalls.find(
    (call) =>
      !sideEffectsAbove(call.sideEffects, 'read') &&
      sideEffectsAbove(sideEffects, call.sideEffects),
  );
  if (outer) {
    throw new CapabilityError(
      'policy_denied',
      `\`${id}\` has side effects \`${sideEffects}\`, and was called from inside \`${outer.id}\`, which has \`${outer.sideEffects}\``,
      `an author can raise the \`sideEffects\` of \`${outer.id}\``,
    );
  }
  if (!permissions.isBound && policies.includes('require_workspace_binding')) {
    const message = `\`${id}\` has the policy require_workspace_binding, and no execution root is bound`;
    throw refusal('policy_denied', message, { kind: 'unbound' });
  }
}
