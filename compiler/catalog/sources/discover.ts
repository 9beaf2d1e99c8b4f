import { posix } from 'node:path';
import { compareText } from '../../../runtime/base/text';
import { DEFAULT_INCLUDE, outDirOf, WORKSPACE_FILE } from '../../../runtime/catalog/layout';
import type { WorkspaceFile } from '../../schemas/types';
import type { FileTree } from './file-tree';

export interface SourceName {
  name: string;
  pack?: string;
}

/** A pack's folder as a source name, which is the same wherever the package is hoisted to. */
export function packFolder(pack: string): string {
  return pack.startsWith('.') ? posix.join(pack, '.') : `node_modules/${pack}`;
}

/** Every source file but axf.workspace.json, in order. */
export function discoverSources(tree: FileTree, workspace: WorkspaceFile): SourceName[] {
  const outDir = outDirOf(workspace);
  const isOwnFile = (name: string): boolean =>
    name === WORKSPACE_FILE ||
    name === `${outDir}/catalog.json` ||
    name.startsWith(`${outDir}/axf/`);
  const found = new Map<string, SourceName>();
  for (const name of tree.find('.', workspace.include ?? DEFAULT_INCLUDE, ['**/node_modules/**'])) {
    if (!isOwnFile(name)) found.set(name, { name });
  }
  for (const pack of (workspace.packs ?? []).map(packFolder)) {
    if (!tree.isFolder(`${pack}/manifests`)) continue;
    for (const name of tree.find(pack, DEFAULT_INCLUDE, [])) found.set(name, { name, pack });
  }
  return [...found.values()].sort((a, b) => compareText(a.name, b.name));
}
