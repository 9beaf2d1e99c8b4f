import type { Problem } from '../../runtime/api';
import { compareText } from '../diagnostic';

export interface Finding {
  severity: 'error' | 'warning';
  /** The code that a run would fail with, or one that starts with `wsl_`. */
  code: string;
  message: string;
  fix: string;
  /** The IDs that it affects; none when it is about the host or the catalog. */
  capabilities: string[];
}

export function findingOf(
  { code, message, hint = 'see `axf inspect`' }: Problem,
  severity: Finding['severity'] = 'error',
  capabilities: string[] = [],
): Finding {
  return { severity, code, message, fix: hint, capabilities };
}

/** One finding for each cause, with all the capabilities that share it. Errors come first. */
export function mergeFindings(findings: Finding[]): Finding[] {
  const errorsFirst = findings.toSorted((a, b) => compareText(a.severity, b.severity));
  const byCause = new Map<string, { first: Finding; ids: Set<string> }>();
  for (const finding of errorsFirst) {
    const cause = `${finding.code} ${finding.message}`;
    const merged = byCause.get(cause) ?? { first: finding, ids: new Set<string>() };
    for (const id of finding.capabilities) merged.ids.add(id);
    byCause.set(cause, merged);
  }
  return Array.from(byCause.values(), ({ first, ids }) => ({ ...first, capabilities: [...ids] }));
}
