import { usageError } from '../../../runtime/base/errors';
import type { BuildOptions, BuildResult } from '../../build-project';
import { COMMON_OPTIONS, lastValue, type Options } from '../../catalog/call-syntax/options';
import { counted, formatDiagnostic, inline, type Paint } from '../../diagnostics/text';
import type { Finding } from '../../gate/finding';
import { fullMessage, tally, verdict } from '../../gate/reports/summary';
import { type Command, projectOf, refuseOperands } from '../command';
import { painter, print, printError, printJson } from '../terminal';

export const buildCommand: Command = {
  usage: ['build [options]'],
  details: 'A finding of the gate exits 1, but the catalog is still written.',
  options: {
    check: { help: 'Write nothing, and fail when a generated file differs' },
    watch: { help: 'Build again whenever a source changes' },
    'min-lifecycle': {
      value: 'STATE',
      choices: ['reviewed', 'active'],
      help: 'Fail on any capability below this state',
    },
    against: { value: 'REF', help: 'Fail on breaking changes since a git ref or a catalog.json' },
    'fail-on': {
      value: 'LEVEL',
      choices: ['error', 'warning'],
      help: 'The lowest severity that fails the build',
    },
    format: {
      value: 'FORMAT',
      choices: ['text', 'json', 'github', 'markdown'],
      help: 'How to report the findings',
    },
    ...COMMON_OPTIONS,
  },
  async run({ options, operands }) {
    refuseOperands('build', operands);
    const buildOptions = buildOptionsOf(options);
    const report = reporterOf(options, buildOptions.projectRoot);
    if (options.has('watch')) {
      if (options.has('check')) throw usageError('--watch and --check do not go together');
      const { watchProject } = require('../../watch') as typeof import('../../watch');
      return watchProject(buildOptions, report);
    }
    const { buildIncrementally } =
      require('../../build-incrementally') as typeof import('../../build-incrementally');
    const result = await buildIncrementally(buildOptions);
    report(result);
    return result.ok ? 0 : 1;
  },
};

function buildOptionsOf(options: Options): BuildOptions {
  if (new Set(options.get('against')).size > 1)
    throw usageError('--against takes one base', 'run `axf build` once for each');
  return {
    projectRoot: projectOf(options).projectRoot,
    check: options.has('check'),
    minLifecycle: lastValue(options, 'min-lifecycle') as BuildOptions['minLifecycle'],
    against: lastValue(options, 'against'),
    failOn: lastValue(options, 'fail-on') as BuildOptions['failOn'],
  };
}

function reporterOf(options: Options, projectRoot: string): (result: BuildResult) => void {
  const format = lastValue(options, 'format') ?? (options.has('json') ? 'json' : 'text');
  if (options.has('json') && format !== 'json')
    throw usageError(`--json and --format ${format} do not go together`);
  if (format === 'github') {
    const { githubReport } =
      require('../../gate/reports/github') as typeof import('../../gate/reports/github');
    return (result) => print(githubReport(result, projectRoot));
  }
  if (format === 'markdown') {
    const { markdownReport } =
      require('../../gate/reports/markdown') as typeof import('../../gate/reports/markdown');
    return (result) => print(markdownReport(result));
  }
  if (format === 'text') return printBuildResult;
  return ({ ok, diagnostics }) =>
    options.has('watch')
      ? print(`${JSON.stringify({ ok, diagnostics })}\n`)
      : printJson({ ok, diagnostics });
}

/** Information takes a line each and comes first, so that what needs action is read last. */
export function printFindings(findings: readonly Finding[]): void {
  const paint = painter('stderr');
  const notes = findings
    .filter(({ severity }) => severity === 'info')
    .map((one) => noteLine(one, paint));
  const problems = findings
    .filter(({ severity }) => severity !== 'info')
    .map((one) => formatDiagnostic(one, paint));
  const blocks = [notes.join(''), ...problems].filter(Boolean);
  if (blocks.length > 0) printError(`${blocks.join('\n')}\n`);
}

function noteLine(finding: Finding, paint: Paint): string {
  const label = finding.waiver
    ? paint('yellow', `waived[${finding.code}]`)
    : paint('cyan', `info[${finding.code}]`);
  return `${label}: ${inline(fullMessage(finding))}\n`;
}

export function printBuildResult(result: BuildResult): void {
  const { ok, isBuilt, diagnostics, catalog, outDir, updated, against } = result;
  printFindings(diagnostics);
  if (!isBuilt || !catalog) {
    printError(
      `${tally(diagnostics.filter(({ severity }) => severity === 'error'))}; nothing was written\n`,
    );
    return;
  }
  const capabilities = counted(
    Object.keys(catalog.capabilities).length,
    'capability',
    'capabilities',
  );
  print(
    updated.length > 0
      ? `Built ${capabilities} into ${inline(outDir)}/\n`
      : `${inline(outDir)}/ is up to date with ${capabilities}\n`,
  );
  const base = against === undefined ? '' : ` against ${inline(against)}`;
  if (!ok || base) (ok ? print : printError)(`The gate${base} ${verdict(result)}\n`);
}
