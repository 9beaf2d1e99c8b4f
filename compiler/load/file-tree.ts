import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { locate, probe } from '../../runtime/host';
import { type Folders, globOnce } from './glob';

export const MAX_SOURCE_BYTES = 1024 * 1024;

/** Where sources come from: the disk, a git commit, or edits that are not saved yet. */
export interface FileTree {
  /** The names of the files that match `patterns` in `folder`, whatever their letter case. */
  find(folder: string, patterns: string[], ignore: string[]): string[];
  /** Undefined when there is no such file. A file over `MAX_SOURCE_BYTES` is not read. */
  read(name: string): Uint8Array | 'too-large' | undefined;
  isFolder(name: string): boolean;
}

const DISK: Folders = {
  realPath: realpathSync.native,
  list: (folder) => readdirSync(folder, { withFileTypes: true }),
};

export function diskTree(projectRoot: string): FileTree {
  const host = { platform: process.platform, projectRoot, probe };
  return {
    find: (folder, patterns, ignore) =>
      globOnce(locate(host, folder), patterns, ignore, DISK).map((name) =>
        posix.join(folder, name),
      ),
    read(name) {
      const path = locate(host, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      return stats.size > MAX_SOURCE_BYTES ? 'too-large' : readFileSync(path);
    },
    isFolder: (name) => probe(locate(host, name)) === 'directory',
  };
}
