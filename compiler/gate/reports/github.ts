import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { printable } from '../../../runtime/base/text';
import type { Severity } from '../../diagnostics/diagnostic';
import type { Verdict } from '../finding';
import { fullMessage, verdict } from './summary';

const COMMANDS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'notice' };

/** Workflow commands, which GitHub Actions shows on the lines of a pull request. */
export function githubReport(result: Verdict, projectRoot: string): string {
  const top = repositoryRoot(projectRoot) ?? projectRoot;
  // Only the first few notices of a step are shown, and a waiver must be among them.
  const findings = result.diagnostics.toSorted((a, b) => Number(!a.waiver) - Number(!b.waiver));
  const lines = findings.map((finding) => {
    const { severity, code, line, column, help } = finding;
    const file = relative(top, join(projectRoot, finding.file)).replaceAll('\\', '/');
    const where = `file=${escaped(file, /[%\n:,]/g)},line=${line},col=${column},title=axf ${code}`;
    const text = severity === 'info' ? fullMessage(finding) : `${finding.message}\nhelp: ${help}`;
    return `::${COMMANDS[severity]} ${where}::${escaped(text, /[%\n]/g)}\n`;
  });
  return `${lines.join('')}axf build ${verdict(result)}\n`;
}

function escaped(text: string, special: RegExp): string {
  return printable(text).replace(special, encodeURIComponent);
}

function repositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
}
