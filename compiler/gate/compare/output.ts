import type { RuleId } from '../../diagnostics/rules';
import { fromTo } from '../../diagnostics/values';
import type { ChangeKind } from '../../json-schema/diff/change';
import { diffSchemas } from '../../json-schema/diff/diff-schemas';
import { describeValue, differs, missingFrom, type Pair } from './pair';

/** Callers can cope with output that has fewer forms or more fields than it had, but not the reverse. */
const VERDICTS: Record<ChangeKind, RuleId> = {
  widened: 'output-widened',
  unconfined: 'output-widened',
  optional: 'output-field-lost',
  removed: 'output-field-removed',
  unknown: 'schema-unclassified',
  narrowed: 'output-refined',
  required: 'output-refined',
  added: 'output-refined',
  declared: 'output-refined',
};
/** Each key is a kind of change that is left out when its value, a more exact kind, was found too. */
const IMPLIED_BY: Partial<Record<ChangeKind, ChangeKind>> = {
  removed: 'optional',
  added: 'required',
  declared: 'required',
};

export function compareOutput({ before, after, note }: Pair): void {
  const lost = missingFrom(after.outputModes, before.outputModes);
  for (const mode of lost)
    note('output-mode-lost', ['outputModes'], `the output mode \`${mode}\` is gone`);
  for (const mode of lost.length > 0 ? [] : missingFrom(before.outputModes, after.outputModes))
    note('output-mode-added', ['outputModes'], `the output may now be \`${mode}\``);

  const [oldCodes, newCodes] = [before.successExitCodes, after.successExitCodes];
  if (differs(new Set(oldCodes), new Set(newCodes)))
    note(
      'exit-codes-changed',
      ['successExitCodes'],
      `\`successExitCodes\` changed ${fromTo(oldCodes, newCodes)}`,
    );

  const changes = diffSchemas(before.outputSchema ?? {}, after.outputSchema ?? {});
  for (const { kind, path, text } of changes) {
    if (changes.some((other) => other.kind === IMPLIED_BY[kind] && !differs(other.path, path)))
      continue;
    const subject = path.length > 0 ? `the output field ${describeValue(path)}` : 'the output';
    const place = path.length > 0 ? ['properties', path[0] as string] : [];
    note(
      VERDICTS[kind],
      ['outputSchema', ...place],
      `${subject} ${kind === 'declared' ? 'is new' : text}`,
    );
  }
}
