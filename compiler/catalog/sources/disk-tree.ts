import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { probe, projectFile } from '../../../runtime/base/disk';
import type { FileTree } from './file-tree';
import { MAX_SOURCE_BYTES } from './file-tree';
import type { Folders } from './glob';
import { globOnce } from './glob';

const DISK: Folders = {
  realPath: realpathSync.native,
  list: (folder) => readdirSync(folder, { withFileTypes: true }),
};

export function diskTree(projectRoot: string): FileTree {
  return {
    find: (folder, patterns, ignore) =>
      globOnce(projectFile(projectRoot, folder), patterns, ignore, DISK).map((name) =>
        posix.join(folder, name),
      ),
    read(name) {
      const path = projectFile(projectRoot, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      return stats.size > MAX_SOURCE_BYTES ? 'too-large' : readFileSync(path);
    },
    isFolder: (name) => probe(projectFile(projectRoot, name)) === 'directory',
  };
}
