import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { probe } from '../../../runtime/base/disk';
import {
  CATALOG_FILE,
  DECLARATIONS_FILE,
  PRIVATE_FOLDER,
  WRAPPERS_FILE,
} from '../../../runtime/catalog/layout';

export interface OutputPath {
  /** Relative to the project root. */
  path: string;
  isFolder: boolean;
}

const OWN_NAMES = [PRIVATE_FOLDER, CATALOG_FILE, DECLARATIONS_FILE, WRAPPERS_FILE];

/** The output folder; or only axf's part of it, since users' files there must still be checked. */
export function outputPaths(projectRoot: string, outDir: string): OutputPath[] {
  const folder = join(projectRoot, outDir);
  const isShared =
    probe(folder) === 'directory' &&
    readdirSync(folder).some((name) => !name.startsWith('.') && !OWN_NAMES.includes(name));
  if (!isShared) return [{ path: outDir, isFolder: true }];
  return OWN_NAMES.map((name) => ({
    path: `${outDir}/${name}`,
    isFolder: name === PRIVATE_FOLDER,
  }));
}

/** A path as a glob that matches nothing else. */
export function escapeGlob(path: string): string {
  return path.replace(/[*?[\]{}!]/g, '\\$&');
}

/** Whether an ignore pattern names `glob` or a folder above it. */
export function isNamedBy(pattern: string, glob: string): boolean {
  const bare = pattern.trim().replace(/^(\.?\/|\*\*\/)?|(\/\**)+$/g, '');
  return `${glob}/`.startsWith(`${bare}/`);
}
