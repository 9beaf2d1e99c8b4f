// What can be said of one schema object.

import { isDeepStrictEqual } from 'node:util';
import type { Json, JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import type { JsonType } from '../../../runtime/catalog/capability';
import { typeOfValue } from '../shape';
import { ANNOTATIONS, omit, referenced, type Schema } from '../walk';

/** Here `number` is one that is not whole, so no value has two types. */
const ALL_TYPES: JsonType[] = ['string', 'integer', 'number', 'boolean', 'array', 'object', 'null'];

/** Keywords whose meaning depends on the others of their group. */
const LINKED = [
  ['properties', 'patternProperties', 'additionalProperties'],
  ['prefixItems', 'items'],
  ['if', 'then', 'else'],
  ['contains', 'minContains', 'maxContains'],
];

export function rulesOf(schema: JsonObject): JsonObject {
  return omit(schema, [...ANNOTATIONS, '$defs']);
}

/** The rules of a schema, with those of its reference and its `allOf` merged in where they can be. */
export function flatten(schema: Schema | undefined, root: JsonObject): JsonObject | false {
  if (!isObject(schema)) return schema === false ? false : {};
  let flat = omit(rulesOf(schema), ['$ref', 'allOf']);
  const apart: Schema[] = [];
  const parts = [referenced(schema, root) ?? [], (schema.allOf ?? []) as Schema[]].flat();
  for (const part of parts) {
    const rules = flatten(part, root);
    if (rules === false) return false;
    if (parts.length === 1 && canMerge(flat, rules)) flat = { ...flat, ...rules };
    else apart.push(part);
  }
  return apart.length > 0 ? { ...flat, allOf: apart } : flat;
}

function canMerge(a: JsonObject, b: JsonObject): boolean {
  const uses = (schema: JsonObject, group: string[]): boolean =>
    group.some((keyword) => keyword in schema);
  return (
    LINKED.every((group) => !uses(a, group) || !uses(b, group)) &&
    Object.keys(b).every((keyword) => !(keyword in a) || isDeepStrictEqual(a[keyword], b[keyword]))
  );
}

function declaredTypes({ type }: JsonObject): JsonType[] {
  const named = [type ?? ALL_TYPES].flat();
  return ALL_TYPES.filter(
    (one) => named.includes(one) || (one === 'integer' && named.includes('number')),
  );
}

export function holds(values: readonly Json[], value: Json): boolean {
  return (
    values.includes(value) ||
    (typeof value === 'object' && values.some((one) => isDeepStrictEqual(one, value)))
  );
}

/** Undefined unless `enum`, `const` or the type itself lists every value. */
export function valuesOf(schema: JsonObject): Json[] | undefined {
  const types = declaredTypes(schema);
  const isSmall = types.every((type) => type === 'boolean' || type === 'null');
  const listed = (schema.enum as Json[] | undefined) ?? (isSmall ? [true, false, null] : undefined);
  const values =
    'const' in schema
      ? [schema.const as Json].filter((value) => !listed || holds(listed, value))
      : listed;
  return values?.filter((value) => types.includes(typeOfValue(value)));
}

export function typesOf(schema: JsonObject): JsonType[] {
  const used = valuesOf(schema)?.map(typeOfValue);
  return used ? ALL_TYPES.filter((type) => used.includes(type)) : declaredTypes(schema);
}

export function describeTypes(types: JsonType[]): string {
  if (types.length === ALL_TYPES.length) return 'any type';
  return (
    types.filter((type) => type !== 'integer' || !types.includes('number')).join(' or ') ||
    'no type'
  );
}
