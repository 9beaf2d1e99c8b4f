// Finds the files of `inputs` or `outputs`. Loaded only when a folder has changed.
import { lstatSync, readdirSync, realpathSync } from 'node:fs';
import { compareText } from '../../base/text';
import { STATE_FOLDER } from '../../catalog/layout';
import { type Folders, globThroughLinks } from '../../catalog/sources/glob';

const MOST_FILES = 500_000;

export interface Matches {
  names: string[];
  /** Why these cannot show that nothing has changed. */
  problem?: string;
}

/** `onLook` is told of each path whose presence or listing the result depends on, before it is read. */
export function matchFiles(
  folder: string,
  globs: string[],
  onLook: (path: string) => void,
): Matches {
  let problem: string | undefined;
  const looked = (path: string): string => {
    onLook(path);
    return path;
  };
  const folders: Folders = {
    realPath: (path) => realpathSync.native(looked(path)),
    status: (path) => lstatSync(looked(path)),
    list(path) {
      const entries = readdirSync(looked(path), { withFileTypes: true });
      // A glob passes over such a name without a word.
      const odd = entries.find(({ name }) => /[\n\r\u2028\u2029\uFFFD\\]/.test(name));
      if (odd) problem ??= `a glob cannot match the name ${JSON.stringify(odd.name)}`;
      return entries;
    },
  };
  const found = new Set<string>();
  for (const [index, glob] of globs.entries()) {
    if (glob.startsWith('!')) continue;
    const ignore = [
      ...globs
        .slice(index)
        .filter((one) => one.startsWith('!'))
        .map((one) => one.slice(1)),
      ...[STATE_FOLDER, '.git']
        .filter((name) => !glob.split('/').includes(name))
        .map((name) => `**/${name}/**`),
    ];
    const match = (pattern: string): string[] =>
      globThroughLinks(folder, [pattern], { ignore, dot: true }, folders).names;
    const direct = match(glob);
    // The name of a folder stands for all that is in it.
    const names =
      direct.length > 0 || glob.includes('*') ? direct : match(`${glob.replace(/\/$/, '')}/**`);
    if (names.length === 0) problem ??= `\`${glob}\` matches nothing`;
    for (const name of names) found.add(name);
  }
  if (found.size > MOST_FILES)
    return { names: [], problem: 'its globs match more than 500,000 files' };
  return { names: [...found].sort(compareText), problem };
}
