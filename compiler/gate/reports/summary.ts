import type { Severity } from '../../diagnostics/diagnostic';
import { counted } from '../../diagnostics/text';
import type { Finding, Verdict } from '../finding';

/** `2 errors, 1 warning, 1 waived`; empty when there is none of these. */
export function tally(findings: readonly Finding[]): string {
  const count = (level: Severity): number =>
    findings.filter(({ severity }) => severity === level).length;
  const waived = findings.filter(({ waiver }) => waiver).length;
  return [
    count('error') > 0 && counted(count('error'), 'error'),
    count('warning') > 0 && counted(count('warning'), 'warning'),
    waived > 0 && `${waived} waived`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function verdict({ ok, diagnostics }: Verdict): string {
  const counts = tally(diagnostics);
  return `${ok ? 'passed' : 'failed'}${counts && ` with ${counts}`}`;
}

export function describeWaiver({ severity, isNew }: NonNullable<Finding['waiver']>): string {
  return `${severity} waived${isNew ? ' in this change' : ''}`;
}

/** The message, with the waiver that let it pass. */
export function fullMessage({ message, waiver }: Finding): string {
  return waiver ? `${message} (${describeWaiver(waiver)}: ${waiver.reason})` : message;
}
