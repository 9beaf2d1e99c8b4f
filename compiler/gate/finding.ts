import type { Catalog } from '../../runtime/catalog/capability';
import type { Diagnostic, Location, Severity } from '../diagnostics/diagnostic';
import { locationOf, type Place } from '../diagnostics/place';
import { RULES, type RuleId } from '../diagnostics/rules';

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

/** What a report shows of a build. */
export interface Verdict {
  ok: boolean;
  /** The output is what the sources give. It can be while `ok` is false, as the gate only judges. */
  isBuilt: boolean;
  diagnostics: Finding[];
  /** What the catalog was compared with, if it was. */
  against?: string;
  /** Absent when the sources have an error. */
  catalog?: Catalog;
}
