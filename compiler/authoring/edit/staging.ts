// A file's new text is written beside it under a temporary name, and then takes its place.
import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  chownSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { readText } from '../../../runtime/base/disk';
import { abandonedIn, removeAbandoned } from '../../build/output/abandoned-files';

const STAGED_TEXT = /^\.axf-staged-(\d+)-[\da-f]{16}\.tmp$/;
/** In the project root. It lists the folders with staged texts, so that any later run finds them. */
const FOLDER_LIST = /^\.axf-staged-(\d+)-[\da-f]{16}\.folders$/;

/** The temporary files of one save. */
export class Staging {
  readonly #projectRoot: string;
  readonly #list: string;
  readonly #folders = new Set<string>();
  readonly #texts: string[] = [];

  constructor(projectRoot: string) {
    this.#projectRoot = projectRoot;
    this.#list = temporaryPath(projectRoot, 'folders');
  }

  /** Returns the path of the staged text, which has the mode and owner of `target`. */
  stage(target: string, text: string): string {
    const old = statSync(target, { throwIfNoEntry: false });
    const folder = dirname(target);
    if (!this.#folders.has(folder)) this.#enter(folder);
    const staged = temporaryPath(folder, 'tmp');
    this.#texts.push(staged);
    writeFileSync(staged, text, { flag: 'wx', mode: old?.mode, flush: true });
    if (old) {
      ifAllowed(() => chownSync(staged, old.uid, old.gid));
      ifAllowed(() => chmodSync(staged, old.mode));
    }
    return staged;
  }

  /** The list goes last, so that it is there for as long as a text is. */
  discard(): void {
    for (const path of [...this.#texts, this.#list]) ifAllowed(() => rmSync(path));
  }

  #enter(folder: string): void {
    this.#folders.add(folder);
    mkdirSync(folder, { recursive: true });
    // A killed save may have left a text here that no list names.
    ifAllowed(() => removeAbandoned(folder, STAGED_TEXT));
    ifAllowed(() => appendFileSync(this.#list, `${relative(this.#projectRoot, folder)}\0`));
  }
}

function temporaryPath(folder: string, extension: 'tmp' | 'folders'): string {
  return join(folder, `.axf-staged-${process.pid}-${randomBytes(8).toString('hex')}.${extension}`);
}

/** Puts a staged text where no file is. A link, unlike a rename, fails if one has just appeared. */
export function placeNew(staged: string, target: string): void {
  try {
    linkSync(staged, target);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') throw error;
    // Some file systems have no hard links.
    renameSync(staged, target);
  }
}

/** Removes what a killed save left behind, in whichever folders it was writing to. */
export function clearAbandonedSaves(projectRoot: string): void {
  for (const list of abandonedIn(projectRoot, FOLDER_LIST)) {
    ifAllowed(() => {
      for (const folder of (readText(list) ?? '').split('\0'))
        removeAbandoned(resolve(projectRoot, folder), STAGED_TEXT);
      rmSync(list);
    });
  }
}

/** For a step that a save can do without, and that this user or file system may not permit. */
function ifAllowed(step: () => void): void {
  try {
    step();
  } catch {
    // The save goes on.
  }
}
