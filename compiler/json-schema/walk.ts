import type { Json, JsonObject } from '../../runtime/base/api';
import { isObject, own } from '../../runtime/base/json-value';
import type { JsonPath } from '../diagnostics/place';

export type Schema = JsonObject | boolean;

const HOLD_ONE_OR_LIST = new Set([
  'items',
  'prefixItems',
  'additionalItems',
  'unevaluatedItems',
  'contains',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
]);
const HOLD_MAP = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  '$defs',
  'definitions',
]);

/** Keywords whose subschemas describe the same value as their parent. */
export const IN_PLACE = [
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
  'dependentSchemas',
];

/** Keywords that describe a value and never refuse one. */
export const ANNOTATIONS = [
  'title',
  'description',
  'default',
  'examples',
  'deprecated',
  'writeOnly',
];

/** A copy of `schema` with each direct subschema replaced. */
export function mapSubschemas(
  schema: JsonObject,
  replace: (child: JsonObject, path: JsonPath) => Json,
): JsonObject {
  const visit = (child: Json, ...path: JsonPath): Json =>
    isObject(child) ? replace(child, path) : child;
  const copy = { ...schema };
  for (const keyword in schema) {
    const value = schema[keyword] as Json;
    if (HOLD_ONE_OR_LIST.has(keyword)) {
      copy[keyword] = Array.isArray(value)
        ? value.map((child, index) => visit(child, keyword, index))
        : visit(value, keyword);
    } else if (HOLD_MAP.has(keyword) && isObject(value)) {
      copy[keyword] = Object.fromEntries(
        Object.entries(value).map(([name, child]) => [name, visit(child, keyword, name)]),
      );
    }
  }
  return copy;
}

export function subschemas(schema: JsonObject): { child: JsonObject; path: JsonPath }[] {
  const found: { child: JsonObject; path: JsonPath }[] = [];
  mapSubschemas(schema, (child, path) => found.push({ child, path }));
  return found;
}

export function definitionsOf(root: JsonObject): Record<string, Schema> {
  return (root.$defs ?? {}) as Record<string, Schema>;
}

export function propertiesOf(schema: JsonObject): Record<string, Schema> {
  return (schema.properties ?? {}) as Record<string, Schema>;
}

export function requiredOf(schema: JsonObject): string[] {
  return (schema.required ?? []) as string[];
}

/** The values that `const` or `enum` lists. */
export function choicesOf(schema: JsonObject): Json[] | undefined {
  return 'const' in schema ? [schema.const as Json] : (schema.enum as Json[] | undefined);
}

/** In a normalised schema every reference is `#/$defs/<name>`. */
export function definitionName(schema: JsonObject): string | undefined {
  return (schema.$ref as string | undefined)?.slice('#/$defs/'.length);
}

export function referenced(schema: JsonObject, root: JsonObject): Schema | undefined {
  const name = definitionName(schema);
  return name === undefined ? undefined : own(definitionsOf(root), name);
}

/** An annotation of a schema, or of what it refers to or merely wraps. */
export function annotationOf(
  schema: Schema | undefined,
  keyword: string,
  root: JsonObject,
): Json | undefined {
  if (!isObject(schema)) return undefined;
  if (Object.hasOwn(schema, keyword)) return schema[keyword];
  const wrapped =
    Array.isArray(schema.allOf) && schema.allOf.length === 1
      ? (schema.allOf[0] as Schema)
      : undefined;
  return annotationOf(referenced(schema, root) ?? wrapped, keyword, root);
}

export function pick(schema: JsonObject, keywords: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => keywords.includes(key)));
}

export function omit(schema: JsonObject, keywords: readonly string[]): JsonObject {
  const kept: JsonObject = {};
  for (const keyword in schema)
    if (!keywords.includes(keyword)) kept[keyword] = schema[keyword] as Json;
  return kept;
}
