import type { BuildResult } from '../build';
import { COMMON_OPTIONS, usageError } from '../command-line/options';
import { counted, formatDiagnostic } from '../reports/text';
import { type Command, projectOf, refuseOperands } from './command';
import { painter, print, printError, printJson } from './terminal';

export const buildCommand: Command = {
  usage: ['build [options]'],
  options: {
    check: { help: 'Write nothing, and fail when a generated file differs' },
    watch: { help: 'Build again whenever a source changes' },
    ...COMMON_OPTIONS,
  },
  async run({ options, operands }) {
    refuseOperands('build', operands);
    const buildOptions = {
      projectRoot: projectOf(options).projectRoot,
      check: options.has('check'),
    };
    if (options.has('watch')) {
      if (options.has('check')) throw usageError('--watch and --check do not go together');
      const { watchProject } = require('../watch') as typeof import('../watch');
      return watchProject(buildOptions, (result) => {
        if (options.has('json'))
          print(`${JSON.stringify({ ok: result.ok, diagnostics: result.diagnostics })}\n`);
        else printBuildResult(result);
      });
    }
    const { buildProject } = require('../build') as typeof import('../build');
    const result = await buildProject(buildOptions);
    if (options.has('json')) printJson({ ok: result.ok, diagnostics: result.diagnostics });
    else printBuildResult(result);
    return result.ok ? 0 : 1;
  },
};

export function printBuildResult({ ok, diagnostics, catalog, outDir, updated }: BuildResult): void {
  const paint = painter('stderr');
  if (diagnostics.length > 0)
    printError(diagnostics.map((one) => `${formatDiagnostic(one, paint)}\n`).join(''));
  if (!ok || !catalog) {
    printError(
      `${counted(diagnostics.filter(({ severity }) => severity === 'error').length, 'error')}; nothing was written\n`,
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
      ? `Built ${capabilities} into ${outDir}/\n`
      : `${outDir}/ is up to date with ${capabilities}\n`,
  );
}
