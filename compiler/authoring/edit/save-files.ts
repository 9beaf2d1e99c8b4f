// The one way in which axf changes a file of the user's.
import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { CapabilityError, systemCauseOf } from '../../../runtime/base/errors';

export interface EditedFile {
  /** Relative to the project root. */
  name: string;
  /** Undefined for a new file. */
  before: string | undefined;
  after: string;
}

/** The exact text, with its BOM and line ends. A file that could not be saved unchanged is refused. */
export function readExactly(projectRoot: string, name: string): string | undefined {
  const path = resolve(projectRoot, name);
  if (!existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  throw new CapabilityError(
    'system_error',
    `${name} was left as it is: it is not UTF-8`,
    'save it as UTF-8',
  );
}

/** Saves all or none: each file is checked first, and after a failure the saved ones are put back. */
export function saveFiles(projectRoot: string, files: EditedFile[]): void {
  const saved: EditedFile[] = [];
  const forEach = (act: (path: string, file: EditedFile) => void): void => {
    for (const file of files) {
      try {
        act(resolve(projectRoot, file.name), file);
      } catch (error) {
        const stuck = saved.filter((one) => !restore(projectRoot, one)).map(({ name }) => name);
        const outcome =
          stuck.length > 0 ? `only ${stuck.join(', ')} changed` : 'no file was changed';
        const reason = systemCauseOf(error);
        throw new CapabilityError(
          'system_error',
          `${file.name} cannot be saved: ${reason}`,
          `${outcome}; put that right and try again`,
        );
      }
    }
  };
  forEach((path, { name, before }) => {
    if (readExactly(projectRoot, name) !== before)
      throw new Error('something else has just changed it');
    if (before === undefined) return;
    for (const needed of [path, dirname(realpathSync(path))]) accessSync(needed, constants.W_OK);
  });
  forEach((path, file) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, file.after);
    saved.push(file);
  });
}

function restore(projectRoot: string, { name, before }: EditedFile): boolean {
  try {
    if (before === undefined) rmSync(resolve(projectRoot, name));
    else writeFileAtomic.sync(resolve(projectRoot, name), before);
    return true;
  } catch {
    return false;
  }
}
