import { CODES, type Code } from './codes';
import type { Diagnostic, Location } from './diagnostic';
import type { Place } from './place';
import { locationOf } from './place';

export interface Details {
  help?: string | undefined;
  related?: { place: Place; message: string };
  /** The line holds a secret. */
  withoutExcerpt?: boolean;
}

/** Collects the diagnostics of one pass. */
export class Collector {
  readonly diagnostics: Diagnostic[] = [];

  add(code: Code, where: Place | Location, message: string, details: Details = {}): void {
    const { severity, fix } = CODES[code];
    const { excerpt, ...position } = 'source' in where ? locationOf(where) : where;
    const diagnostic: Diagnostic = {
      code,
      severity,
      message,
      ...position,
      help: details.help ?? fix,
    };
    if (excerpt && !details.withoutExcerpt) diagnostic.excerpt = excerpt;
    if (details.related) {
      diagnostic.related = [
        { ...locationOf(details.related.place), message: details.related.message },
      ];
    }
    this.diagnostics.push(diagnostic);
  }

  get errorCount(): number {
    return this.diagnostics.filter(({ severity }) => severity === 'error').length;
  }
}
