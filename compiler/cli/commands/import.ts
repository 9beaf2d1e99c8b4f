import { usageError } from '../../../runtime/base/errors';
import { didYouMean } from '../../../runtime/base/suggest';
import { joinWords, printable } from '../../../runtime/base/text';
import { COMMON_OPTIONS } from '../../catalog/call-syntax/options';
import type { Command } from '../command';
import { openProject, printWarnings, rebuild } from '../edit-project';
import { importAdvice, importText, problemsText } from '../import-text';
import { print, printError, printJson } from '../terminal';
import { printBuildResult } from './build';

const RUNNERS = ['npm', 'pnpm', 'yarn', 'bun', 'just', 'task', 'mise', 'make'];

export const importCommand: Command = {
  usage: ['import [options] [<runner>...]'],
  details: `It runs no project code, adds only what is new, and builds when it is done.\nName runners to read only their files: ${RUNNERS.join(', ')}.`,
  options: {
    check: { help: 'Write nothing, and fail when a task is new, gone, or no longer fits' },
    update: { help: 'Also rewrite the entries whose tasks have other parameters now' },
    'dry-run': { help: 'Show what would be imported, and write nothing' },
    ...COMMON_OPTIONS,
  },
  operands: RUNNERS,
  async run({ options, operands }) {
    const unknown = operands.find((name) => !RUNNERS.includes(name));
    if (unknown !== undefined)
      throw usageError(
        `\`${unknown}\` is not a runner`,
        didYouMean(unknown, RUNNERS) ?? `choose from ${joinWords(RUNNERS, 'and')}`,
      );
    if (options.has('check') && options.has('update'))
      throw usageError(
        '--check and --update do not go together',
        'to see what --update would do, add --dry-run',
      );
    const project = openProject(options);
    if (!project) return 1;

    const mode = options.has('check') ? 'check' : options.has('dry-run') ? 'dry-run' : 'write';
    const { importTasks } =
      require('../../authoring/import/import-tasks') as typeof import('../../authoring/import/import-tasks');
    const report = await importTasks(project, {
      runners: operands,
      shouldUpdate: options.has('update'),
      shouldSave: mode === 'write',
    });
    if (report.files.length > 0) printWarnings(project);
    // Also when nothing is new: an earlier import may have been stopped before its build.
    const isProject = !project.isNew || report.files.length > 0;
    const result = mode === 'write' && isProject ? await rebuild(project) : undefined;
    const unmended = report.gone.length + report.misfits.length;
    const hasDrifted =
      mode === 'check' ? report.added.length + unmended > 0 : options.has('update') && unmended > 0;
    const ok = !hasDrifted && report.unreadable.length === 0 && result?.ok !== false;

    if (options.has('json')) {
      printJson({ ok, ...report, diagnostics: result?.diagnostics ?? [] });
    } else {
      print(printable(importText(report, mode)));
      // The report of the import says the same as these findings, and more.
      if (result)
        printBuildResult({
          ...result,
          diagnostics: result.diagnostics.filter(({ code }) => !code.startsWith('task-')),
        });
      if (result?.ok) print(printable(importAdvice(report)));
      printError(printable(problemsText(report, mode, hasDrifted)));
    }
    return ok ? 0 : 1;
  },
};
