import { ambiguousPath } from '../../../runtime/base/errors';
import { type Capability, SCOPES } from '../../../runtime/catalog/capability';

const MAX_PATH_LENGTH = 200;

export interface Found<Item> {
  entry: Item;
  /** The words after the path. */
  rest: string[];
  /** Those of them that could have been more of a path. */
  morePath: string[];
}

/** Whether a dotted name is written as a full ID, and not as a short path. */
export function startsWithScope(name: string): boolean {
  return SCOPES.some((scope) => name.startsWith(`${scope}.`));
}

/**
 * Finds the capability that the leading words name, by short path or full ID. It asks `byId` for
 * a few IDs and needs no index, so its cost does not grow with the catalog.
 */
export function findByPath<Item extends { capability: Capability }>(
  words: readonly string[],
  byId: (id: string) => Item | undefined,
  onAmbiguous?: () => void,
): Found<Item> | undefined {
  let path = '';
  let contested: { path: string; entry: Item } | undefined;
  const pathWords = leadingPathWords(words);
  for (const [index, word] of pathWords.entries()) {
    path = path === '' ? word : `${path}.${word}`;
    const isFullId = startsWithScope(path);
    for (const id of isFullId ? [path] : SCOPES.map((scope) => `${scope}.${path}`)) {
      const entry = byId(id);
      if (entry && (isFullId || entry.capability.path === path))
        return { entry, rest: words.slice(index + 1), morePath: pathWords.slice(index + 1) };
      if (entry?.capability.rivals) contested = { path, entry };
    }
  }
  if (!contested) return undefined;
  onAmbiguous?.();
  const { id, rivals = [] } = contested.entry.capability;
  throw ambiguousPath(contested.path.replaceAll('.', ' '), [id, ...rivals].sort());
}

/**
 * The leading words, as far as they could be a path. They are joined and matched once, since V8
 * compiles a pattern again on its second use, which would slow every start.
 */
function leadingPathWords(words: readonly string[]): string[] {
  const line = `${words.join('\0')}\0`.slice(0, MAX_PATH_LENGTH + 1);
  const leading = /^((?!-)[a-z\d-]+(\.[a-z\d-]+)*\0)*/.exec(line)?.[0] ?? '';
  return leading.split('\0').slice(0, -1);
}
