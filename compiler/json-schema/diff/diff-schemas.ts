import type { JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import { referenced, type Schema } from '../walk';
import {
  branchesOf,
  compareCombinators,
  compareUnions,
  isBareUnion,
  noteEscapes,
  withPlainUnion,
  withSharedRules,
} from './branches';
import type { Comparison, SchemaChange } from './change';
import { compareArrays, compareObjects } from './containers';
import { isEquivalent } from './equivalent';
import { flatten, rulesOf, typesOf } from './node';
import { compareFormats, compareNumbers, compareStrings, compareTypes } from './values';

/** Definitions that share definitions can reach one place in exponentially many ways. */
const MOST_STEPS = 5000;
const DEEPEST = 200;

/** How two normalised schemas differ in what they accept. What it cannot prove is `unknown`. */
export function diffSchemas(beforeRoot: JsonObject, afterRoot: JsonObject): SchemaChange[] {
  const roots: Comparison['roots'] = [beforeRoot, afterRoot];
  const open: [Schema, Schema][] = [];
  let steps = 0;

  const diffAt = (path: string[], earlier: Schema = true, later: Schema = true): SchemaChange[] => {
    const [from, to] = [behind(earlier, beforeRoot), behind(later, afterRoot)];
    // A recursive schema comes back to a pair whose changes are being listed already.
    if (open.some(([a, b]) => a === from && b === to) || isEquivalent(from, to, roots)) return [];
    if (++steps > MOST_STEPS || open.length > DEEPEST)
      return [{ kind: 'unknown', path: [], text: 'changed in too many places to follow' }];
    const [before, after] = [flatten(from, beforeRoot), flatten(to, afterRoot)];
    if (!before) return after ? [{ kind: 'widened', path, text: 'is now allowed' }] : [];
    if (!after) return [{ kind: 'narrowed', path, text: 'is no longer allowed' }];

    const changes: SchemaChange[] = [];
    const below = (step?: string): string[] => (step === undefined ? path : [...path, step]);
    open.push([from, to]);
    compareRules({
      before: withPlainUnion(before, beforeRoot),
      after: withPlainUnion(
        before.oneOf || before.anyOf ? after : withSharedRules(after, before, afterRoot),
        afterRoot,
      ),
      roots,
      note: (kind, text, step, dropped) =>
        changes.push({ kind, path: below(step), text, ...(dropped && { dropped }) }),
      diff: (a, b, step) => diffAt(below(step), a, b),
      keep: (found) => changes.push(...found),
    });
    open.pop();
    return changes;
  };
  const changes = diffAt([], beforeRoot, afterRoot);
  return [...new Map(changes.map((change) => [JSON.stringify(change), change])).values()];
}

/** What a bare reference stands for. */
function behind(schema: Schema, root: JsonObject): Schema {
  const isBare = isObject(schema) && Object.keys(rulesOf(schema)).join() === '$ref';
  return isBare ? behind(referenced(schema, root) ?? true, root) : schema;
}

function compareRules(comparison: Comparison): void {
  const { before, after } = comparison;
  if (isBareUnion(before) || isBareUnion(after)) {
    compareUnions(comparison, branchesOf(before), branchesOf(after));
    return;
  }
  compareTypes(comparison);
  const gained = branchesOf(after)
    .map((one) => flatten(one, comparison.roots[1]) || {})
    .filter((one) => !typesOf(one).some((type) => typesOf(before).includes(type)));
  noteEscapes(comparison, branchesOf(before) as JsonObject[], gained);
  // A limit on a type that only one side allows says nothing that the change of type has not.
  const shared = typesOf(before).filter((type) => typesOf(after).includes(type));
  const hasNumbers = shared.includes('integer') || shared.includes('number');
  if (hasNumbers || shared.includes('string')) compareFormats(comparison);
  if (hasNumbers) compareNumbers(comparison, shared);
  if (shared.includes('string')) compareStrings(comparison);
  if (shared.includes('array')) compareArrays(comparison);
  if (shared.includes('object')) compareObjects(comparison);
  compareCombinators(comparison);
}
