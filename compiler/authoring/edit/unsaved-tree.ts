import { type FileTree, MAX_SOURCE_BYTES } from '../../../runtime/catalog/sources/file-tree';

/** A tree as it will be once `texts` are saved. `added` names the new sources among them. */
export function withUnsaved(
  tree: FileTree,
  texts: ReadonlyMap<string, string>,
  added: Iterable<string> = [],
): FileTree {
  const names = [...added];
  return {
    ...tree,
    find: (folder, patterns, ignore) => [
      ...tree.find(folder, patterns, ignore),
      ...(folder === '.' ? names : []),
    ],
    read(name) {
      const text = texts.get(name);
      if (text === undefined) return tree.read(name);
      const bytes = Buffer.from(text);
      return bytes.length > MAX_SOURCE_BYTES ? 'too-large' : bytes;
    },
  };
}
