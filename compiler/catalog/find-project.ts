import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { currentHost, probe, realPath } from '../../runtime/base/disk';
import { CapabilityError } from '../../runtime/base/errors';
import type { Host, Roots } from '../../runtime/base/host';
import { isWithin } from '../../runtime/base/host';
import type { OuterCall } from '../../runtime/base/outer-calls';
import { callsInProject, outerCalls } from '../../runtime/base/outer-calls';
import { BuiltProject } from '../../runtime/catalog/built-project';
import { WORKSPACE_FILE } from '../../runtime/catalog/layout';

export interface Project extends Roots {
  built: BuiltProject;
  /** Where each root came from, in words. */
  projectRootSource: string;
  executionRootSource: string;
}

export interface GivenRoots {
  projectRoot?: string | undefined;
  executionRoot?: string | undefined;
}

export function findProject(given: GivenRoots = {}): Project {
  const calls = outerCalls();
  const named = chosenRoot(given.projectRoot, '--project-root', 'AXF_PROJECT_ROOT');
  const marked = named ? undefined : nearestMarked(process.cwd());
  const chosen = named ?? (marked ? undefined : projectOfOuterCall(calls));
  const [projectRoot, projectRootSource] =
    chosen ?? (marked ? [marked, WORKSPACE_FILE] : [process.cwd(), 'current directory']);
  if (chosen && probe(projectRoot) !== 'directory') {
    throw new CapabilityError(
      'project_not_found',
      `${projectRootSource} names ${projectRoot}, which is not a directory`,
    );
  }
  const implied: [string | null, string] =
    chosen || marked ? [projectRoot, 'project root'] : [null, 'unbound'];
  const [outer] = callsInProject(calls, projectRoot);
  const [executionRoot, executionRootSource] =
    chosenRoot(given.executionRoot, '--execution-root', 'AXF_EXECUTION_ROOT') ??
    (outer?.executionRoot ? [outer.executionRoot, `the call to ${outer.id}`] : implied);
  return {
    built: new BuiltProject(projectRoot),
    projectRoot,
    projectRootSource,
    executionRoot,
    executionRootSource,
  };
}

/** A command may run in an execution root that is no project, and call `axf run` from there. */
function projectOfOuterCall(calls: OuterCall[]): [root: string, source: string] | undefined {
  const outer = calls.find(
    ({ executionRoot }) => executionRoot && isWithin(realPath(executionRoot), realPath('.')),
  );
  return outer && [outer.projectRoot, `the call to ${outer.id}`];
}

function chosenRoot(
  given: string | undefined,
  option: string,
  variable: string,
): [root: string, source: string] | undefined {
  // An empty value is most likely an unset shell variable, and must not mean "here".
  if (given === '') throw new CapabilityError('invalid_usage', `${option} is empty`);
  if (given !== undefined) return [resolve(given), option];
  const inherited = process.env[variable];
  return inherited ? [resolve(inherited), variable] : undefined;
}

function nearestMarked(folder: string): string | undefined {
  if (existsSync(join(folder, WORKSPACE_FILE))) return folder;
  return dirname(folder) === folder ? undefined : nearestMarked(dirname(folder));
}

/** Every bundled file sits directly in the package's dist/. */
export function packageRoot(): string {
  return dirname(__dirname);
}

export function hostOf(project: Project): Host {
  return currentHost(project, packageRoot);
}
