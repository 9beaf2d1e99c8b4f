import type { JsonObject } from '../../runtime/base/api';
import { SIDE_EFFECTS } from '../../runtime/catalog/capability';
import { WAIVABLE_RULES, WHOLE_GATE } from '../diagnostics/rules';
import { policies } from './capability';
import { choice, kebabWord, list, matching, record, text } from './parts';

const REQUIREMENTS: JsonObject = {
  minLifecycle: choice(
    ['draft', 'reviewed', 'active'],
    'Fails on any capability below this state. Deprecated passes.',
  ),
  requireOwner: { description: 'Fails on any capability without an `owner`.', type: 'boolean' },
  requirePolicies: record(
    'The policies that side effects at or above each level need.',
    Object.fromEntries(
      SIDE_EFFECTS.map((level) => [level, policies(`Needed from \`${level}\` up.`)]),
    ),
  ),
};

const waiver = record(
  'Lets one rule pass for one capability. It shows in every report that it affects.',
  {
    rule: choice(WAIVABLE_RULES, 'The code of the finding.'),
    capability: text(`The full ID, or "${WHOLE_GATE}" for a finding about no single capability.`),
    reason: matching('\\S', 'must not be empty', 'Why this is acceptable, for the reviewer.'),
  },
  ['rule', 'capability', 'reason'],
);

export const gate = record('What every `axf build` enforces. It changes no generated file.', {
  ...REQUIREMENTS,
  toolspaces: {
    description: 'Requirements for single toolspaces. Each key given replaces the general one.',
    type: 'object',
    propertyNames: kebabWord(),
    additionalProperties: record('The requirements of this toolspace.', REQUIREMENTS),
  },
  waivers: list(waiver, 'Findings that were accepted.'),
});
