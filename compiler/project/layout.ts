// The names of the files in a project. The generated ones are relative to `outDir`.
import { posix } from 'node:path';
import { fingerprint } from '../../runtime/fingerprint';

export const WORKSPACE_FILE = 'axf.workspace.json';
export const DEFAULT_INCLUDE = ['manifests/**/*.json'];

export const CATALOG_FILE = 'catalog.json';
export const WRAPPERS_FILE = 'index.mjs';
export const DECLARATIONS_FILE = 'index.d.mts';
/** Holds the files that only axf reads. */
export const PRIVATE_FOLDER = 'axf';
export const LOADER_FILE = 'axf/load.cjs';
/** Every ID and little else, for shell completion. */
export const PATHS_FILE = 'axf/paths.txt';
/** The fingerprint of every source. It is written last, so it also says that a build finished. */
export const SOURCES_FILE = 'axf/sources.json';

export function entryFile(id: string): string {
  return `axf/${id}.json`;
}

/** Of its settings, without `gate`: a waiver decides no call, and must not rewrite every entry. */
export function workspaceFingerprint(workspace: object): string {
  return fingerprint(JSON.stringify({ ...workspace, gate: undefined }));
}

export function outDirOf({ outDir }: { outDir?: unknown }): string {
  return typeof outDir === 'string' ? posix.join(outDir, '.') : 'generated';
}
