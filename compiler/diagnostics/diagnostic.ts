import { compareText } from '../../runtime/base/text';

export type Severity = 'error' | 'warning' | 'info';

export interface Location {
  /** Relative to the project root, with `/`. */
  file: string;
  line: number;
  column: number;
  /** The source line, or a window on a long one, and the part of it that is meant. */
  excerpt?: { text: string; start: number; length: number };
}

export interface Diagnostic extends Location {
  code: string;
  severity: Severity;
  message: string;
  /** The fix. */
  help: string;
  related?: (Location & { message: string })[];
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === 'error');
}

/** In reading order, and each once: an error in a module's `shared` is found for every entry. */
export function tidyDiagnostics(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const unique = new Map(
    diagnostics.map((one) => [[one.file, one.line, one.column, one.message].join(), one]),
  );
  return [...unique.values()].sort(
    (a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column,
  );
}
