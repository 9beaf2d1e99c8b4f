import type { Json, JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import type { Capability } from '../../../runtime/catalog/capability';
import { unsendableValues } from '../../../runtime/plan/empty-values';
import {
  ANNOTATIONS,
  definitionName,
  omit,
  pick,
  propertiesOf,
  referenced,
  type Schema,
} from '../../json-schema/walk';

/** Marks an array that must have an item, for `toTypeSchema`, which otherwise leaves bounds out. */
export const NOT_EMPTY = 'x-axf-not-empty';

/** The arguments' schema without the values that a call would refuse because nothing can carry them. */
export function offeredSchema(capability: Capability): JsonObject {
  const root = capability.argsSchema;
  const properties = { ...propertiesOf(root) };
  for (const parameter of capability.parameters) {
    const { name } = parameter;
    if (!Object.hasOwn(properties, name)) continue;
    for (const value of unsendableValues(capability, parameter))
      properties[name] = without(value, properties[name] as Schema, root, []);
  }
  return root.properties ? { ...root, properties } : root;
}

/** `open` holds the definitions that are being written out, so that a recursive one ends. */
function without(value: Json, schema: Schema, root: JsonObject, open: string[]): Schema {
  if (!isObject(schema)) return schema;
  const narrowed = withoutHere(value, schema);
  for (const keyword of ['allOf', 'anyOf', 'oneOf']) {
    if (schema[keyword])
      narrowed[keyword] = (schema[keyword] as Schema[]).map((branch) =>
        without(value, branch, root, open),
      );
  }
  const name = definitionName(schema);
  if (name === undefined || open.includes(name)) return narrowed;
  const target = referenced(schema, root) ?? true;
  const inPlace = without(value, target, root, [...open, name]);
  if (JSON.stringify(inPlace) === JSON.stringify(target)) return narrowed;
  return { ...omit(narrowed, ['$ref']), allOf: [...((narrowed.allOf ?? []) as Schema[]), inPlace] };
}

function withoutHere(value: Json, schema: JsonObject): JsonObject {
  const types = [schema.type ?? []].flat();
  if (Array.isArray(schema.enum)) {
    const choices = schema.enum.filter(
      (choice) => JSON.stringify(choice) !== JSON.stringify(value),
    );
    return choices.length > 0 ? { ...schema, enum: choices } : { ...schema };
  }
  if (Array.isArray(value))
    return types.includes('array')
      ? { ...schema, minItems: schema.minItems || 1, [NOT_EMPTY]: true }
      : { ...schema };
  if (value !== false)
    return types.includes('object')
      ? { ...schema, minProperties: schema.minProperties || 1 }
      : { ...schema };
  if (!types.includes('boolean') || 'const' in schema) return { ...schema };
  const others = types.filter((type) => type !== 'boolean');
  if (others.length === 0) return { ...schema, enum: [true] };
  const onlyTrue = { type: 'boolean', enum: [true] };
  const notes = pick(schema, ANNOTATIONS);
  return { ...notes, anyOf: [onlyTrue, { ...omit(schema, ANNOTATIONS), type: others }] };
}
