import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { CapabilitiesOptions } from '../base/api';
import { currentHost, probe } from '../base/disk';
import { CapabilityError } from '../base/errors';
import type { Host } from '../base/host';
import type { Placement } from './build';

/** Returns the host of each call. A wrong root fails the call, never the import. */
export function wrapperHost(placement: Placement, options: CapabilitiesOptions): () => Host {
  const given = options.projectRoot === undefined ? undefined : resolve(options.projectRoot);
  const givenExecutionRoot =
    options.executionRoot === undefined ? undefined : resolve(options.executionRoot);
  let projectRoot: string | undefined;
  return () => {
    projectRoot ??= given === undefined ? ownProjectRoot(placement) : existingRoot(given);
    const root = projectRoot;
    const chosen = givenExecutionRoot ?? (process.env.AXF_EXECUTION_ROOT || undefined);
    const implied = given !== undefined || placement.marked ? root : null;
    const frameworkRoot = (): string =>
      dirname(
        createRequire(join(root, placement.outDir, 'index.mjs')).resolve(
          'axf-compiler/package.json',
        ),
      );
    return currentHost(
      { projectRoot: root, executionRoot: chosen ? resolve(chosen) : implied },
      frameworkRoot,
    );
  };
}

function ownFolder({ url }: Placement): string | undefined {
  return url?.startsWith('file:') ? dirname(fileURLToPath(url)) : undefined;
}

function ownProjectRoot(placement: Placement): string {
  const folder = ownFolder(placement);
  if (folder !== undefined && probe(join(folder, 'axf', 'load.cjs')) !== 'missing') {
    const root = resolve(folder, placement.outDir.replace(/[^/]+/g, '..'));
    if (!placement.marked || probe(join(root, 'axf.workspace.json')) !== 'missing') return root;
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

const loadedFiles = new Set<string>();

/** A dev server that imports a rebuilt index.mjs again must not get entries from Node's cache. */
export function forgetCachedFile(placement: Placement, name: string): void {
  const folder = ownFolder(placement);
  if (folder === undefined) return;
  const file = join(folder, name);
  if (loadedFiles.has(file)) delete createRequire(file).cache[file];
  loadedFiles.add(file);
}
