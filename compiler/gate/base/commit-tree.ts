import { basename, dirname, join, posix, resolve, sep } from 'node:path';
import fastGlob from 'fast-glob';
import { compareText } from '../../diagnostic';
import { type FileTree, MAX_SOURCE_BYTES } from '../../load/file-tree';
import type { Commit, Spot } from './commit';

export function commitTree(commit: Commit): FileTree {
  return {
    find(folder, patterns, ignore) {
      const names = glob(commit, commit.pathOf(folder), patterns, ignore).map((name) =>
        posix.join(folder, name),
      );
      commit.preload(names);
      return names;
    },
    read(name) {
      const bytes = commit.read(name);
      return bytes && bytes.length > MAX_SOURCE_BYTES ? 'too-large' : bytes;
    },
    isFolder: (name) => commit.follow(commit.pathOf(name))?.kind === 'folder',
  };
}

/** fast-glob walks the commit as it walks the disk, so a pattern finds the same files in both. */
function glob(commit: Commit, root: string, patterns: string[], ignore: string[]): string[] {
  const real = (path: string): string => commit.follow(path)?.path ?? path;
  const existing = (path: string): Spot => {
    const spot = commit.follow(resolve(path));
    if (!spot) throw Object.assign(new Error(`${path} is not in the commit`), { code: 'ENOENT' });
    return spot;
  };
  const leadsBack = (folder: string, above: string): boolean =>
    above.startsWith(root) &&
    above !== dirname(above) &&
    (join(real(above), sep).startsWith(join(real(folder), sep)) ||
      leadsBack(folder, dirname(above)));
  const fs = {
    lstatSync: (path: string) => statsOf(existing(path), basename(path)),
    readdirSync(path: string) {
      if (leadsBack(resolve(path), dirname(resolve(path)))) return [];
      const folder = existing(path);
      return commit.list(folder).flatMap((name) => {
        const spot = commit.follow(join(folder.path, name));
        return spot ? [statsOf(spot, name)] : [];
      });
    },
  } as unknown as fastGlob.FileSystemAdapter;

  // A file that is reached through several folders counts once, under its own name if it can.
  const names = fastGlob.sync(patterns, { cwd: root, ignore, caseSensitiveMatch: false, fs });
  const chosen = new Map<string, string>();
  for (const name of names.sort(compareText)) {
    const path = join(real(resolve(root, dirname(name))), basename(name));
    if (path === join(real(root), name) || !chosen.has(path)) chosen.set(path, name);
  }
  return [...chosen.values()];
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
