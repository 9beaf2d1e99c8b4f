// A copy of a schema in the part of JSON Schema that every client and model API takes. It may
// allow more than the original, which is what each call is checked against.
import type { Json, JsonObject } from '../../runtime/base/api';
import { isObject } from '../../runtime/base/json-value';
import { typeOfValue } from '../json-schema/shape';
import {
  choicesOf,
  definitionName,
  omit,
  pick,
  propertiesOf,
  referenced,
  requiredOf,
  type Schema,
} from '../json-schema/walk';

const ANY_TYPE = ['string', 'number', 'boolean', 'object', 'array', 'null'];
const NUMBER_RULES = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'];
const RULES: Record<string, string[]> = {
  string: ['minLength', 'maxLength', 'pattern'],
  number: NUMBER_RULES,
  integer: NUMBER_RULES,
  array: ['minItems', 'maxItems', 'uniqueItems'],
  object: ['minProperties'],
};
/** Model APIs refuse a whole request for one argument with another name. */
const PORTABLE_NAME = /^[\w.-]{1,64}$/;
/** References that fan out would otherwise grow without bound as they are written in place. */
const MOST_REFERENCES = 200;

interface Scope {
  root: JsonObject;
  /** The definitions being written out; meeting one again is recursion. */
  open: string[];
  budget: { references: number };
}

export function portableSchema(root: JsonObject): JsonObject {
  const scope = { root, open: [], budget: { references: MOST_REFERENCES } };
  // The build has already gathered the arguments of the root's branches under `properties`.
  const schema = ofType('object', root, scope);
  const properties = propertiesOf(schema);
  const odd = Object.keys(properties).filter((name) => !PORTABLE_NAME.test(name));
  if (odd.length === 0) return { ...schema, properties };
  const listed = odd.map((name) => {
    const need = requiredOf(schema).includes(name) ? ' (required)' : '';
    return `${JSON.stringify(name)}${need}: ${JSON.stringify(properties[name])}`;
  });
  return {
    type: 'object',
    description: `Also takes ${listed.join('; ')}`,
    properties: omit(properties, odd),
    required: requiredOf(schema).filter((name) => !odd.includes(name)),
  };
}

function convert(written: Schema | undefined, outer: Scope): JsonObject {
  const scope = { ...outer, open: [...outer.open] };
  const schema = flatten(written, scope);
  const notes = [schema.description, formatNote(schema.format)].filter(Boolean);
  const annotations = {
    ...(notes.length > 0 && { description: notes.join(' ') }),
    ...pick(schema, ['default']),
  };
  const union = (schema.anyOf ?? schema.oneOf) as Schema[] | undefined;
  const types = typesOf(schema);
  const branches =
    union && !schema.properties
      ? union
          .filter((branch) => branch !== false)
          .map((branch) => convert({ ...pick(schema, ['type']), allOf: [branch] }, scope))
      : types.map((type) => ofType(type, schema, scope));
  return branches.length === 1
    ? { ...branches[0], ...annotations }
    : { ...(branches.length > 0 && { anyOf: branches }), ...annotations };
}

/** One object from a schema, what it refers to and its `allOf`. */
function flatten(schema: Schema | undefined, scope: Scope): JsonObject {
  if (!isObject(schema)) return {};
  const parts = [...((schema.allOf ?? []) as Schema[])];
  const name = definitionName(schema);
  if (name !== undefined) {
    const target = referenced(schema, scope.root);
    const stops = scope.open.includes(name) || scope.budget.references-- <= 0;
    scope.open.push(name);
    parts.push(stops && isObject(target) ? pick(target, ['type']) : (target ?? true));
  }
  const all = [...parts.map((part) => flatten(part, scope)), omit(schema, ['$ref', 'allOf'])];
  const merged: JsonObject = Object.assign({}, ...all);
  const objects = all.filter((part) => part.properties);
  if (objects.length > 1) merged.properties = Object.assign({}, ...objects.map(propertiesOf));
  merged.required = [...new Set(all.flatMap(requiredOf))];
  return merged;
}

function kindOfValue(value: Json): string {
  return typeOfValue(value).replace('integer', 'number');
}

function typesOf(schema: JsonObject): string[] {
  const declared = schema.type === undefined ? undefined : ([schema.type].flat() as string[]);
  const used = choicesOf(schema)?.map(kindOfValue);
  if (!used) return declared ?? (schema.properties ? ['object'] : ANY_TYPE);
  return (declared ?? [...new Set(used)]).filter((type) =>
    used.includes(type.replace('integer', 'number')),
  );
}

function ofType(type: string, schema: JsonObject, scope: Scope): JsonObject {
  const copy: JsonObject = { type, ...pick(schema, RULES[type] ?? []) };
  const choices = choicesOf(schema)?.filter(
    (choice) => kindOfValue(choice) === type.replace('integer', 'number'),
  );
  if (choices && type !== 'null') copy.enum = choices;
  if (type === 'array') copy.items = itemsOf(schema, scope);
  if (type !== 'object') return copy;

  const properties = Object.entries(propertiesOf(schema)).filter(([, one]) => one !== false);
  if (properties.length > 0)
    copy.properties = Object.fromEntries(
      properties.map(([name, one]) => [name, convert(one, scope)]),
    );
  const required = requiredOf(schema).filter((name) => Object.hasOwn(propertiesOf(copy), name));
  if (required.length > 0) copy.required = required;
  const others = schema.patternProperties ? true : schema.additionalProperties;
  if (others !== undefined)
    copy.additionalProperties = isObject(others) ? convert(others, scope) : others;
  return copy;
}

/** Some clients refuse an array without `items`. */
function itemsOf({ prefixItems, items = true }: JsonObject, scope: Scope): JsonObject {
  if (Array.isArray(prefixItems)) return convert({ anyOf: [...prefixItems, items] }, scope);
  if (isObject(items) && Object.keys(items).length > 0) return convert(items, scope);
  return { anyOf: ANY_TYPE.filter((type) => type !== 'array').map((type) => ({ type })) };
}

/** APIs differ in the formats that they know, and refuse the others. */
function formatNote(format: Json | undefined): string | undefined {
  if (format === 'workspace-path') return '(a path inside the workspace)';
  return format === undefined ? undefined : `(format: ${format})`;
}
