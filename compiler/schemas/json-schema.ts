import type { JsonObject } from '../../runtime/base/api';
import { ref } from './parts';

const schema = ref('jsonSchema');
const schemas = { type: 'array', minItems: 1, items: schema };
const schemaMap = { type: 'object', additionalProperties: schema };
const names = { type: 'array', items: { type: 'string' } };
const count = { type: 'integer', minimum: 0 };
const typeName = { enum: ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'] };

function each(keywords: string, rule: JsonObject): JsonObject {
  return Object.fromEntries(keywords.split(' ').map((keyword) => [keyword, rule]));
}

/** The form of every keyword that axf reads, in 2020-12 and draft-07 at once. */
export const KEYWORDS: JsonObject = {
  type: { anyOf: [typeName, { type: 'array', minItems: 1, items: typeName }] },
  description: { description: 'Shown in --help, on hover and to agents.', type: 'string' },
  default: { description: 'Sent when the caller gives nothing. Applies to top-level arguments.' },
  writeOnly: { description: 'Marks a secret, which axf prints as ***.', type: 'boolean' },
  format: {
    description: '`workspace-path` confines a path to the execution root.',
    type: 'string',
  },
  const: {},
  enum: { type: 'array', minItems: 1 },
  required: names,
  items: { anyOf: [schema, { type: 'array', items: schema }] },
  multipleOf: { type: 'number', exclusiveMinimum: 0 },
  dependentRequired: { type: 'object', additionalProperties: names },
  dependencies: { type: 'object', additionalProperties: { anyOf: [names, schema] } },
  ...each('$schema $id $ref $anchor title pattern', { type: 'string' }),
  ...each('minimum maximum exclusiveMinimum exclusiveMaximum', { type: 'number' }),
  ...each(
    'minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties',
    count,
  ),
  ...each('uniqueItems deprecated nullable', { type: 'boolean' }),
  ...each('allOf anyOf oneOf prefixItems', schemas),
  ...each('properties patternProperties dependentSchemas $defs definitions', schemaMap),
  ...each('additionalProperties additionalItems propertyNames contains not if then else', schema),
  ...each('unevaluatedProperties unevaluatedItems', schema),
};

export const jsonSchema: JsonObject = { type: ['object', 'boolean'], properties: KEYWORDS };
