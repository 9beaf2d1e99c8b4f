// Keeps listings from run to run, in memory and in .axf.
import { fingerprint } from '../../base/fingerprint';
import { HASH_LENGTH } from '../../base/hash';
import { readState, statePath, writeState } from '../../catalog/state';
import { type FileSet, type Listing, list } from './listing';

/** A listing is checked against the disk before each use, so a process may keep one for ever. */
const remembered = new Map<string, Listing>();
const MOST_REMEMBERED = 5000;

export interface Look {
  listing: Listing;
  /** The last one before it. */
  previous: Listing | undefined;
}

export class Listings {
  readonly #current = new Map<string, Look>();

  constructor(
    private readonly root: string,
    private readonly maySave: boolean,
  ) {}

  /** Steps that share a set look once, until `forget`. */
  look(set: FileSet): Look {
    const key = JSON.stringify(set);
    return this.#current.getOrInsertComputed(key, () => {
      const file = statePath(this.root, `files-1/${fingerprint(key)}`);
      const previous = remembered.get(key) ?? storedIn(file, key);
      const listing = list(set, previous);
      if (remembered.size >= MOST_REMEMBERED) remembered.clear();
      remembered.set(key, listing);
      if (listing !== previous && this.maySave)
        writeState(this.root, file, JSON.stringify({ ...listing, key }));
      return { listing, previous };
    });
  }

  /** For when a command may have changed files. */
  forget(): void {
    this.#current.clear();
  }
}

function storedIn(file: string, key: string): Listing | undefined {
  const stored = readState<Listing & { key: string }>(file);
  const isWhole =
    stored?.key === key &&
    [stored.names, stored.stats, stored.watched, stored.watchedStats].every(Array.isArray);
  return isWhole && stored.hashes?.length === stored.names.length * HASH_LENGTH
    ? stored
    : undefined;
}
