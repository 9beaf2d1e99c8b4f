import { camelCase, compareText } from '../../runtime/base/text';
import { prefixesOf, scopeOf, shortPathOf } from '../../runtime/catalog/capability';
import { startsWithScope } from './call-syntax/find-by-path';

/** Such a path could be read as a full ID, which a later file might declare. */
export function isReservedPath(path: string): boolean {
  return startsWithScope(`${path}.`);
}

/** For each ID whose short path is contested, the IDs of other scopes that contest it, in order. */
export function rivalsAmong(ids: readonly string[]): Map<string, string[]> {
  const rivals = new Map<string, Set<string>>();
  // Within one scope such a clash is an error about the IDs themselves.
  if (new Set(ids.map(scopeOf)).size < 2) return new Map();
  const byPath = Map.groupBy(
    ids.filter((id) => !isReservedPath(shortPathOf(id))),
    (id) => camelCase(shortPathOf(id)),
  );
  const oppose = (id: string, other: string): void => {
    rivals.set(id, (rivals.get(id) ?? new Set<string>()).add(other));
  };
  for (const [path, holders] of byPath) {
    const contenders = [path, ...prefixesOf(path)].flatMap((prefix) => byPath.get(prefix) ?? []);
    for (const id of holders) {
      for (const other of contenders.filter((contender) => scopeOf(contender) !== scopeOf(id))) {
        oppose(id, other);
        oppose(other, id);
      }
    }
  }
  return new Map([...rivals].map(([id, others]) => [id, [...others].sort(compareText)]));
}

/** JavaScript calls `then` to await an object, and the others to print or compare one. */
export function isCalledImplicitly(id: string): boolean {
  const name = camelCase(id.slice(id.lastIndexOf('.') + 1));
  return (
    name === 'then' || name === 'toJSON' || (name !== 'constructor' && name in Object.prototype)
  );
}
