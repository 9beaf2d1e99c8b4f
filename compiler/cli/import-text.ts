import { joinWords, oneLine, quoted } from '../../runtime/base/text';
import { SIDE_EFFECTS } from '../../runtime/catalog/capability';
import type { ImportReport } from '../authoring/import/import-tasks';
import { counted } from '../diagnostics/text';
import type { ImportedFrom } from '../runners/reader';
import { nextSteps, trial } from './edit-project';
import { table } from './terminal';

export type ImportMode = 'write' | 'dry-run' | 'check';

const label = ({ file, task }: ImportedFrom): string => oneLine(`${file}#${task}`);
const pathOf = (id: string): string => id.split('.').slice(1).join(' ');
const section = (heading: string, rows: string[][]): string =>
  rows.length > 0 ? `${heading}\n${table(rows, '  ')}\n` : '';

export function importText(report: ImportReport, mode: ImportMode): string {
  const { added, updated, skipped, kept, gone, misfits, unreadable, files } = report;
  if (mode === 'check')
    return added.length + gone.length + misfits.length + unreadable.length > 0
      ? ''
      : `${summary(report)}\n`;
  const verb = mode === 'write' ? 'Wrote' : 'Would write';
  const written = files.map((file) => {
    const drafts = added.filter(({ manifest }) => manifest === file);
    const rows = drafts.map(({ id, summary }) => [pathOf(id), summary]);
    const changes = updated
      .filter(({ manifest }) => manifest === file)
      .map((one) => [pathOf(one.id), changeText(one)]);
    return (
      section(`${mode === 'write' ? 'Updated' : 'Would update'} ${file}`, changes) +
        section(`${verb} ${counted(rows.length, 'draft')} to ${file}`, rows) || `${verb} ${file}\n`
    );
  });
  const restricted = added
    .filter((one) => one.restricted.length > 0)
    .map(({ id, restricted }) => [pathOf(id), joinWords(restricted.map(quoted), 'and')]);
  const reasons = [...new Set(skipped.map(({ reason }) => reason))];
  const isQuiet = added.length + updated.length > 0 || (unreadable.length > 0 && kept === 0);
  return [
    ...written,
    section(
      'These values are pasted into a shell, so axf refuses any that a shell would change',
      restricted,
    ),
    section(
      'These arguments are not offered, since axf cannot show that a value would arrive as data',
      added.flatMap(({ id, withheld }) =>
        withheld.map(({ name, reason }) => [pathOf(id), oneLine(`${name}: ${reason}`)]),
      ),
    ),
    section(
      `Skipped ${skipped.length}`,
      reasons.map((reason) => [
        `${oneLine(reason)}:`,
        some(skipped.filter((one) => one.reason === reason).map(label)),
      ]),
    ),
    isQuiet ? '' : `${summary(report)}\n`,
  ].join('');
}

function changeText({ added, removed }: ImportReport['updated'][number]): string {
  const listed = (verb: string, names: string[]): string[] =>
    names.length > 0 ? [`${verb} ${joinWords(names.map(quoted), 'and')}`] : [];
  return (
    [...listed('gains', added), ...listed('loses', removed)].join('; ') ||
    'takes the same arguments'
  );
}

function some(names: string[]): string {
  const more = names.splice(8).length;
  return names.join(', ') + (more > 0 ? ` and ${more} more (see --json)` : '');
}

function summary({ kept, skipped, gone }: ImportReport): string {
  if (kept + skipped.length + gone.length > 0) return `No new tasks; ${kept} already imported`;
  return 'Found no tasks in a package.json, justfile, Taskfile, mise.toml or Makefile';
}

export function importAdvice({ added, fileExample }: ImportReport): string {
  // The example should be harmless to paste.
  const harmless = added.find(({ task }) => /^(test|lint|check|typecheck)$/.test(task));
  const path = harmless ? pathOf(harmless.id) : '<path>';
  if (added.length === 0) return '';
  const overMcp = fileExample
    ? `\nThe words after \`--\` are not offered over MCP, so an agent cannot give a script a file. For that, write in its entry:\n  ${fileExample}\n`
    : '';
  return (
    overMcp +
    nextSteps([
      [trial(path), 'Try a draft'],
      [
        `axf promote ${path} --to active --side-effects <level>`,
        `Release it, as ${joinWords(SIDE_EFFECTS.slice(0, -1), 'or')}`,
      ],
    ])
  );
}

export function problemsText(
  { added, gone, misfits, unreadable }: ImportReport,
  mode: ImportMode,
  hasFailed: boolean,
): string {
  const severity = hasFailed ? 'error' : 'warning';
  const fresh = mode === 'check' ? added : [];
  const block = (lines: string[], help: string): string =>
    lines.length > 0 ? `${lines.join('\n')}\n  help: ${help}\n` : '';
  return [
    block(
      unreadable.map(
        ({ file, message }) => `error: ${oneLine(file)} cannot be imported: ${oneLine(message)}`,
      ),
      'correct it, or list the file under "x-import-ignore" in axf.workspace.json',
    ),
    block(
      fresh.map((one) => `error: ${label(one)} has no capability`),
      `run \`axf import\`, or add "x-import-ignore": ${JSON.stringify(fresh.slice(0, 1).map(label))} to axf.workspace.json`,
    ),
    block(
      gone.map(
        (one) =>
          `${severity}: ${label(one)} is gone, but \`${one.id}\` in ${one.manifest} still calls it`,
      ),
      'delete the capability; or, if the task was renamed, correct its command and `importedFrom`',
    ),
    block(
      misfits.map((one) =>
        oneLine(
          `${severity}: \`${one.id}\` in ${one.manifest} does not fit ${label(one)}: ${one.problem}${one.obstacle ? `; it was left as it is, since ${one.obstacle}` : ''}`,
        ),
      ),
      misfits.some(({ obstacle }) => obstacle)
        ? 'edit the entry and its `importedFrom.parameters`, or delete it and import again'
        : 'run `axf import --update`',
    ),
  ].join('');
}
