// The content of a set of files, at the cost of one `stat` for each file and folder that is as it was.
import { readdirSync, type Stats } from 'node:fs';
import { isAbsolute } from 'node:path';
import { statsOf } from '../../base/disk';
import { systemCauseOf } from '../../base/errors';
import { HASH_LENGTH, hashFile, hashText } from '../../base/hash';
import type { Matches } from './match-files';

/** The files that match `globs` in `folder`; or without a folder, those whole paths, which may be missing. */
export interface FileSet {
  folder?: string;
  globs: string[];
}

export interface Listing extends Matches {
  /** When it was begun. */
  time: number;
  /** For each name, its ctime, and a number that changes with its inode, size or mtime. */
  stats: number[];
  hashes: string;
  /** The paths on which the list of names depends. */
  watched: string[];
  watchedStats: number[];
  /** Of the names and their content. */
  digest: string;
}

const MISSING = '-'.repeat(HASH_LENGTH);

/** Gives `previous` itself when the disk shows no change since. */
export function list(set: FileSet, previous: Listing | undefined): Listing {
  const time = Date.now();
  const { folder } = set;
  const pathOf = (name: string): string =>
    folder === undefined || isAbsolute(name) ? name : `${folder}/${name}`;
  const hasSameNames = previous?.watched.every((path, index) =>
    isAsBefore(statsOf(path), previous.watchedStats, index, previous.time),
  );
  if (
    previous &&
    hasSameNames &&
    previous.names.every((name, index) =>
      isAsBefore(statsOf(pathOf(name)), previous.stats, index, previous.time),
    )
  )
    return previous;

  const listing: Listing = {
    time,
    names: [],
    stats: [],
    hashes: '',
    watched: [],
    watchedStats: [],
    digest: '',
  };
  try {
    Object.assign(listing, previous && hasSameNames ? namesOf(previous) : findNames(set));
    const places = new Map(previous?.names.map((name, index) => [name, index]));
    for (const name of listing.names) {
      const stats = statsOf(pathOf(name));
      const index = places.get(name);
      listing.stats.push(...numbersOf(stats));
      listing.hashes +=
        previous && index !== undefined && isAsBefore(stats, previous.stats, index, previous.time)
          ? hashAt(previous, index)
          : stats?.isFile()
            ? hashFile(pathOf(name), (stats.mode & 0o100) !== 0)
            : MISSING;
    }
  } catch (error) {
    // With a `time` of 0, no later look takes anything in it as unchanged.
    return {
      ...listing,
      time: 0,
      names: [],
      watched: ['.'],
      watchedStats: [],
      problem: `a file cannot be read (${systemCauseOf(error)})`,
    };
  }
  return {
    ...listing,
    digest: hashText(`${listing.names.join('\0')}\0${listing.hashes}${listing.shape ?? ''}`),
  };
}

function namesOf({ names, shape, watched, watchedStats, problem }: Listing): Partial<Listing> {
  return { names, shape, watched, watchedStats, problem };
}

function findNames({ folder, globs }: FileSet): Partial<Listing> {
  if (folder === undefined) return { names: globs };
  const { matchFiles } = require('./match-files') as typeof import('./match-files');
  const watched = new Map<string, number[]>();
  const matches = matchFiles(folder, globs, (path) => {
    if (!watched.has(path)) watched.set(path, numbersOf(statsOf(path)));
  });
  return { ...matches, watched: [...watched.keys()], watchedStats: [...watched.values()].flat() };
}

function numbersOf(stats: Stats | undefined): [number, number] {
  return stats ? [stats.ctimeMs, (stats.ino % 2 ** 32) + stats.size + stats.mtimeMs] : [0, 0];
}

/**
 * No program can set a ctime, so it shows an edit that keeps size and mtime. But it moves in steps,
 * of two seconds where it has no fraction. A file that was read within a step of it may have changed unseen.
 */
function isAsBefore(
  stats: Stats | undefined,
  earlier: number[],
  index: number,
  readAt: number,
): boolean {
  const [ctime, rest] = numbersOf(stats);
  return (
    ctime === earlier[index * 2] &&
    rest === earlier[index * 2 + 1] &&
    ctime + (ctime % 1000 === 0 ? 2100 : 50) < readAt
  );
}

function hashAt({ hashes }: Listing, index: number): string {
  return hashes.slice(index * HASH_LENGTH, (index + 1) * HASH_LENGTH);
}

/** The names that were added, removed or changed; with `orTouched`, also those that were only written again. */
export function namesChanged(before: Listing, after: Listing, orTouched = false): string[] {
  const marks = (listing: Listing): Map<string, string> =>
    new Map(
      listing.names.map((name, index) => [
        name,
        hashAt(listing, index) + (orTouched ? listing.stats[index * 2] : ''),
      ]),
    );
  const [from, to] = [marks(before), marks(after)];
  return [...new Set([...before.names, ...after.names])].filter(
    (name) => from.get(name) !== to.get(name),
  );
}

/** The folders that have changed since a listing, with nothing new in them to show for it. A file may have come and gone. */
export function foldersStirred({ watched, watchedStats, time }: Listing): string[] {
  // The clock that times files lags a little.
  const isNew = (path: string): boolean => (statsOf(path)?.ctimeMs ?? 0) >= time - 10;
  return watched.filter((path, index) => {
    const stats = statsOf(path);
    if (!stats?.isDirectory() || stats.ctimeMs === watchedStats[index * 2]) return false;
    try {
      return !readdirSync(path).some((name) => isNew(`${path}/${name}`));
    } catch {
      return true;
    }
  });
}
