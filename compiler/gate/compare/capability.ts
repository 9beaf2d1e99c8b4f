import { type Capability, sideEffectsAbove } from '../../../runtime/catalog/capability';
import { fromTo } from '../../diagnostics/values';
import { compareArguments } from './arguments';
import { compareEmptyValues, compareLaunch } from './launch';
import { compareOutput } from './output';
import { differs, missingFrom, type Pair } from './pair';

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
  argsSchema: compareArguments,
  secrets: compareArguments,
  defaults: compareArguments,
  fixed: compareArguments,
  executionTarget: compareLaunch,
  parameters: compareLaunch,
  timeoutMs: compareLaunch,
  outputModes: compareOutput,
  outputSchema: compareOutput,
  successExitCodes: compareOutput,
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
    if (field.endsWith('Schema') && noted.get(COMPARERS[field] as Comparer) === 0)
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
  for (const policy of missingFrom([...before.policies, ...implied], after.policies))
    note('policy-added', ['policies'], `the policy \`${policy}\` is new`);
  for (const policy of missingFrom(after.policies, before.policies))
    note('policy-removed', ['policies'], `the policy \`${policy}\` is gone`);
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
