import { readFileSync, type Stats } from 'node:fs';
import stripJsonComments from 'strip-json-comments';
import type { JsonObject } from '../../base/api';
import { projectFile, readText, statsOf } from '../../base/disk';
import { type CapabilityError, refusal, systemCauseOf } from '../../base/errors';
import { plainText } from '../../base/fingerprint';
import { isObject } from '../../base/json-value';
import { WORKSPACE_FILE, type WorkspaceSettings } from '../layout';
import type { SourceName } from './discover';
import { MAX_SOURCE_BYTES } from './file-tree';

/** File times move in steps of up to two seconds, so an edit within one step may not show in them. */
const TIME_STEP_MS = 2000;

/** What `stat` said of a path. Equal stamps mean equal content only once a stamp has settled. */
interface Stamp {
  text: string;
  isSettled: boolean;
}

export function staleSource(file: string, change: string): CapabilityError {
  return refusal('stale_catalog', `${file} ${change} since the last \`axf build\``, {
    kind: 'stale',
    file,
  });
}

/** A project's source files as they are on disk. A file is parsed again only when it has changed. */
export class SourceFiles {
  readonly #files = new Map<string, { stamp: Stamp; text: string; value: JsonObject }>();
  /** What has been looked at since the last `lookAgain`. */
  readonly #current = new Map<string, JsonObject | undefined>();
  readonly #texts = new Map<string, string>();
  #listing:
    | { settings: WorkspaceSettings; names: SourceName[]; stamps: Map<string, Stamp> }
    | undefined;
  #isListingCurrent = false;

  constructor(readonly projectRoot: string) {}

  /** A process that lives on calls this before each check, which asks the disk once for each file. */
  lookAgain(): void {
    this.#current.clear();
    this.#texts.clear();
    this.#isListingCurrent = false;
  }

  /** Undefined when there is no such file. One that could not be built from is refused as stale. */
  value(name: string): JsonObject | undefined {
    return this.#current.getOrInsertComputed(name, () => this.#read(name));
  }

  /** Another runner's file; empty when there is none. */
  text(name: string): string {
    return this.#texts.getOrInsertComputed(name, () =>
      plainText(readText(projectFile(this.projectRoot, name)) ?? ''),
    );
  }

  /** The settings of axf.workspace.json, with the shape that a build demands. */
  settings(): WorkspaceSettings {
    const settings = this.value(WORKSPACE_FILE) ?? NO_SETTINGS;
    const { outDir = '', include, packs, prefer, secretEnv } = settings;
    const isTextList = (list: unknown = []): boolean =>
      Array.isArray(list) && list.every((item) => typeof item === 'string');
    if (typeof outDir === 'string' && [include, packs, prefer, secretEnv].every(isTextList))
      return settings;
    throw staleSource(WORKSPACE_FILE, 'has changed');
  }

  /** Every source file but axf.workspace.json. The folders are searched again only when one has changed. */
  names(): SourceName[] {
    const settings = this.settings();
    const listing = this.#listing;
    const isSame = ([path, stamp]: [string, Stamp]): boolean =>
      stamp.isSettled && stamp.text === stampOf(path).text;
    if (
      listing?.settings === settings &&
      (this.#isListingCurrent || [...listing.stamps].every(isSame))
    ) {
      this.#isListingCurrent = true;
      return listing.names;
    }
    // Loaded on use: most calls have no need of fast-glob.
    const { discoverOnDisk } = require('./disk-tree') as typeof import('./disk-tree');
    const stamps = new Map<string, Stamp>();
    const names = discoverOnDisk(this.projectRoot, settings, (path) =>
      stamps.set(path, stampOf(path)),
    );
    this.#listing = { settings, names, stamps };
    this.#isListingCurrent = true;
    return names;
  }

  #read(name: string): JsonObject | undefined {
    const path = projectFile(this.projectRoot, name);
    const stats = statsOf(path);
    if (!stats) return undefined;
    const stamp = stampFrom(stats);
    const known = this.#files.get(name);
    const isStampSame = known?.stamp.text === stamp.text;
    if (isStampSame && known.stamp.isSettled) return known.value;
    if (!stats.isFile() || stats.size > MAX_SOURCE_BYTES) throw staleSource(name, 'has changed');
    let text: string;
    try {
      text = readFileSync(path, 'utf8');
    } catch (error) {
      // As when the process is out of descriptors: the stamp is then all there is to go by.
      if (isStampSame) return known.value;
      throw staleSource(name, `has become unreadable (${systemCauseOf(error)})`);
    }
    const value = known?.text === text ? known.value : parseObject(text);
    if (!value) throw staleSource(name, 'has stopped being valid JSON');
    this.#files.set(name, { stamp, text, value });
    return value;
  }
}

const NO_SETTINGS: JsonObject = {};

function stampOf(path: string): Stamp {
  const stats = statsOf(path);
  return stats ? stampFrom(stats) : { text: 'missing', isSettled: true };
}

function stampFrom({ ino, size, mtimeMs, ctimeMs }: Stats): Stamp {
  return {
    text: `${ino} ${size} ${mtimeMs} ${ctimeMs}`,
    isSettled: Date.now() - ctimeMs > TIME_STEP_MS,
  };
}

/** The object that a source holds; undefined where the build would report an error in its syntax. */
function parseObject(text: string): JsonObject | undefined {
  // Removing comments takes several times as long as parsing, and most files have none.
  return parsePlain(text) ?? parsePlain(withoutComments(text));
}

function withoutComments(text: string): string {
  // The library visits every character, and half of a typical file is indentation.
  const unindented = plainText(text).replace(/\n[ \t]+/g, '\n');
  return stripJsonComments(unindented, { trailingCommas: true });
}

function parsePlain(json: string): JsonObject | undefined {
  try {
    const value = JSON.parse(json);
    // JSON.parse keeps the last of two equal keys, and so would hide an edit that adds one above.
    return isObject(value) && countColons(json) <= countColons(JSON.stringify(value))
      ? value
      : undefined;
  } catch {
    return undefined;
  }
}

function countColons(text: string): number {
  let count = 0;
  for (let at = text.indexOf(':'); at !== -1; at = text.indexOf(':', at + 1)) count++;
  return count;
}
