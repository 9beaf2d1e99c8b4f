import type { JsonObject } from '../../runtime/api';
import { isObject } from '../../runtime/json-value';
import { IN_PLACE, referenced, subschemas } from './walk';

/** Below this depth, as in a recursive schema, the whole value counts as secret. */
const DEEPEST_PATH = 4;

/** The paths of the `writeOnly` values that a normalised schema describes. */
export function secretPaths(root: JsonObject): string[][] {
  if (!JSON.stringify(root).includes('"writeOnly":true')) return [];
  const found = new Map<string, string[]>();
  const visited = new Map<JsonObject, Set<string>>();
  const visit = (schema: JsonObject, path: string[]): void => {
    const key = JSON.stringify(path);
    const paths = visited.get(schema) ?? new Set();
    if (paths.has(key)) return;
    visited.set(schema, paths.add(key));
    if (schema.writeOnly === true) {
      found.set(key, path);
      return;
    }
    const target = referenced(schema, root);
    if (isObject(target)) visit(target, path);
    for (const {
      child,
      path: [keyword, name],
    } of subschemas(schema)) {
      if (keyword === '$defs') continue;
      const stays = IN_PLACE.includes(keyword as string) || path.length >= DEEPEST_PATH;
      visit(child, stays ? path : [...path, keyword === 'properties' ? `${name}` : '*']);
    }
  };
  visit(root, []);
  return [...found.values()];
}

export function holdsSecret(secrets: readonly string[][] | undefined, name: string): boolean {
  return secrets?.some(([first = '*']) => first === name || first === '*') ?? false;
}
