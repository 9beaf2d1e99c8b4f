import type { Json, JsonObject } from '../../runtime/base/api';
import { isObject, own } from '../../runtime/base/json-value';
import { didYouMean } from '../../runtime/base/suggest';
import { toRegExp } from '../../runtime/validation/validator';
import type { Collector } from '../diagnostics/collector';
import type { Locator } from '../diagnostics/place';
import {
  ANNOTATIONS,
  definitionName,
  definitionsOf,
  IN_PLACE,
  mapSubschemas,
  omit,
  propertiesOf,
  referenced,
  requiredOf,
  type Schema,
  subschemas,
} from './walk';

export const NO_ARGUMENTS: JsonObject = {
  type: 'object',
  properties: {},
  additionalProperties: false,
};

const MOST_ROOT_BRANCHES = 1000;

/**
 * A normalised schema as a list of arguments: whatever its root declares, in any branch, is under
 * `properties`, and nothing else is allowed unless `additionalProperties` says so.
 */
export function toArgsSchema(
  normalized: JsonObject,
  at: Locator,
  report: Collector,
): JsonObject | undefined {
  const budget = { branches: MOST_ROOT_BRANCHES };
  const root = inlineReferences(normalized, normalized, budget);
  if (budget.branches < 0) {
    report.add(
      'unsupported-schema',
      at(),
      `the root of the schema has over ${MOST_ROOT_BRANCHES} branches`,
    );
    return undefined;
  }
  if (![root.type ?? 'object'].flat().includes('object')) {
    report.add(
      'invalid-schema',
      at('type'),
      '`argsSchema` must describe an object, whose properties are the arguments',
      {
        help: 'write { "type": "object", "properties": { "name": … } }',
      },
    );
    return undefined;
  }

  const variants = new Map<string, Schema[]>();
  const required = new Set<string>();
  collectDeclared(root, true, variants, required);
  const properties = Object.fromEntries(
    [...variants].map(([name, found]) => [name, own(propertiesOf(root), name) ?? anyOf(found)]),
  );
  const schema: JsonObject = {
    ...root,
    type: 'object',
    properties,
    additionalProperties: root.additionalProperties ?? false,
  };
  if (required.size > 0) schema.required = [...required];

  const undeclared = [...required].filter((name) => schemaOfArgument(schema, name) === undefined);
  for (const name of undeclared) {
    report.add(
      'invalid-schema',
      at('required', requiredOf(root).indexOf(name)),
      `\`${name}\` is required but not declared, so no call could be valid`,
      {
        help: didYouMean(name, Object.keys(properties)) ?? 'add it to `properties`',
      },
    );
  }
  return undeclared.length > 0 ? undefined : withUsedDefinitions(schema);
}

/** The schema that a top-level argument of this name must fit; undefined when it is not allowed. */
export function schemaOfArgument(schema: JsonObject, name: string): Schema | undefined {
  const byPattern = Object.entries(schema.patternProperties ?? {}).find(([pattern]) =>
    toRegExp(pattern).test(name),
  );
  return (
    own(propertiesOf(schema), name) ??
    byPattern?.[1] ??
    ((schema.additionalProperties as Schema) || undefined)
  );
}

export interface CallerView {
  defaults: JsonObject;
  /** Arguments that a mount has taken from the caller. */
  hidden: string[];
  /** Arguments that the environment may give. */
  optional?: string[];
  takesUndeclared: boolean;
}

/** The schema as a caller sees it: defaults shown and no longer required, hidden arguments gone. */
export function callerSchema(
  schema: JsonObject,
  { defaults, hidden, optional = [], takesUndeclared }: CallerView,
): JsonObject {
  const supplied = [...Object.keys(defaults), ...hidden, ...optional];
  if (supplied.length === 0) return schema;
  const narrow = (branch: JsonObject): JsonObject => {
    const copy = mapSubschemas(branch, (child, [keyword]) =>
      IN_PLACE.includes(keyword as string) ? narrow(child) : child,
    );
    if (copy.properties) copy.properties = omit(copy.properties as JsonObject, hidden);
    copy.required = requiredOf(branch).filter((name) => !supplied.includes(name));
    return copy.required.length > 0 ? copy : omit(copy, ['required']);
  };
  const narrowed = narrow(schema);
  const properties = propertiesOf(narrowed);
  for (const [name, value] of Object.entries(defaults)) {
    const property = own(properties, name);
    if (property !== undefined)
      properties[name] = { ...(isObject(property) && property), default: value };
  }
  const closed = takesUndeclared
    ? narrowed
    : { ...omit(narrowed, ['patternProperties']), additionalProperties: false };
  return withUsedDefinitions(closed);
}

/** Replaces the references that describe the root itself, so that its branches can be edited. */
function inlineReferences(
  schema: JsonObject,
  root: JsonObject,
  budget: { branches: number },
): JsonObject {
  if (budget.branches-- <= 0) return schema;
  const target = referenced(schema, root);
  if (target === undefined) {
    return mapSubschemas(schema, (child, [keyword]) =>
      IN_PLACE.includes(keyword as string) ? inlineReferences(child, root, budget) : child,
    );
  }
  const rest = omit(schema, ['$ref']);
  const isBare = Object.keys(omit(rest, [...ANNOTATIONS, '$defs', 'type'])).length === 0;
  const merged =
    isBare && isObject(target)
      ? { ...rest, ...target }
      : { ...rest, allOf: [target, ...((rest.allOf ?? []) as Json[])] };
  return inlineReferences(merged, root, budget);
}

function collectDeclared(
  schema: JsonObject,
  always: boolean,
  variants: Map<string, Schema[]>,
  required: Set<string>,
): void {
  for (const [name, property] of Object.entries(propertiesOf(schema))) {
    variants.set(name, [
      ...(variants.get(name) ?? []),
      always ? property : withoutDefault(property),
    ]);
  }
  if (always) for (const name of requiredOf(schema)) required.add(name);
  for (const keyword of ['allOf', 'anyOf', 'oneOf', 'then', 'else', 'dependentSchemas']) {
    if (!(keyword in schema)) continue;
    for (const { child } of subschemas({ [keyword]: schema[keyword] as Json })) {
      collectDeclared(child, always && keyword === 'allOf', variants, required);
    }
  }
}

/** The default of a branch would be sent with calls that the branch does not describe. */
function withoutDefault(property: Schema): Schema {
  if (!isObject(property)) return property;
  const rest = omit(property, ['default']);
  if (!('$ref' in rest || 'allOf' in rest)) return rest;
  // A union hides the default of whatever it wraps.
  return { ...('description' in rest && { description: rest.description as Json }), anyOf: [rest] };
}

function anyOf(variants: Schema[]): Schema {
  const distinct = [
    ...new Map(variants.map((variant) => [JSON.stringify(variant), variant])).values(),
  ];
  return distinct.length === 1 ? (distinct[0] as Schema) : { anyOf: distinct };
}

function withUsedDefinitions(schema: JsonObject): JsonObject {
  if (schema.$defs === undefined) return schema;
  const body = omit(schema, ['$defs']);
  const used = new Map<string, Schema>();
  const visit = (node: JsonObject): void => {
    const name = definitionName(node);
    if (name !== undefined) used.set(name, definitionsOf(schema)[name] as Schema);
    for (const { child } of subschemas(node)) visit(child);
  };
  visit(body);
  for (const definition of used.values()) if (isObject(definition)) visit(definition);
  return used.size > 0 ? { ...body, $defs: Object.fromEntries(used) } : body;
}
