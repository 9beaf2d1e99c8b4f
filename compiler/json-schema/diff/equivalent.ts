import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import { mapSubschemas, referenced, type Schema, subschemas } from '../walk';
import type { Comparison } from './change';
import { rulesOf } from './node';

/** The same rules, whatever the annotations, the order of keys and the names of definitions. */
export function isEquivalent(
  before: Schema | undefined,
  after: Schema | undefined,
  [beforeRoot, afterRoot]: Comparison['roots'],
): boolean {
  const seen = new Map<JsonObject, Set<JsonObject>>();
  // The iterator reaches the pairs that are added on the way.
  const pairs: [Schema | undefined, Schema | undefined][] = [[before, after]];
  for (const [a, b] of pairs) {
    if (!isObject(a) || !isObject(b)) {
      if (a !== b) return false;
      continue;
    }
    const partners = seen.get(a) ?? new Set();
    if (partners.has(b)) continue;
    seen.set(a, partners.add(b));
    if (!isDeepStrictEqual(outline(a), outline(b))) return false;
    pairs.push([referenced(a, beforeRoot), referenced(b, afterRoot)]);
    const others = new Map(
      subschemas(rulesOf(b)).map(({ child, path }) => [path.join('/'), child]),
    );
    for (const { child, path } of subschemas(rulesOf(a)))
      pairs.push([child, others.get(path.join('/'))]);
  }
  return true;
}

function outline(schema: JsonObject): JsonObject {
  return { ...mapSubschemas(rulesOf(schema), () => ({})), $ref: '$ref' in schema };
}
