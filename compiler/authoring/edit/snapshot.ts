import { diskTree } from '../../../runtime/catalog/sources/disk-tree';
import type { FileTree } from '../../../runtime/catalog/sources/file-tree';
import { exactText } from './save-files';

/**
 * A project's files, each read once. An edit is planned from these texts and saved only over them,
 * so what someone else saves in the meantime is noticed.
 */
export interface Snapshot extends FileTree {
  /** The exact text. Undefined for a file that was absent, or was never asked for. */
  textOf(name: string): string | undefined;
}

export function snapshotOf(projectRoot: string): Snapshot {
  const disk = diskTree(projectRoot);
  const contents = new Map<string, ReturnType<FileTree['read']>>();
  return {
    ...disk,
    read: (name) => contents.getOrInsertComputed(name, () => disk.read(name)),
    textOf(name) {
      const bytes = contents.get(name);
      return bytes instanceof Uint8Array ? exactText(name, bytes) : undefined;
    },
  };
}
