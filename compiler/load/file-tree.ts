import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, posix, resolve, sep } from 'node:path';
import fastGlob from 'fast-glob';
import { locate, probe } from '../../runtime/host';
import { compareText } from '../diagnostic';

export const MAX_SOURCE_BYTES = 1024 * 1024;

/** Where sources come from: the disk, a git commit, or edits that are not saved yet. */
export interface FileTree {
  /** The names of the files that match `patterns` in `folder`, whatever their letter case. */
  find(folder: string, patterns: string[], ignore: string[]): string[];
  /** Undefined when there is no such file. A file over `MAX_SOURCE_BYTES` is not read. */
  read(name: string): Uint8Array | 'too-large' | undefined;
  isFolder(name: string): boolean;
}

export function diskTree(projectRoot: string): FileTree {
  const host = { platform: process.platform, projectRoot, probe };
  return {
    find: (folder, patterns, ignore) =>
      globOnce(locate(host, folder), patterns, ignore).map((name) => posix.join(folder, name)),
    read(name) {
      const path = locate(host, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      return stats.size > MAX_SOURCE_BYTES ? 'too-large' : readFileSync(path);
    },
    isFolder: (name) => probe(locate(host, name)) === 'directory',
  };
}

/** Follows symlinked folders, but not round a loop, and names each real file once. */
function globOnce(root: string, patterns: string[], ignore: string[]): string[] {
  const realPaths = new Map<string, string>();
  const real = (folder: string): string => {
    if (!realPaths.has(folder)) realPaths.set(folder, realpathSync.native(folder));
    return realPaths.get(folder) as string;
  };
  const loops = (folder: string): boolean => {
    for (
      let above = dirname(folder);
      above.startsWith(root) && above !== dirname(above);
      above = dirname(above)
    ) {
      if (join(real(above), sep).startsWith(join(real(folder), sep))) return true;
    }
    return false;
  };
  const listFolder = (folder: string): Dirent[] =>
    loops(resolve(folder)) ? [] : readdirSync(folder, { withFileTypes: true });

  const names = fastGlob.sync(patterns, {
    cwd: root,
    ignore,
    caseSensitiveMatch: false,
    fs: { readdirSync: listFolder as unknown as fastGlob.FileSystemAdapter['readdirSync'] },
  });
  const byRealPath = new Map<string, string>();
  // Paths are worked out once a folder: once a file, it was most of the time of `axf list`.
  const folders = new Map<string, { realFolder: string; isDirect: boolean }>();
  for (const name of names.sort(compareText)) {
    const folder = name.slice(0, name.lastIndexOf('/') + 1);
    let known = folders.get(folder);
    if (!known) {
      const realFolder = real(resolve(root, folder));
      known = { realFolder, isDirect: realFolder === resolve(real(root), folder) };
      folders.set(folder, known);
    }
    const realPath = known.realFolder + sep + name.slice(folder.length);
    if (known.isDirect || !byRealPath.has(realPath)) byRealPath.set(realPath, name);
  }
  return [...byRealPath.values()];
}
