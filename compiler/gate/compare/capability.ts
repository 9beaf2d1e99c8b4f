import type { JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import {
  type Capability,
  restArgument,
  sideEffectsAbove,
} from '../../../runtime/catalog/capability';
import { fromTo } from '../../diagnostics/values';
import { omit, propertiesOf } from '../../json-schema/walk';
import { compareArguments } from './arguments';
import { compareWhatRuns } from './flows';
import { compareEmptyValues } from './launch';
import { compareOutput } from './output';
import { differs, missingFrom, type Pair } from './pair';
import { compareSandbox } from './sandbox';

type Comparer = (pair: Pair, field: keyof Capability) => void;

/** What judges each field, so that a new field does not compile until something does. */
const COMPARERS: Record<
  keyof Capability,
  Comparer | 'with the catalog' | 'follows from others' | 'no change'
> = {
  id: 'with the catalog',
  path: 'with the catalog',
  lifecycleState: 'with the catalog',
  scope: 'follows from others',
  toolspace: 'follows from others',
  rivals: 'follows from others',
  adapterType: 'follows from others',
  // Compared apart, since catalogs of format 1 lack it.
  sendsNothingFor: 'follows from others',
  takesUndeclared: 'follows from others',
  origin: 'no change',
  sideEffects: compareSafeguards,
  policies: compareSafeguards,
  writes: compareSandbox,
  sandbox: compareSandbox,
  argsSchema: compareArguments,
  secrets: compareArguments,
  defaults: compareArguments,
  fixed: compareArguments,
  executionTarget: compareWhatRuns,
  parameters: compareWhatRuns,
  timeoutMs: compareWhatRuns,
  flow: compareWhatRuns,
  platforms: compareWhatRuns,
  envFiles: compareWhatRuns,
  private: comparePrivacy,
  service: compareJobs,
  background: compareJobs,
  outputModes: compareOutput,
  outputSchema: compareOutput,
  successExitCodes: compareOutput,
  prompt: compareDetail,
  owner: compareOwner,
  summary: compareDetail,
  provider: compareDetail,
  recommendedFor: compareDetail,
  examples: compareDetail,
  importedFrom: compareDetail,
  deprecation: compareDeprecation,
};

export function changedFields({ before, after }: Pair): (keyof Capability)[] {
  return (Object.keys(COMPARERS) as (keyof Capability)[]).filter(
    (field) => typeof COMPARERS[field] === 'function' && differs(before[field], after[field]),
  );
}

/** Every change to a capability that callers could rely on. */
export function compareCapability(pair: Pair): void {
  const { before, after } = pair;
  const fields = changedFields(pair);
  const noted = new Map<Comparer, number>();
  for (const field of fields) {
    const compare = COMPARERS[field] as Comparer;
    if (noted.has(compare) && compare !== compareDetail) continue;
    let count = 0;
    const note: Pair['note'] = (...finding) => {
      count++;
      pair.note(...finding);
    };
    compare({ ...pair, note }, field);
    noted.set(compare, count);
  }
  compareEmptyValues(pair);
  for (const field of fields) {
    const isReworded =
      field.endsWith('Schema') &&
      differs(
        ...([before, after].map((one) =>
          withoutRedundancy(field === 'argsSchema' ? withoutRest(one) : one[field]),
        ) as [unknown, unknown]),
      );
    if (isReworded && noted.get(COMPARERS[field] as Comparer) === 0)
      pair.note(
        'details-changed',
        [field],
        `\`${field}\` is worded differently, and allows the same values`,
      );
  }
}

function compareSafeguards({ before, after, note }: Pair): void {
  const [from, to] = [before.sideEffects, after.sideEffects];
  if (from !== to) {
    const isRaised = sideEffectsAbove(to, from);
    note(
      isRaised ? 'side-effects-raised' : 'side-effects-lowered',
      ['sideEffects'],
      `side effects went from \`${from}\` to \`${to}\``,
    );
  }
  // Confirmation that comes with `destructive` is part of that change, and needs no second waiver.
  const implied = to === 'destructive' && from !== to ? (['require_confirmation'] as const) : [];
  // `require_read_only` only builds on a capability that has said so all along.
  for (const policy of missingFrom(
    [...before.policies, ...implied, 'require_read_only'],
    after.policies,
  ))
    note('policy-added', ['policies'], `the policy \`${policy}\` is new`);
  for (const policy of missingFrom(after.policies, before.policies))
    note('policy-removed', ['policies'], `the policy \`${policy}\` is gone`);
}

/** `"type": "string"` says nothing beside a list of strings, and `args` always writes it. */
function withoutRedundancy(schema: unknown): unknown {
  const isImplied = (one: JsonObject): boolean => one.type === 'string' && Array.isArray(one.enum);
  return JSON.parse(JSON.stringify(schema ?? null), (_key, value) =>
    isObject(value) && isImplied(value) ? omit(value, ['type']) : value,
  );
}

/** `{...}` words that argument's schema by itself, so its wording is no change by the author. */
function withoutRest(capability: Capability): JsonObject {
  const { argsSchema } = capability;
  const others = Object.entries(propertiesOf(argsSchema)).filter(
    ([name]) => name !== restArgument(capability),
  );
  return { ...argsSchema, properties: Object.fromEntries(others) };
}

function comparePrivacy({ after, note }: Pair): void {
  if (after.private)
    note('capability-removed', ['private'], 'it is now private, so its callers have lost it');
  else
    note(
      'capability-released',
      [],
      `it is no longer private, and has side effects \`${after.sideEffects}\``,
    );
}

function compareJobs({ before, after, note }: Pair): void {
  if (!before.service !== !after.service)
    note('service-changed', ['service'], `it is ${after.service ? 'now' : 'no longer'} a service`);
  else if (differs(before.service, after.service))
    note(
      'readiness-changed',
      ['service'],
      `\`service\` changed ${fromTo(before.service, after.service)}`,
    );
  if (before.background !== after.background)
    note(
      'background-changed',
      ['background'],
      `a long call over MCP ${after.background ? 'now' : 'no longer'} becomes a job`,
    );
}

function compareOwner({ before, after, note }: Pair): void {
  const rule = before.owner === undefined ? 'details-changed' : 'owner-changed';
  note(rule, ['owner'], `\`owner\` changed ${fromTo(before.owner, after.owner)}`);
}

function compareDetail({ before, after, note }: Pair, field: keyof Capability): void {
  note('details-changed', [field], `\`${field}\` changed ${fromTo(before[field], after[field])}`);
}

function compareDeprecation(pair: Pair): void {
  if (pair.before.lifecycleState === pair.after.lifecycleState) compareDetail(pair, 'deprecation');
}
