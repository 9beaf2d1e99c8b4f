import { ambiguousPath } from '../../../runtime/base/errors';
import { type Capability, SCOPES } from '../../../runtime/catalog/capability';

const PATH_WORD = /^[a-z\d-]+(\.[a-z\d-]+)*$/;
const MAX_PATH_LENGTH = 200;

export interface Found<Item> {
  entry: Item;
  /** The words after the path. */
  rest: string[];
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
  for (const [index, word] of words.entries()) {
    path = path === '' ? word : `${path}.${word}`;
    if (word.startsWith('-') || !PATH_WORD.test(word) || path.length > MAX_PATH_LENGTH) break;
    const isFullId = SCOPES.some((scope) => path.startsWith(`${scope}.`));
    for (const id of isFullId ? [path] : SCOPES.map((scope) => `${scope}.${path}`)) {
      const entry = byId(id);
      if (entry && (isFullId || entry.capability.path === path))
        return { entry, rest: words.slice(index + 1) };
      if (entry?.capability.rivals) contested = { path, entry };
    }
  }
  if (!contested) return undefined;
  onAmbiguous?.();
  const { id, rivals = [] } = contested.entry.capability;
  throw ambiguousPath(contested.path.replaceAll('.', ' '), [id, ...rivals].sort());
}

/** The leading words as one dotted path, as far as they could be one. */
export function longestPathIn(words: readonly string[]): string {
  let path = '';
  for (const word of words) {
    if (
      word.startsWith('-') ||
      !PATH_WORD.test(word) ||
      path.length + word.length > MAX_PATH_LENGTH
    )
      break;
    path = path === '' ? word : `${path}.${word}`;
  }
  return path;
}
