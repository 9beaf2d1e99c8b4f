import { accessSync, constants, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { CapabilityError, messageOf } from '../../runtime/errors';
import type { FileTree } from '../load/file-tree';

export interface EditedFile {
  /** Relative to the project root. */
  name: string;
  before: string;
  after: string;
}

/** A tree as it will be once the edits are saved. */
export function withEdits(tree: FileTree, files: EditedFile[]): FileTree {
  const edited = new Map(files.map(({ name, after }) => [name, Buffer.from(after)]));
  return { ...tree, read: (name) => edited.get(name) ?? tree.read(name) };
}

/** Saves all or none: each file is checked first, and after a failure the saved ones are put back. */
export function saveFiles(projectRoot: string, files: EditedFile[]): void {
  const saved: EditedFile[] = [];
  const forEach = (act: (path: string, file: EditedFile) => void): void => {
    for (const file of files) {
      try {
        act(join(projectRoot, file.name), file);
      } catch (error) {
        const stuck = saved.filter((one) => !restore(projectRoot, one)).map(({ name }) => name);
        const outcome =
          stuck.length > 0 ? `only ${stuck.join(', ')} changed` : 'no file was changed';
        const reason = messageOf(error).split(',')[0];
        throw new CapabilityError(
          'system_error',
          `${file.name} cannot be saved: ${reason}`,
          `${outcome}; put that right and try again`,
        );
      }
    }
  };
  forEach((path, { before }) => {
    for (const needed of [path, dirname(realpathSync(path))]) accessSync(needed, constants.W_OK);
    if (readFileSync(path, 'utf8') !== before)
      throw new Error('something else has just changed it');
  });
  forEach((path, file) => {
    writeFileAtomic.sync(path, file.after);
    saved.push(file);
  });
}

function restore(projectRoot: string, { name, before }: EditedFile): boolean {
  try {
    writeFileAtomic.sync(join(projectRoot, name), before);
    return true;
  } catch {
    return false;
  }
}
