// Every build checks that each imported capability still fits its task.
import type { Resolution } from '../build/resolve/catalog';
import type { RuleId } from '../diagnostics/rules';
import type { CheckedImport } from '../runners/fit/check-imports';
import type { Misfit } from '../runners/fit/fit';
import { placeIn } from './compare/catalogs';
import { type Finding, finding } from './finding';

export function ruleForMisfit({ kind }: Misfit): RuleId {
  return kind === 'unsafe' ? 'task-unsafe' : 'task-mismatch';
}

export function judgeImports(imports: CheckedImport[], head: Resolution): Finding[] {
  return imports.flatMap(({ capability: { id }, importedFrom, task, unreadable, misfits }) => {
    const note = (rule: RuleId, text: string): Finding =>
      finding(rule, id, placeIn(head, id, ['importedFrom']), `\`${id}\`: ${text}`);
    const named = `the task \`${importedFrom.task}\` in \`${importedFrom.file}\``;
    if (unreadable)
      return note(
        'task-unreadable',
        `\`${unreadable.file}\` cannot be read: ${unreadable.message}`,
      );
    if (!task) return note('task-gone', `${named} no longer exists`);
    return [...new Set(misfits.map(ruleForMisfit))].map((rule) => {
      const texts = misfits.filter((one) => ruleForMisfit(one) === rule).map(({ text }) => text);
      return note(rule, `it does not fit ${named}: ${texts.join('; ')}`);
    });
  });
}
