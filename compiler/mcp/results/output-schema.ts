// A client checks every `structuredContent` against a tool's output schema, and throws away one
// that does not fit. So the schema must hold for failures and cut results, under any validator.
import type { JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import type { Capability } from '../../../runtime/catalog/capability';
import { dataSchemaOf } from '../../json-schema/data-schema';
import { propertiesOf, referenced, type Schema } from '../../json-schema/walk';

/** References that fan out would otherwise grow without bound as they are written in place. */
const MOST_PARTS = 200;

/** Undefined for a capability that declares none, or whose call may give a job in place of a result. */
export function outputSchemaOf(capability: Capability): JsonObject | undefined {
  const outputSchema = dataSchemaOf(capability);
  if (!outputSchema || capability.background) return undefined;
  const data = [
    shapeOf(outputSchema, outputSchema, { parts: MOST_PARTS }),
    { type: 'string', description: 'As JSON text, when it was cut or masked' },
    { type: 'null' },
  ];
  return {
    type: 'object',
    properties: {
      ok: { type: 'boolean' },
      data: { anyOf: data },
      error: {
        type: 'object',
        description: 'With `code`, `message` and `hint`, when `ok` is false',
      },
    },
    required: ['ok'],
  };
}

/** Only the types, fields and descriptions, on which all dialects and validators agree. */
function shapeOf(
  schema: Schema | undefined,
  root: JsonObject,
  budget: { parts: number },
): JsonObject {
  if (!isObject(schema) || budget.parts-- <= 0) return {};
  const { type, description, items, prefixItems } = schema;
  const fields = Object.entries(propertiesOf(schema)).filter(
    ([name]) => !(name in Object.prototype),
  );
  return {
    ...(schema.$ref !== undefined && shapeOf(referenced(schema, root), root, budget)),
    ...(typeof type === 'string' && { type }),
    ...(description !== undefined && { description }),
    ...(fields.length > 0 && {
      properties: Object.fromEntries(
        fields.map(([name, one]) => [name, shapeOf(one, root, budget)]),
      ),
    }),
    ...(type === 'array' && { items: prefixItems ? {} : shapeOf(items as Schema, root, budget) }),
  };
}

/** A masked number has become a string, which is the one way in which masking changes a shape. */
export function hasLostNumbers(before: unknown, after: unknown): boolean {
  const count = (value: unknown): number =>
    typeof value === 'object' && value !== null
      ? Object.values(value).reduce<number>((sum, child) => sum + count(child), 0)
      : Number(typeof value === 'number');
  return count(before) !== count(after);
}
