// anyOf, oneOf, allOf and conditions.
import type { JsonObject } from '../../../runtime/base/api';
import { own } from '../../../runtime/base/json-value';
import { shown } from '../../diagnostics/values';
import { omit, pick, propertiesOf, requiredOf, type Schema } from '../walk';
import type { ChangeKind, Comparison, SchemaChange } from './change';
import { isEquivalent } from './equivalent';
import { describeTypes, flatten, holds, typesOf, valuesOf } from './node';
import { CONFINED } from './values';

const ONLY_WIDENS: ChangeKind[] = ['widened', 'added', 'optional'];
const DEEPEST_TAG = 2;

/** Whether no value can fit both, as their types, values or a required tag show. */
function areDisjoint(
  a: JsonObject | false,
  b: JsonObject | false,
  roots: Comparison['roots'],
  depth = 0,
): boolean {
  if (!a || !b) return true;
  const shared = typesOf(a).filter((type) => typesOf(b).includes(type));
  const [aValues, bValues] = [valuesOf(a), valuesOf(b)];
  if (shared.length === 0) return true;
  if (aValues && bValues) return !aValues.some((value) => holds(bValues, value));
  if (depth >= DEEPEST_TAG || shared.some((type) => type !== 'object')) return false;
  return requiredOf(a).some(
    (tag) =>
      requiredOf(b).includes(tag) &&
      areDisjoint(
        flatten(own(propertiesOf(a), tag), roots[0]),
        flatten(own(propertiesOf(b), tag), roots[1]),
        roots,
        depth + 1,
      ),
  );
}

/** A `oneOf` whose branches cannot overlap is an `anyOf`, which can be compared branch by branch. */
export function withPlainUnion(schema: JsonObject, root: JsonObject): JsonObject {
  if (!schema.oneOf || schema.anyOf) return schema;
  const branches = (schema.oneOf as Schema[]).map((branch) => flatten(branch, root));
  const isPlain = branches.every((a, index) =>
    branches.slice(0, index).every((b) => areDisjoint(a, b, [root, root])),
  );
  return isPlain ? { ...omit(schema, ['oneOf']), anyOf: schema.oneOf } : schema;
}

export function isBareUnion(schema: JsonObject): boolean {
  return 'anyOf' in schema && Object.keys(schema).length === 1;
}

/** The schema as branches of one value or one type each. */
export function branchesOf(schema: JsonObject): Schema[] {
  if (isBareUnion(schema)) return schema.anyOf as Schema[];
  const byValue = valuesOf(schema)?.map((value) => ({ ...schema, const: value }));
  return (
    byValue ??
    (Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : [schema])
  );
}

/** Pairs each earlier branch with the later one that is most like it. */
export function compareUnions(
  { roots, note, diff, keep }: Comparison,
  before: Schema[],
  after: Schema[],
): void {
  const spread = (branches: Schema[], root: JsonObject): JsonObject[] => {
    const possible = (list: Schema[]): JsonObject[] =>
      list.map((branch) => flatten(branch, root)).filter((branch) => branch !== false);
    return possible(possible(branches).flatMap(branchesOf));
  };
  const [oldBranches, newBranches] = [spread(before, roots[0]), spread(after, roots[1])];
  const unpaired = new Set(newBranches);
  const breaks = (changes: SchemaChange[]): number =>
    changes.filter(({ kind }) => !ONLY_WIDENS.includes(kind)).length;

  for (const branch of oldBranches) {
    const twin = newBranches.find((other) => isEquivalent(branch, other, roots));
    const candidates = (
      twin ? [twin] : newBranches.filter((other) => !areDisjoint(branch, other, roots))
    )
      .map((other) => ({ other, changes: twin ? [] : diff(branch, other) }))
      .sort((a, b) => breaks(a.changes) - breaks(b.changes) || a.changes.length - b.changes.length);
    const [best] = candidates;
    if (!best) {
      note('narrowed', `can no longer be ${describe(branch)}`);
      continue;
    }
    unpaired.delete(best.other);
    // Several branches may cover between them what none covers alone.
    if (candidates.length > 1 && breaks(best.changes) > 0)
      note('unknown', 'changed its overlapping alternatives');
    else keep(best.changes);
  }
  const escaping = noteEscapes({ roots, note }, oldBranches, [...unpaired]);
  for (const branch of unpaired)
    if (!escaping.includes(branch)) note('widened', `can now be ${describe(branch)}`);
}

/** Reports, and returns, the new alternatives that let a path past the confinement of the old ones. */
export function noteEscapes(
  { roots, note }: Pick<Comparison, 'roots' | 'note'>,
  before: JsonObject[],
  gained: JsonObject[],
): JsonObject[] {
  const wordsIn = (branch: JsonObject | false, root: JsonObject, depth = 0): JsonObject[] => {
    if (!branch || valuesOf(branch) || depth > DEEPEST_TAG) return [];
    const alternatives = (branch.anyOf ?? branch.oneOf) as Schema[] | undefined;
    const inner = (schemas: unknown[]): JsonObject[] =>
      schemas.flatMap((one) => wordsIn(flatten(one as Schema, root), root, depth + 1));
    if (alternatives) return inner(alternatives);
    const types = typesOf(branch);
    return [
      ...(types.includes('string') ? [branch] : []),
      ...(types.includes('array') && branch.type
        ? inner([branch.items, ...((branch.prefixItems ?? []) as Schema[])])
        : []),
    ];
  };
  const isConfined = ({ format }: JsonObject): boolean => format === CONFINED;
  if (!before.flatMap((branch) => wordsIn(branch, roots[0])).some(isConfined)) return [];
  const escaping = gained.filter((branch) => !wordsIn(branch, roots[1]).every(isConfined));
  if (escaping.length > 0)
    note('unconfined', 'has a new alternative that is not confined to the execution root');
  return escaping;
}

/** An object that has become a union, with what its alternatives say of the fields that it had. */
export function withSharedRules(
  union: JsonObject,
  earlier: JsonObject,
  root: JsonObject,
): JsonObject {
  const branches = ((union.oneOf ?? union.anyOf ?? []) as Schema[]).map(
    (one) => flatten(one, root) || {},
  );
  const isObjects = branches.every((branch) => (branch.type ?? union.type) === 'object');
  if (
    branches.length === 0 ||
    !isObjects ||
    !earlier.properties ||
    isBareUnion(withPlainUnion(union, root))
  )
    return union;
  const kept = Object.entries(propertiesOf(earlier)).flatMap(([name]) => {
    const schemas = branches
      .flatMap((branch) => own(propertiesOf(branch), name) ?? [])
      .filter(
        (one, index, all) =>
          !all
            .slice(0, index)
            .some((other) => isEquivalent(one as Schema, other as Schema, [root, root])),
      );
    return schemas.length > 0 ? [[name, schemas.length > 1 ? { anyOf: schemas } : schemas[0]]] : [];
  });
  const required = requiredOf(earlier).filter((name) =>
    branches.every((branch) => requiredOf(branch).includes(name)),
  );
  return {
    ...(branches.every((branch) => branch.additionalProperties === false) && {
      additionalProperties: false,
    }),
    ...union,
    type: 'object',
    properties: { ...Object.fromEntries(kept), ...propertiesOf(union) },
    required: [...requiredOf(union), ...required],
  };
}

function describe(branch: JsonObject): string {
  const values = valuesOf(branch);
  if (values) return values.map(shown).join(', ');
  return Object.keys(branch).join() === 'type'
    ? describeTypes(typesOf(branch))
    : `a match for ${shown(branch)}`;
}

export function compareCombinators(comparison: Comparison): void {
  const { before, after, roots, note, diff, keep } = comparison;
  const partsOf = (schema: JsonObject): Schema[] => [...((schema.allOf ?? []) as Schema[])];
  const gained = partsOf(after);
  const lost = partsOf(before).filter((part) => {
    const twin = gained.findIndex((other) => isEquivalent(part, other, roots));
    if (twin !== -1) gained.splice(twin, 1);
    return twin === -1;
  });
  for (let index = 0; index < Math.max(lost.length, gained.length); index++)
    keep(diff(lost[index], gained[index]));

  const compareWhole = (...keywords: [string, ...string[]]): void => {
    if (isEquivalent(pick(before, keywords), pick(after, keywords), roots)) return;
    const [keyword] = keywords;
    if (keyword in after)
      note('unknown', `${keyword in before ? 'changed its' : 'has a new'} \`${keyword}\``);
    else if (keyword in before) note('widened', `lost its \`${keyword}\``);
  };
  if (before.anyOf && after.anyOf)
    compareUnions(comparison, before.anyOf as Schema[], after.anyOf as Schema[]);
  else compareWhole('anyOf');
  compareWhole('oneOf');
  compareWhole('not');
  compareWhole('contains', 'minContains', 'maxContains');
  if ('if' in before && isEquivalent(before.if as Schema, after.if as Schema, roots)) {
    for (const keyword of ['then', 'else'])
      keep(diff(before[keyword] as Schema, after[keyword] as Schema));
  } else {
    compareWhole('if', 'then', 'else');
  }
}
