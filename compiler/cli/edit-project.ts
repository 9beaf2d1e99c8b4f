// What `init` and `import` do before and after they write.

import { oneLine } from '../../runtime/base/text';
import type { ProjectEdit } from '../authoring/init/project-edit';
import type { BuildResult } from '../build-project';
import type { Options } from '../catalog/call-syntax/options';
import { hasErrors } from '../diagnostics/diagnostic';
import { projectOf } from './command';
import { printBuildResult } from './commands/build';
import { printError, printJson, table } from './terminal';

/** Undefined, with the errors printed, when the sources are broken: their IDs are then unknown. */
export function openProject(options: Options): ProjectEdit | undefined {
  const { ProjectEdit } =
    require('../authoring/init/project-edit') as typeof import('../authoring/init/project-edit');
  const { clearAbandonedSaves } =
    require('../authoring/edit/staging') as typeof import('../authoring/edit/staging');
  const { projectRoot } = projectOf(options);
  if (!options.has('check') && !options.has('dry-run')) clearAbandonedSaves(projectRoot);
  const project = new ProjectEdit(projectRoot);
  const { diagnostics } = project.before;
  if (!hasErrors(diagnostics)) return project;
  if (options.has('json')) printJson({ ok: false, diagnostics });
  else printBuildResult({ ok: false, diagnostics } as BuildResult);
  return undefined;
}

export function rebuild({ root }: ProjectEdit): Promise<BuildResult> {
  const { buildIncrementally } =
    require('../build-incrementally') as typeof import('../build-incrementally');
  return buildIncrementally({ projectRoot: root, advisoryGate: true });
}

/** On stderr, so that it is also seen beside `--json`. */
export function printWarnings({ warnings }: ProjectEdit): void {
  for (const warning of warnings) printError(`warning: ${oneLine(warning)}\n`);
}

export function nextSteps(steps: [command: string, purpose: string][]): string {
  return `\nNext:\n${table(steps, '  ')}`;
}

/** The words that try a draft, whose side effects are not yet known. */
export function trial(path: string): string {
  return `axf run --any-lifecycle --yes ${path}`;
}
