import { lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { isFile, probe, projectFile } from '../../base/disk';
import type { WorkspaceSettings } from '../layout';
import type { SourceName } from './discover';
import { discoverSources } from './discover';
import type { FileTree } from './file-tree';
import { MAX_SOURCE_BYTES } from './file-tree';
import type { Folders } from './glob';
import { globOnce } from './glob';

/** `onLook` is told of each path whose presence or listing a search depends on, before it is read. */
export function diskTree(projectRoot: string, onLook: (path: string) => void = () => {}): FileTree {
  const looked = (path: string): string => {
    onLook(path);
    return path;
  };
  const folders: Folders = {
    realPath: realpathSync.native,
    list: (folder) => readdirSync(looked(folder), { withFileTypes: true }),
    status: (path) => lstatSync(looked(path)),
  };
  return {
    find: (folder, patterns, ignore) =>
      globOnce(projectFile(projectRoot, folder), patterns, ignore, folders).map((name) =>
        posix.join(folder, name),
      ),
    read(name) {
      const path = projectFile(projectRoot, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      return stats.size > MAX_SOURCE_BYTES ? 'too-large' : readFileSync(path);
    },
    isFile: (name) => isFile(projectFile(projectRoot, name)),
    isFolder: (name) => probe(looked(projectFile(projectRoot, name))) === 'directory',
  };
}

export function discoverOnDisk(
  projectRoot: string,
  settings: WorkspaceSettings,
  onLook: (path: string) => void,
): SourceName[] {
  return discoverSources(diskTree(projectRoot, onLook), settings);
}
