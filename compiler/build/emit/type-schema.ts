import type { Json, JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import { printable } from '../../../runtime/base/text';
import { NOT_EMPTY } from '../../catalog/describe/offered-schema';
import {
  annotationOf,
  choicesOf,
  definitionName,
  propertiesOf,
  requiredOf,
  type Schema,
} from '../../json-schema/walk';
import { commentText } from './comment';

const UNKNOWN = { tsType: 'unknown' };
/** The members of TypeScript's `Object`, which it finds on any object that lacks its own. */
const INHERITED = [
  'constructor',
  'hasOwnProperty',
  'isPrototypeOf',
  'propertyIsEnumerable',
  'toLocaleString',
  'toString',
  'valueOf',
];

export interface TypeContext {
  root: JsonObject;
  /** The TypeScript name of a definition. */
  nameOf(definition: string): string;
}

/**
 * The part of a normalised schema that json-schema-to-typescript types rightly. Titles, bounds and
 * defaults are left out, since it would make names, tuples and guesses of them.
 */
export function toTypeSchema(
  schema: Schema,
  context: TypeContext,
  parent?: JsonObject,
): JsonObject {
  if (!isObject(schema)) return schema ? UNKNOWN : { tsType: 'never' };
  const choices = choicesOf(schema);
  if (choices) return union(choices.map(literal));

  const branch = (child: Schema): JsonObject =>
    toTypeSchema(child, context, describesObject(schema) ? schema : parent);
  const definition = definitionName(schema);
  const parts: JsonObject[] = [
    ownType(schema, context, parent),
    ...(definition === undefined ? [] : [{ tsType: context.nameOf(definition) }]),
    ...((schema.allOf ?? []) as Schema[]).map(branch),
    ...[schema.anyOf, schema.oneOf].flatMap((branches) =>
      branches ? [union((branches as Schema[]).map(branch))] : [],
    ),
  ].filter((part) => part !== UNKNOWN);
  return parts.length > 1 ? { allOf: parts } : (parts[0] ?? UNKNOWN);
}

function describesObject(schema: JsonObject): boolean {
  return 'properties' in schema || 'required' in schema || 'additionalProperties' in schema;
}

function literal(value: Json): JsonObject {
  return { tsType: printable(JSON.stringify(value)) };
}

function union(members: JsonObject[]): JsonObject {
  if (members.includes(UNKNOWN)) return UNKNOWN;
  return members.length === 1 ? (members[0] as JsonObject) : { anyOf: members };
}

function ownType(
  schema: JsonObject,
  context: TypeContext,
  parent: JsonObject | undefined,
): JsonObject {
  const implied = describesObject(schema)
    ? 'object'
    : 'items' in schema || 'prefixItems' in schema
      ? 'array'
      : [];
  const types = [schema.type ?? implied].flat();
  const onlyNamesItsBranches =
    !describesObject(schema) &&
    ['$ref', 'allOf', 'anyOf', 'oneOf'].some((keyword) => keyword in schema);
  if (types.length === 0 || (onlyNamesItsBranches && `${types}` === 'object')) return UNKNOWN;
  return union(
    types.map((type) => {
      if (type === 'object') return objectType(schema, context, parent);
      return type === 'array' ? arrayType(schema, context) : { type };
    }),
  );
}

/** `parent` is the object schema that this one is a branch of, which decides what else is allowed. */
function objectType(
  schema: JsonObject,
  context: TypeContext,
  parent: JsonObject | undefined,
): JsonObject {
  const properties: JsonObject = {};
  const required = requiredOf(schema);
  for (const key of required) properties[key] = UNKNOWN;
  for (const [key, property] of Object.entries(propertiesOf(schema))) {
    delete properties[key];
    const type = toTypeSchema(property, context);
    const mayBeInherited = INHERITED.includes(key) && !required.includes(key);
    properties[key] = {
      ...(mayBeInherited ? union([type, { tsType: `Object["${key}"]` }]) : type),
      ...documentation(property, context.root),
    };
  }
  const others = [
    schema.additionalProperties ?? !parent,
    ...Object.values(schema.patternProperties ?? {}),
  ].filter(Boolean) as Schema[];
  if (others.length === 0 && Object.keys(properties).length === 0) {
    return parent ? UNKNOWN : { tsType: '{ [key: string]: never }' };
  }
  const additionalProperties =
    others.length > 0 && union(others.map((other) => toTypeSchema(other, context)));
  return { type: 'object', properties, required, additionalProperties };
}

function arrayType(schema: JsonObject, context: TypeContext): JsonObject {
  const rest = toTypeSchema((schema.items ?? true) as Schema, context);
  if (!schema.prefixItems)
    return { type: 'array', items: rest, ...(NOT_EMPTY in schema && { minItems: 1 }) };
  const items = (schema.prefixItems as Schema[]).map((item) => toTypeSchema(item, context));
  const isClosed =
    schema.items === false ||
    ((schema.maxItems as number) ?? Number.POSITIVE_INFINITY) <= items.length;
  const minItems = Math.min((schema.minItems as number) ?? 0, items.length);
  return {
    type: 'array',
    items,
    minItems,
    ...(isClosed ? { maxItems: items.length } : { additionalItems: rest }),
  };
}

function documentation(property: Schema, root: JsonObject): JsonObject {
  const description = annotationOf(property, 'description', root);
  const fallback = annotationOf(property, 'default', root);
  const lines = [
    ...(typeof description === 'string' ? [commentText(description)] : []),
    ...(fallback === undefined ? [] : [`@default ${commentText(JSON.stringify(fallback))}`]),
  ];
  return {
    ...(lines.length > 0 && { description: lines.join('\n') }),
    ...(annotationOf(property, 'deprecated', root) === true && { deprecated: true }),
  };
}
