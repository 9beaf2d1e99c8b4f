import type { SideEffects } from '../base/api';
import { CapabilityError } from '../base/errors';
import {
  type Capability,
  commandPath,
  isReleased,
  SIDE_EFFECTS,
  sideEffectsAbove,
} from '../catalog/capability';

export const CEILING_VARIABLE = 'AXF_MAX_SIDE_EFFECTS';

export interface Grants {
  anyLifecycle: boolean;
  isBound: boolean;
  ceiling: SideEffects | undefined;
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
        `--max-side-effects and ${CEILING_VARIABLE} take ${SIDE_EFFECTS.join(', ')}`,
      );
    }
    if (lowest === undefined || sideEffectsAbove(lowest, level)) lowest = level;
  }
  return lowest;
}

export function checkPermitted(capability: Capability, grants: Grants): void {
  const { id, lifecycleState, sideEffects, policies } = capability;
  if (!isReleased(capability) && !grants.anyLifecycle) {
    throw new CapabilityError(
      'lifecycle_denied',
      `\`${id}\` is ${lifecycleState === 'draft' ? 'a draft' : 'reviewed but not yet active'}`,
      `try it with \`axf run --any-lifecycle ${commandPath(capability)}\`, or promote it`,
    );
  }
  if (grants.ceiling !== undefined && sideEffectsAbove(sideEffects, grants.ceiling)) {
    throw new CapabilityError(
      'policy_denied',
      `\`${id}\` has side effects \`${sideEffects}\`, above the ceiling \`${grants.ceiling}\``,
      `the ceiling comes from --max-side-effects or ${CEILING_VARIABLE}`,
    );
  }
  if (!grants.isBound && policies.includes('require_workspace_binding')) {
    throw new CapabilityError(
      'policy_denied',
      `\`${id}\` has the policy require_workspace_binding, and no execution root is bound`,
      'add axf.workspace.json to the project root, or pass --execution-root',
    );
  }
}

/** `ask` puts the question to a person; it is absent when there is nobody to ask. */
export async function requireConfirmation(
  capability: Capability,
  ask: (() => Promise<boolean>) | undefined,
): Promise<void> {
  const { id, sideEffects } = capability;
  if (!ask) {
    throw new CapabilityError(
      'confirmation_required',
      `\`${id}\` needs confirmation (side effects: ${sideEffects})`,
      `a person can approve it with \`axf run --yes ${commandPath(capability)}\`, and code with \`confirm: true\``,
    );
  }
  if (!(await ask())) {
    throw new CapabilityError(
      'confirmation_declined',
      `\`${id}\` was not approved, so nothing ran`,
    );
  }
}
