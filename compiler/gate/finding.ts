import type { Diagnostic, Location, Severity } from '../diagnostic';
import { locationOf, type Place } from '../report';
import { RULES, type RuleId } from '../rules';

/** A diagnostic of the compiler, or one of the gate, which has the further fields. */
export interface Finding extends Diagnostic {
  /** The ID that a waiver would name. */
  capability?: string;
  /** A waived finding has the severity `info`; the rule's own is kept here. */
  waiver?: { reason: string; severity: Severity; isNew: boolean };
}

export function finding(
  rule: RuleId,
  capability: string,
  where: Place | Location,
  message: string,
  help: string = RULES[rule].fix,
): Finding {
  const location = 'source' in where ? locationOf(where) : where;
  return { code: rule, severity: RULES[rule].severity, message, ...location, help, capability };
}

const LONGEST_VALUE = 160;

/** A value as a message shows it. */
export function shown(value: unknown): string {
  if (value === undefined) return 'nothing';
  const text = JSON.stringify(value);
  return `\`${text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE).toWellFormed()}…` : text}\``;
}

export function fromTo(before: unknown, after: unknown): string {
  return `from ${shown(before)} to ${shown(after)}`;
}
