// The one way in which axf changes a file of the user's.
import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { readText } from '../../../runtime/base/disk';
import { CapabilityError, systemCauseOf } from '../../../runtime/base/errors';
import { clearAbandonedSaves, placeNew, Staging } from './staging';

export interface EditedFile {
  /** Relative to the project root. */
  name: string;
  /** The text that `after` was worked out from. Undefined for a new file. */
  before: string | undefined;
  after: string;
}

interface StagedFile extends EditedFile {
  path: string;
  /** Where `path` leads, if it is a link. */
  target: string;
  staged: string;
}

/** The exact text, with its BOM and line ends. A file that could not be saved unchanged is refused. */
export function readExactly(projectRoot: string, name: string): string | undefined {
  const path = resolve(projectRoot, name);
  return existsSync(path) ? exactText(name, readFileSync(path)) : undefined;
}

export function exactText(name: string, bytes: Uint8Array): string {
  if (isUtf8(bytes) && !bytes.includes(0)) return Buffer.from(bytes).toString();
  throw new CapabilityError(
    'system_error',
    `${name} was left as it is: it is not UTF-8`,
    'save it as UTF-8',
  );
}

/** The path that a save writes to, so that a link stays a link. Throws if it may not be written. */
export function writablePath(path: string): string {
  if (!existsSync(path)) {
    if (lstatSync(path, { throwIfNoEntry: false })) throw new Error('it is a link to nothing');
    return path;
  }
  const real = realpathSync(path);
  for (const needed of [real, dirname(real)]) accessSync(needed, constants.W_OK);
  return real;
}

/**
 * Saves all or none, and never over a text other than `before`. The slow writing is done first,
 * which leaves another program only the instant between a file's last check and its rename.
 */
export function saveFiles(projectRoot: string, files: EditedFile[]): void {
  clearAbandonedSaves(projectRoot);
  if (files.length === 0) return;
  const staging = new Staging(projectRoot);
  const saved: StagedFile[] = [];
  const forEach = <File extends EditedFile, Value>(
    some: File[],
    step: (file: File) => Value,
  ): Value[] =>
    some.map((file) => {
      try {
        return step(file);
      } catch (error) {
        const stuck = saved.filter((one) => !restore(one, staging)).map(({ name }) => name);
        const outcome =
          stuck.length > 0 ? `only ${stuck.join(', ')} changed` : 'no file was changed';
        throw new CapabilityError(
          'system_error',
          `${file.name} cannot be saved: ${systemCauseOf(error)}`,
          `${outcome}; put that right and try again`,
        );
      }
    });
  try {
    const ready = forEach(files, (file): StagedFile => {
      const path = resolve(projectRoot, file.name);
      const target = writablePath(path);
      return { ...file, path, target, staged: staging.stage(target, file.after) };
    });
    forEach(ready, (file) => expectText(file, file.before));
    forEach(ready, (file) => {
      expectText(file, file.before);
      if (file.before === undefined) placeNew(file.staged, file.target);
      else renameSync(file.staged, file.target);
      saved.push(file);
    });
  } finally {
    staging.discard();
  }
}

function expectText({ path }: StagedFile, text: string | undefined): void {
  if (readText(path) !== text || (text === undefined && existsSync(path)))
    throw new Error('something else has just changed it');
}

function restore(file: StagedFile, staging: Staging): boolean {
  try {
    const staged = file.before === undefined ? undefined : staging.stage(file.target, file.before);
    expectText(file, file.after);
    if (staged === undefined) rmSync(file.target);
    else renameSync(staged, file.target);
    return true;
  } catch {
    return false;
  }
}
