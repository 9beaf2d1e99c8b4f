import type { Problem } from '../../../runtime/base/api';
import { compareText } from '../../../runtime/base/text';

/** Something wrong on this host. `axf doctor --json` lists these under `findings`. */
export interface Symptom {
  severity: 'error' | 'warning';
  /** The code that a run would fail with, or one that starts with `sandbox_` or `wsl_`. */
  code: string;
  message: string;
  fix: string;
  /** The IDs that it affects; none when it is about the host or the catalog. */
  capabilities: string[];
}

export function symptomOf(
  { code, message, hint = 'see `axf inspect`' }: Problem,
  severity: Symptom['severity'] = 'error',
  capabilities: string[] = [],
): Symptom {
  return { severity, code, message, fix: hint, capabilities };
}

/** One finding for each cause, with all the capabilities that share it. Errors come first. */
export function mergeSymptoms(findings: Symptom[]): Symptom[] {
  const errorsFirst = findings.toSorted((a, b) => compareText(a.severity, b.severity));
  const byCause = new Map<string, { first: Symptom; ids: Set<string> }>();
  for (const finding of errorsFirst) {
    const cause = `${finding.code} ${finding.message}`;
    const merged = byCause.get(cause) ?? { first: finding, ids: new Set<string>() };
    for (const id of finding.capabilities) merged.ids.add(id);
    byCause.set(cause, merged);
  }
  return Array.from(byCause.values(), ({ first, ids }) => ({ ...first, capabilities: [...ids] }));
}
