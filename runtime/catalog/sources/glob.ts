import { dirname, join, resolve, sep } from 'node:path';
import fastGlob from 'fast-glob';
import { compareText } from '../../base/text';

const BACKSLASH_STAND_IN = '\uF05C';

/** What a glob walks. Entries and statuses answer as Node's Dirent and Stats do. */
export interface Folders {
  realPath(folder: string): string;
  list(folder: string): object[];
  status(path: string): object;
}

/** Follows symlinked folders, but not round a loop. `real` gives the real path of a folder of the result. */
export function globThroughLinks(
  root: string,
  patterns: string[],
  options: Pick<
    fastGlob.Options,
    'ignore' | 'dot' | 'caseSensitiveMatch' | 'onlyFiles' | 'markDirectories'
  >,
  folders: Folders,
): { names: string[]; real(folder: string): string } {
  const realPaths = new Map<string, string>();
  const real = (folder: string): string =>
    realPaths.getOrInsertComputed(folder, () => folders.realPath(resolve(root, folder)));
  const leadsBack = (folder: string, above: string): boolean =>
    above.startsWith(root) &&
    above !== dirname(above) &&
    (join(real(above), sep).startsWith(join(real(folder), sep)) ||
      leadsBack(folder, dirname(above)));
  // fast-glob takes a backslash in `cwd` for a separator on every system, so it is shown none.
  const cwd = sep === '/' ? root.replaceAll('\\', BACKSLASH_STAND_IN) : root;
  const actual = (path: string): string =>
    resolve(cwd === root ? path : path.replaceAll(BACKSLASH_STAND_IN, '\\'));
  const fs = {
    readdirSync: (path: string) =>
      leadsBack(actual(path), dirname(actual(path))) ? [] : folders.list(actual(path)),
    lstatSync: (path: string) => folders.status(actual(path)),
    statSync: (path: string) => folders.status(folders.realPath(actual(path))),
  } as unknown as fastGlob.FileSystemAdapter;

  return { names: fastGlob.sync(patterns, { ...options, cwd, fs }), real };
}

/** Whatever their letter case, and each real file once. */
export function globOnce(
  root: string,
  patterns: string[],
  ignore: string[],
  folders: Folders,
): string[] {
  const { names, real } = globThroughLinks(
    root,
    patterns,
    { ignore, caseSensitiveMatch: false },
    folders,
  );
  const byRealPath = new Map<string, string>();
  for (const name of names.sort(compareText)) {
    const folder = name.slice(0, name.lastIndexOf('/') + 1);
    const realPath = real(folder) + sep + name.slice(folder.length);
    // A file's own name beats one that goes through a link.
    if (!byRealPath.has(realPath) || real(folder) === resolve(real(root), folder))
      byRealPath.set(realPath, name);
  }
  return [...byRealPath.values()];
}
