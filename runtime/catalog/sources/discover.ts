import { compareText } from '../../base/text';
import type { WorkspaceSettings } from '../layout';
import {
  CATALOG_FILE,
  DEFAULT_INCLUDE,
  outDirOf,
  PRIVATE_FOLDER,
  packFolder,
  WORKSPACE_FILE,
} from '../layout';
import type { FileTree } from './file-tree';

export interface SourceName {
  name: string;
  pack?: string;
}

/** Every source file but axf.workspace.json, in order. */
export function discoverSources(tree: FileTree, workspace: WorkspaceSettings): SourceName[] {
  const outDir = outDirOf(workspace);
  const isOwnFile = (name: string): boolean =>
    name === WORKSPACE_FILE ||
    name === `${outDir}/${CATALOG_FILE}` ||
    name.startsWith(`${outDir}/${PRIVATE_FOLDER}/`);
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
