// Finds the files of `inputs` or `outputs`. Loaded only when a folder has changed.
import {
  type Dirent,
  lstatSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  type Stats,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { compareText } from '../../base/text';
import { STATE_FOLDER } from '../../catalog/layout';
import { type Folders, globThroughLinks } from '../../catalog/sources/glob';

const MOST_FILES = 500_000;

export interface Matches {
  names: string[];
  /** What the files' content does not show: the empty folders, and where each link leads. */
  shape?: string;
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
  const shapes = new Map<string, string>();
  const noteLink = (path: string, entry: Dirent | Stats): void => {
    if (entry.isSymbolicLink()) shapes.set(path, readlinkSync(path));
  };
  const look = <Value>(path: string, read: () => Value): Value => {
    onLook(path);
    try {
      return read();
    } catch (error) {
      // Nothing lies below a file, and this is the one error that a glob passes over.
      const { code } = error as NodeJS.ErrnoException;
      throw Object.assign(error as Error, { code: code === 'ENOTDIR' ? 'ENOENT' : code });
    }
  };
  const folders: Folders = {
    realPath: (path) => look(path, () => realpathSync.native(path)),
    status(path) {
      const stats = look(path, () => lstatSync(path));
      noteLink(path, stats);
      return stats;
    },
    list(path) {
      const entries = look(path, () => readdirSync(path, { withFileTypes: true }));
      // A glob passes over such a name without a word.
      const odd = entries.find(({ name }) => /[\n\r\u2028\u2029\uFFFD\\]/.test(name));
      if (odd) problem ??= `a glob cannot match the name ${JSON.stringify(odd.name)}`;
      if (entries.length === 0 && !shapes.has(path)) shapes.set(path, '');
      for (const entry of entries)
        if (entry.isSymbolicLink()) noteLink(join(path, entry.name), entry);
      return entries;
    },
  };
  const found = new Set<string>();
  for (const [index, glob] of globs.entries()) {
    if (glob.startsWith('!')) continue;
    const options = {
      ignore: ignoredFor(glob, globs.slice(index)),
      dot: true,
      onlyFiles: false,
      markDirectories: true,
    };
    const { names } = globThroughLinks(folder, patternsOf(glob), options, folders);
    if (!names.some(isFileName)) problem ??= `\`${glob}\` matches nothing`;
    for (const name of names) found.add(name);
  }
  if (found.size > MOST_FILES)
    return { names: [], problem: 'its globs match more than 500,000 files' };
  const all = [...found].sort(compareText);
  const shaped = shapes.size === 0 ? [] : all.filter((name) => shapes.has(resolve(folder, name)));
  return {
    names: all.filter(isFileName),
    shape: shaped.map((name) => `${name}\0${shapes.get(resolve(folder, name))}`).join('\0'),
    problem,
  };
}

function isFileName(name: string): boolean {
  return !name.endsWith('/');
}

/** A folder stands for all that is in it. Plain brackets, as in `app/(shop)`, are part of a name. */
function patternsOf(glob: string): string[] {
  const pattern = glob.replace(/\/$/, '').replace(/(?<![\\?*+@!])\(([^()|]*)\)/g, '\\($1\\)');
  return /(^|\/)\*\*$/.test(pattern) ? [pattern] : [pattern, `${pattern}/**`];
}

function ignoredFor(glob: string, later: string[]): string[] {
  return [
    ...later.flatMap((one) => (one.startsWith('!') ? patternsOf(one.slice(1)) : [])),
    ...[STATE_FOLDER, '.git']
      .filter((name) => !glob.split('/').includes(name))
      .map((name) => `**/${name}/**`),
  ];
}
