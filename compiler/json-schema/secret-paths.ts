import type { JsonObject } from '../../runtime/base/api';
import { isObject } from '../../runtime/base/json-value';
import { IN_PLACE, referenced, subschemas } from './walk';

/** Below this depth, as in a recursive schema, the whole value counts as marked. */
const DEEPEST_PATH = 4;

export function secretPaths(root: JsonObject): string[][] {
  return markedPaths(root, 'writeOnly', true);
}

/** The paths of the values for which a normalised schema sets the keyword `mark` to `value`. */
function markedPaths(root: JsonObject, mark: string, value: string | boolean): string[][] {
  if (!JSON.stringify(root).includes(`"${mark}":${JSON.stringify(value)}`)) return [];
  const found = new Map<string, string[]>();
  const visited = new Map<JsonObject, Set<string>>();
  const visit = (schema: JsonObject, path: string[]): void => {
    const key = JSON.stringify(path);
    const paths = visited.get(schema) ?? new Set();
    if (paths.has(key)) return;
    visited.set(schema, paths.add(key));
    if (schema[mark] === value) {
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

/** Where a schema has the format `workspace-path`. */
export function confinedPaths(schema: JsonObject): string[][] {
  return markedPaths(schema, 'format', 'workspace-path');
}
