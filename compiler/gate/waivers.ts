import { own } from '../../runtime/base/json-value';
import { didYouMean } from '../../runtime/base/suggest';
import type { Catalog } from '../../runtime/catalog/capability';
import type { Locator } from '../diagnostics/place';
import { RULES, WHOLE_GATE } from '../diagnostics/rules';
import type { Base } from './base/read-base';
import { type Finding, finding } from './finding';
import type { GateSettings } from './requirements';

type Waiver = NonNullable<GateSettings['waivers']>[number];

const keyFor = (rule: string, capability?: string): string => `${rule} ${capability}`;

/**
 * Turns waived findings into information, and reports waivers that match nothing. Adding a waiver
 * is not `gate-weakened`, or none could serve the change that needs it; it is marked as new.
 */
export function applyWaivers(
  findings: Finding[],
  waivers: Waiver[],
  catalog: Catalog,
  base: Base | undefined,
  atGate: Locator,
): Finding[] {
  const byKey = (list: Waiver[] = []): Map<string, Waiver> =>
    new Map(list.map((waiver) => [keyFor(waiver.rule, waiver.capability), waiver]));
  const earlier = base?.gate && byKey(base.gate.waivers);
  const isOld = (waiver: Waiver): boolean =>
    earlier?.get(keyFor(waiver.rule, waiver.capability))?.reason === waiver.reason;
  // It was written for a change that has merged, and must not excuse the next one.
  const hasExpired = (waiver: Waiver): boolean =>
    RULES[waiver.rule].needs !== 'nothing' && isOld(waiver);
  const current = byKey(waivers.filter((waiver) => !hasExpired(waiver)));
  const used = new Set<Waiver>();

  const judged = findings.map((one): Finding => {
    const key = keyFor(one.code, one.capability);
    const waiver = current.get(key);
    if (!waiver) return one;
    used.add(waiver);
    const isNew = earlier !== undefined && !isOld(waiver);
    return {
      ...one,
      severity: 'info',
      waiver: { reason: waiver.reason, severity: one.severity, isNew },
    };
  });

  for (const [index, waiver] of waivers.entries()) {
    if (used.has(waiver) || mayServeAnotherBuild(waiver, catalog, base)) continue;
    const { rule, capability } = waiver;
    if (hasExpired(waiver)) {
      const message = `the waiver of \`${rule}\` for \`${capability}\` is already in the base, so it excuses nothing`;
      judged.push(finding('waiver-expired', capability, atGate('waivers', index), message));
      continue;
    }
    const ids = Object.keys(catalog.capabilities);
    const meant = ids.find((id) => id.endsWith(`.${capability}`)) ?? capability;
    const isKnown = capability === WHOLE_GATE || ids.includes(capability);
    const message = `the waiver of \`${rule}\` for \`${capability}\` matches nothing`;
    const help = isKnown ? undefined : didYouMean(meant, ids);
    judged.push(finding('unused-waiver', capability, atGate('waivers', index), message, help));
  }
  return judged;
}

/** A plain build cannot tell whether CI, with `--against` or `--min-lifecycle`, needs a waiver. */
function mayServeAnotherBuild(
  { rule, capability }: Waiver,
  catalog: Catalog,
  base?: Base,
): boolean {
  if (rule === 'below-min-lifecycle') {
    const state = own(catalog.capabilities, capability)?.lifecycleState;
    return state === 'draft' || state === 'reviewed';
  }
  const { needs } = RULES[rule];
  return (needs === 'base' && !base) || (needs === 'commit' && !base?.commit);
}
