import { basename, join, posix, resolve } from 'node:path';
import { type FileTree, MAX_SOURCE_BYTES } from '../../../runtime/catalog/sources/file-tree';
import { type Folders, globOnce } from '../../../runtime/catalog/sources/glob';
import type { Commit, Spot } from './commit';

export function commitTree(commit: Commit): FileTree {
  return {
    find(folder, patterns, ignore) {
      const names = globOnce(commit.pathOf(folder), patterns, ignore, foldersOf(commit)).map(
        (name) => posix.join(folder, name),
      );
      commit.preload(names);
      return names;
    },
    read(name) {
      const bytes = commit.read(name);
      return bytes && bytes.length > MAX_SOURCE_BYTES ? 'too-large' : bytes;
    },
    isFile: (name) => commit.follow(commit.pathOf(name))?.kind === 'file',
    isFolder: (name) => commit.follow(commit.pathOf(name))?.kind === 'folder',
  };
}

/** fast-glob walks the commit as it walks the disk, so a pattern finds the same files in both. */
function foldersOf(commit: Commit): Folders {
  const existing = (path: string): Spot => {
    const spot = commit.follow(resolve(path));
    if (!spot) throw Object.assign(new Error(`${path} is not in the commit`), { code: 'ENOENT' });
    return spot;
  };
  return {
    realPath: (path) => commit.follow(path)?.path ?? path,
    status: (path) => statsOf(existing(path), basename(path)),
    list(path) {
      const folder = existing(path);
      return commit.list(folder).flatMap((name) => {
        const spot = commit.follow(join(folder.path, name));
        return spot ? [statsOf(spot, name)] : [];
      });
    },
  };
}

/** What fast-glob asks of a directory entry or of a file's status. */
function statsOf({ kind }: Spot, name: string): object {
  const never = (): boolean => false;
  return {
    name,
    isFile: () => kind === 'file',
    isDirectory: () => kind === 'folder',
    isSymbolicLink: never,
    isBlockDevice: never,
    isCharacterDevice: never,
    isFIFO: never,
    isSocket: never,
  };
}
