export const MAX_SOURCE_BYTES = 1024 * 1024;

/** Where sources come from: the disk, a git commit, or edits that are not saved yet. */
export interface FileTree {
  /** The names of the files that match `patterns` in `folder`, whatever their letter case. */
  find(folder: string, patterns: string[], ignore: string[]): string[];
  /** Undefined when there is no such file. A file over `MAX_SOURCE_BYTES` is not read. */
  read(name: string): Uint8Array | 'too-large' | undefined;
  isFile(name: string): boolean;
  isFolder(name: string): boolean;
}
