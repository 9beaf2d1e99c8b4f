import type { Json, JsonObject } from '../../runtime/base/api';
import { isObject } from '../../runtime/base/json-value';
import type { JsonType, Shape } from '../../runtime/catalog/capability';
import { choicesOf, referenced, type Schema } from './walk';

const ANYTHING: Shape = { types: [], freeText: true };

export function typeOfValue(value: Json): JsonType {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : (typeof value as JsonType);
}

/** What kinds of value a normalised schema allows. No types means any. */
export function shapeOf(schema: Schema, root: JsonObject): Shape {
  const ofValue = shapeReader(root, shapeReader(root));
  return ofValue(schema);
}

/** A repeated flag fills one level of array, so the items' own items are never needed. */
function shapeReader(
  root: JsonObject,
  ofItem?: (schema: Schema) => Shape,
): (schema: Schema) => Shape {
  const known = new Map<Schema, Shape>();
  const read = (schema: Schema): Shape => {
    if (!isObject(schema)) return ANYTHING;
    if (!known.has(schema)) {
      const parts = [ownShape(schema, ofItem)];
      for (const part of [referenced(schema, root) ?? [], schema.allOf ?? []].flat())
        parts.push(read(part as Schema));
      for (const branches of [schema.anyOf, schema.oneOf]) {
        if (branches) parts.push(either((branches as Schema[]).map(read)));
      }
      known.set(schema, parts.reduce(both));
    }
    return known.get(schema) as Shape;
  };
  return read;
}

function ownShape(schema: JsonObject, ofItem: ((schema: Schema) => Shape) | undefined): Shape {
  const choices = choicesOf(schema);
  const types = choices
    ? [...new Set(choices.map(typeOfValue))]
    : ([schema.type ?? []].flat() as JsonType[]);
  const takesText = types.length === 0 || types.includes('string');
  const itemSchemas = [schema.prefixItems ?? [], schema.items || []].flat() as Schema[];
  return build(
    types,
    takesText && !choices && !schema.pattern && !schema.format,
    choices,
    ofItem && itemSchemas.length > 0 ? either(itemSchemas.map(ofItem)) : undefined,
  );
}

function both(a: Shape, b: Shape): Shape {
  const common = a.types.filter((type) => b.types.includes(type));
  const types = common.length > 0 ? common : [...new Set([...a.types, ...b.types])];
  return build(types, a.freeText && b.freeText, a.choices ?? b.choices, a.items ?? b.items);
}

function either(shapes: Shape[]): Shape {
  const isAny = shapes.some(({ types }) => types.length === 0);
  const choices = shapes.flatMap((shape) => shape.choices ?? []);
  const items = shapes.flatMap((shape) => shape.items ?? []);
  return build(
    isAny ? [] : [...new Set(shapes.flatMap(({ types }) => types))],
    shapes.some(({ freeText }) => freeText),
    choices.length > 0 ? [...new Set(choices)] : undefined,
    items.length > 0 ? either(items) : undefined,
  );
}

function build(
  types: JsonType[],
  freeText: boolean | undefined,
  choices: Json[] | undefined,
  items: Shape | undefined,
): Shape {
  return {
    types,
    ...(freeText && { freeText }),
    ...(choices && { choices }),
    ...(items && { items }),
  };
}
