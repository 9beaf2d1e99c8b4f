// The types of what steps give, and of the fields inside them.
import type { Json, JsonObject } from '../../../../runtime/base/api';
import { isObject, own } from '../../../../runtime/base/json-value';
import { didYouMean } from '../../../../runtime/base/suggest';
import { joinWords, quoted } from '../../../../runtime/base/text';
import type { Capability } from '../../../../runtime/catalog/capability';
import { dataSchemaOf } from '../../../json-schema/data-schema';
import { shapeOf } from '../../../json-schema/shape';
import {
  definitionName,
  definitionsOf,
  mapSubschemas,
  omit,
  propertiesOf,
  referenced,
  type Schema,
} from '../../../json-schema/walk';
import { Mistake } from '../short/mistake';
import type { Slot } from '../short/names';

/** The `data` that a step's `as` names. */
export interface Output {
  /** Normalised, with its own `$defs`. */
  schema: JsonObject;
  /** The step may fail or be skipped, and the flow go on. */
  mayBeMissing: boolean;
}

export const TEXT: JsonObject = { type: 'string' };

export function schemaOfData({
  id,
  outputModes,
  outputSchema,
  executionTarget,
  service,
}: Capability): JsonObject {
  if (service) throw new Mistake(`\`${id}\` is a service, so it has no \`data\``, 'remove `as`');
  if (outputModes.includes('bytes'))
    throw new Mistake(
      `\`${id}\` gives bytes, which no later step could be given`,
      'remove `as`, and have the steps share a file',
    );
  return (
    dataSchemaOf({ outputModes, outputSchema }) ??
    (outputModes.includes('json') || executionTarget.module !== undefined ? {} : TEXT)
  );
}

/** `keys` is the output's name, and then the way into it. */
export function slotOfOutput(keys: string[], { schema: root }: Output): Slot {
  let schemas: Schema[] = [root];
  for (const [index, key] of keys.slice(1).entries()) {
    const branches = schemas.flatMap((schema) => branchesOf(schema, root));
    const fields = branches
      .map((branch) => fieldOf(branch, key))
      .filter((field) => field !== undefined);
    const isUnknown = branches.every(
      (branch) => !('type' in branch || 'properties' in branch || 'enum' in branch),
    );
    if (fields.length === 0 && !isUnknown) {
      const known = [...new Set(branches.flatMap((branch) => Object.keys(propertiesOf(branch))))];
      const help =
        root === TEXT
          ? 'its output is text; give that capability `"outputModes": ["json"]`'
          : `it has ${joinWords(known.map(quoted), 'and') || 'no named fields'}`;
      throw new Mistake(
        `\`${keys.slice(0, index + 1).join('.')}\` has no field \`${key}\``,
        didYouMean(key, known) ?? help,
      );
    }
    schemas = fields.length > 0 ? fields : [true];
  }
  return {
    shape: shapeOf({ anyOf: schemas }, root),
    reference: { from: 'output', keys },
    mayBeAbsent: false,
    isSecret: false,
  };
}

/** A schema and all those that also, or instead, describe the same value. */
function branchesOf(
  schema: Schema | undefined,
  root: JsonObject,
  seen = new Set<Schema>(),
): JsonObject[] {
  if (!isObject(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const others = [
    referenced(schema, root),
    ...['allOf', 'anyOf', 'oneOf'].flatMap((keyword) => (schema[keyword] ?? []) as Schema[]),
  ];
  return [schema, ...others.flatMap((other) => branchesOf(other, root, seen))];
}

function fieldOf(schema: JsonObject, key: string): Schema | undefined {
  const types = [schema.type ?? []].flat();
  if (/^\d+$/.test(key) && (types.includes('array') || 'items' in schema))
    return ((schema.prefixItems as Schema[] | undefined)?.[Number(key)] ??
      schema.items ??
      true) as Schema;
  // Where a schema lists its fields, any other name is far more likely a slip than a field.
  const isOpen =
    schema.patternProperties ||
    (types.includes('object') && !schema.properties && schema.additionalProperties === undefined);
  return (
    own(propertiesOf(schema), key) ??
    ((schema.additionalProperties as Schema) || (isOpen ? true : undefined))
  );
}

/** The schema of a flow's `data`. The definitions of its outputs are kept apart by a number. */
export function schemaOfOutputs(outputs: ReadonlyMap<string, Output>): JsonObject {
  const $defs: JsonObject = {};
  const properties = [...outputs].map(([name, { schema }], index): [string, Json] => {
    const renamed = (one: JsonObject): JsonObject => {
      const definition = definitionName(one);
      return {
        ...mapSubschemas(one, renamed),
        ...(definition !== undefined && { $ref: `#/$defs/${definition}_${index}` }),
      };
    };
    for (const [key, definition] of Object.entries(definitionsOf(schema)))
      $defs[`${key}_${index}`] = isObject(definition) ? renamed(definition) : definition;
    return [name, renamed(omit(schema, ['$defs']))];
  });
  const required = [...outputs]
    .filter(([, { mayBeMissing }]) => !mayBeMissing)
    .map(([name]) => name);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
    ...(Object.keys($defs).length > 0 && { $defs }),
  };
}
