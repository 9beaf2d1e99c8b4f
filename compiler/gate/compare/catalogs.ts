import { own } from '../../../runtime/base/json-value';
import { camelCase, joinWords, quoted } from '../../../runtime/base/text';
import {
  type Capability,
  commandPath,
  isOffered,
  isReleased,
} from '../../../runtime/catalog/capability';
import type { Resolution } from '../../build/resolve/catalog';
import type { Member } from '../../build/resolve/mounts';
import { type JsonPath, type Place, wholeFile } from '../../diagnostics/place';
import type { RuleId } from '../../diagnostics/rules';
import { RULES } from '../../diagnostics/rules';
import type { CheckedImport } from '../../runners/fit/check-imports';
import type { Base } from '../base/read-base';
import { type Finding, finding } from '../finding';
import { isBelow } from '../requirements';
import { changedFields, compareCapability } from './capability';
import type { Pair } from './pair';
import { isReleasedAfterReview } from './pair';

/** A field of a manifest. For a mounted capability, the line of the mount that lists it. */
export function placeIn({ members }: Resolution, id: string, field: JsonPath): Place {
  const { mount, place, definition } = members.get(id) as Member;
  return mount || field.length === 0 ? place : definition.declaration.at(...field);
}

export function compareCatalogs(base: Base, head: Resolution, imports: CheckedImport[]): Finding[] {
  const checked = new Map(imports.map((one) => [one.capability.id, one]));
  const findings: Finding[] = [];
  const isSound = ({ origin }: Capability): boolean =>
    !base.brokenFiles.some((file) => file === origin.manifest || file === origin.mount);
  const noteFor =
    (id: string): Pair['note'] =>
    (rule, field, text) =>
      findings.push(finding(rule, id, placeIn(head, id, field), `\`${id}\`: ${text}`));
  const current = Object.values(head.catalog.capabilities);
  const holders = new Map(
    current.flatMap(({ id, path }) => (path === null ? [] : [[camelCase(path), id]])),
  );

  for (const before of Object.values(base.catalog.capabilities).filter(isSound)) {
    const { id, path, lifecycleState, origin } = before;
    const after = own(head.catalog.capabilities, id);
    const holder = path === null ? undefined : holders.get(camelCase(path));
    if (isOffered(before) && holder !== undefined && holder !== id) {
      const message = `\`${commandPath(before)}\` meant \`${id}\`, and now means \`${holder}\``;
      findings.push(finding('path-reassigned', id, placeIn(head, holder, []), message));
    } else if (isOffered(before) && path !== null && after?.path === null) {
      const rivals = joinWords((after.rivals ?? []).map(quoted), 'and');
      noteFor(id)(
        'path-lost',
        [],
        `the short path \`${commandPath(before)}\` now clashes with ${rivals}`,
      );
    }
    if (after) {
      // The build has proved every call to a private capability, so only what it does can matter.
      const isInternal = before.private && after.private;
      const note = noteFor(id);
      comparePair(before, after, checked.get(after.origin.source ?? id), (rule, ...rest) =>
        note(
          isInternal && /^(argument|output|position|option)-/.test(rule) ? 'details-changed' : rule,
          ...rest,
        ),
      );
    } else {
      const rule =
        lifecycleState === 'active' && !before.private
          ? 'capability-removed'
          : 'capability-retired';
      const message = `\`${id}\` was ${lifecycleState}, and is gone`;
      findings.push(finding(rule, id, wholeFile(origin.mount ?? origin.manifest), message));
    }
  }
  for (const after of current) {
    if (Object.hasOwn(base.catalog.capabilities, after.id) || !isSound(after)) continue;
    const rule = isOffered(after) ? 'arrives-active' : 'capability-added';
    noteFor(after.id)(
      rule,
      [],
      `new and ${after.lifecycleState}, with side effects \`${after.sideEffects}\``,
    );
  }
  return findings;
}

function comparePair(
  before: Capability,
  after: Capability,
  imported: CheckedImport | undefined,
  note: Pair['note'],
): void {
  const [oldText, newText] = [JSON.stringify(before), JSON.stringify(after)];
  if (oldText === newText) return;
  // As JSON has them, so that a catalog in memory equals one that was read from a file.
  const pair: Pair = { before: JSON.parse(oldText), after: JSON.parse(newText), imported, note };
  compareLifecycle(pair);
  if (before.path === null && after.path !== null)
    note('details-changed', [], `it now has the short path \`${commandPath(after)}\``);
  if (isReleased(before)) {
    compareCapability(pair);
    return;
  }
  const fields = changedFields(pair).map(quoted);
  if (isReleasedAfterReview(before, after) && mattersToReview(pair))
    note(
      'changed-since-review',
      [],
      `${joinWords(fields, 'and')} changed between its review and its release`,
    );
  else if (fields.length > 0)
    note(
      'unprotected-change',
      [],
      `${joinWords(fields, 'and')} changed; it was ${before.lifecycleState}, so it is not protected`,
    );
}

/** Whether the change would be more than information, had it been released already. */
function mattersToReview(pair: Pair): boolean {
  const rules: RuleId[] = [];
  compareCapability({ ...pair, note: (rule) => rules.push(rule) });
  return rules.some((rule) => RULES[rule].severity !== 'info' && rule !== 'owner-changed');
}

function compareLifecycle({ before, after, note }: Pair): void {
  const [from, to] = [before.lifecycleState, after.lifecycleState];
  if (from === to) return;
  const field = ['lifecycleState'];
  const text = `went from ${from} to ${to}`;
  if (!isReleased(before) && isReleased(after)) {
    note('capability-released', field, `${text}, with side effects \`${after.sideEffects}\``);
  } else if (to === 'deprecated') {
    const successor = after.deprecation?.replacedBy;
    note(
      'capability-deprecated',
      field,
      successor ? `${text}, in favour of \`${successor}\`` : text,
    );
  } else if (from === 'active') {
    note('capability-demoted', field, text);
  } else {
    note(
      to === 'active' || isBelow(from, to) ? 'capability-promoted' : 'capability-retired',
      field,
      text,
    );
  }
}
