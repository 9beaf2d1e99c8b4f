import { POLICIES, SIDE_EFFECTS } from '../../../runtime/catalog/capability';
import type { Locator } from '../../diagnostics/place';
import { WHOLE_GATE } from '../../diagnostics/rules';
import { type Finding, finding } from '../finding';
import {
  type GateSettings,
  isBelow,
  policiesFor,
  type Requirements,
  requirementsOf,
} from '../requirements';

/** Compares what the gate requires in effect, in general and of each toolspace that exists. */
export function compareGates(
  before: GateSettings,
  after: GateSettings,
  toolspaces: Set<string>,
  at: Locator,
): Finding[] {
  const general = weakenings(before, after);
  const findings = [...general].map(([text, key]) =>
    finding('gate-weakened', WHOLE_GATE, at(key), `the gate ${text}`),
  );
  for (const name of toolspaces) {
    for (const [text, key] of weakenings(
      requirementsOf(before, name),
      requirementsOf(after, name),
    )) {
      if (general.has(text)) continue;
      const message = `in the toolspace \`${name}\`, the gate ${text}`;
      findings.push(finding('gate-weakened', WHOLE_GATE, at('toolspaces', name, key), message));
    }
  }
  return findings;
}

/** Each way in which the requirements got weaker: in words, and with its key in `gate`. */
function weakenings(before: Requirements, after: Requirements): Map<string, keyof Requirements> {
  const found = new Map<string, keyof Requirements>();
  if (isBelow(after.minLifecycle, before.minLifecycle))
    found.set(
      `allows ${after.minLifecycle ?? 'draft'} where it required ${before.minLifecycle}`,
      'minLifecycle',
    );
  if (before.requireOwner && !after.requireOwner)
    found.set('no longer requires an owner', 'requireOwner');
  for (const policy of POLICIES) {
    const level = SIDE_EFFECTS.find(
      (one) =>
        policiesFor(before, one).includes(policy) && !policiesFor(after, one).includes(policy),
    );
    if (level)
      found.set(
        `no longer requires \`${policy}\` for side effects \`${level}\``,
        'requirePolicies',
      );
  }
  return found;
}
