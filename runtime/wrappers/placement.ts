import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { currentHost, probe } from '../base/disk';
import { CapabilityError } from '../base/errors';
import type { Host } from '../base/host';
import { callsInProject, inheritedVariable, outerCalls } from '../base/outer-calls';
import type { CapabilitiesOptions } from '../base/wrapper-types';
import { LOADER_FILE, WORKSPACE_FILE, WRAPPERS_FILE } from '../catalog/layout';
import type { Placement } from './build';

/** Returns the host of each call. A wrong root fails the call, never the import. */
export function wrapperHost(
  placement: Placement,
  options: CapabilitiesOptions,
): (executionRoot?: string) => Host {
  const given = options.projectRoot === undefined ? undefined : resolve(options.projectRoot);
  const givenExecutionRoot =
    options.executionRoot === undefined ? undefined : resolve(options.executionRoot);
  let projectRoot: string | undefined;
  return (executionRoot) => {
    projectRoot ??=
      given === undefined
        ? ownProjectRoot(placement, options.trustBuild === true)
        : existingRoot(given);
    const root = projectRoot;
    const chosen =
      executionRoot ??
      givenExecutionRoot ??
      inheritedVariable('AXF_EXECUTION_ROOT') ??
      callsInProject(outerCalls(), root)[0]?.executionRoot;
    const implied = given !== undefined || placement.marked ? root : null;
    const frameworkRoot = (): string =>
      dirname(
        process
          .getBuiltinModule('node:module')
          .createRequire(join(root, placement.outDir, WRAPPERS_FILE))
          .resolve('axf-compiler/package.json'),
      );
    return currentHost(
      { projectRoot: root, executionRoot: chosen ? resolve(chosen) : implied },
      frameworkRoot,
    );
  };
}

/** The folder that the wrappers were built into; undefined once a bundler has taken them out of it. */
export function outputFolderOf({ url }: Placement): string | undefined {
  const folder = url?.startsWith('file:') ? dirname(fileURLToPath(url)) : undefined;
  return folder !== undefined && existsSync(join(folder, LOADER_FILE)) ? folder : undefined;
}

function ownProjectRoot(placement: Placement, trustBuild: boolean): string {
  const folder = outputFolderOf(placement);
  if (folder !== undefined) {
    const root = resolve(folder, placement.outDir.replace(/[^/]+/g, '..'));
    // A deployment that trusts its build may have left the workspace file behind.
    const isInPlace = trustBuild && join(root, placement.outDir) === folder;
    if (!placement.marked || isInPlace || existsSync(join(root, WORKSPACE_FILE))) return root;
  }
  throw new CapabilityError(
    'project_not_found',
    'these wrappers were bundled or moved out of their project, so its root is unknown',
    'call createCapabilities({ projectRoot })',
  );
}

function existingRoot(root: string): string {
  if (probe(root) === 'directory') return root;
  throw new CapabilityError('project_not_found', `the projectRoot ${root} is not a directory`);
}
