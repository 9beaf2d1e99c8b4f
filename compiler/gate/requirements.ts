import type { SideEffects } from '../../runtime/base/api';
import { own } from '../../runtime/base/json-value';
import { didYouMean } from '../../runtime/base/suggest';
import {
  LIFECYCLE_STATES,
  type LifecycleState,
  type Policy,
  SIDE_EFFECTS,
  sideEffectsAbove,
} from '../../runtime/catalog/capability';
import type { Resolution } from '../build/resolve/catalog';
import type { Member } from '../build/resolve/mounts';
import { keyOf, type Locator } from '../diagnostics/place';
import { WHOLE_GATE } from '../diagnostics/rules';
import type { WorkspaceFile } from '../schemas/types';
import { type Finding, finding } from './finding';

export type GateSettings = NonNullable<WorkspaceFile['gate']>;
export type Requirements = Omit<GateSettings, 'toolspaces' | 'waivers'>;

export function requirementsOf(gate: GateSettings, toolspace: string | undefined): Requirements {
  return { ...gate, ...(toolspace && own(gate.toolspaces, toolspace)) };
}

export function isBelow(
  state: LifecycleState = 'draft',
  minimum: LifecycleState = 'draft',
): boolean {
  return LIFECYCLE_STATES.indexOf(state) < LIFECYCLE_STATES.indexOf(minimum);
}

export function policiesFor({ requirePolicies = {} }: Requirements, level: SideEffects): Policy[] {
  const reached = SIDE_EFFECTS.filter((from) => !sideEffectsAbove(from, level));
  return [...new Set(reached.flatMap((from) => requirePolicies[from] ?? []))];
}

export function toolspacesOf({ catalog }: Resolution): Set<string> {
  return new Set(Object.values(catalog.capabilities).flatMap(({ toolspace }) => toolspace ?? []));
}

/** What the catalog must meet whatever it was before. `floor` holds for every toolspace. */
export function checkRequirements(
  head: Resolution,
  gate: GateSettings,
  floor: LifecycleState | undefined,
  atGate: Locator,
): Finding[] {
  const findings: Finding[] = [];
  for (const capability of Object.values(head.catalog.capabilities)) {
    const { id, lifecycleState, owner, sideEffects, policies, origin } = capability;
    const needs = requirementsOf(gate, capability.toolspace);
    const { place, mount, definition } = head.members.get(id) as Member;
    const at = mount ? () => place : definition.declaration.at;
    const declared = origin.source ?? id;

    const minimum = isBelow(needs.minLifecycle, floor) ? floor : needs.minLifecycle;
    if (isBelow(lifecycleState, minimum)) {
      const message = `\`${id}\` is ${lifecycleState}, and the gate requires ${minimum}`;
      const level = sideEffects === 'unknown' ? ' --side-effects LEVEL' : '';
      const help = `have it reviewed, then run \`axf promote ${declared} --to ${minimum}${level}\``;
      findings.push(finding('below-min-lifecycle', id, at('lifecycleState'), message, help));
    }
    if (needs.requireOwner && !owner?.trim()) {
      const help = `add \`owner\` to \`${declared}\``;
      findings.push(finding('missing-owner', id, place, `\`${id}\` has no owner`, help));
    }
    for (const policy of policiesFor(needs, sideEffects)) {
      if (policies.includes(policy)) continue;
      const message = `\`${id}\` has side effects \`${sideEffects}\`, for which the gate requires \`${policy}\``;
      findings.push(finding('missing-policy', id, at('sideEffects'), message));
    }
  }

  const toolspaces = toolspacesOf(head);
  for (const name of Object.keys(gate.toolspaces ?? {})) {
    if (toolspaces.has(name)) continue;
    const message = `the gate names the toolspace \`${name}\`, which has no capabilities`;
    const place = keyOf(atGate('toolspaces', name));
    findings.push(
      finding('unknown-toolspace', WHOLE_GATE, place, message, didYouMean(name, toolspaces)),
    );
  }
  return findings;
}
