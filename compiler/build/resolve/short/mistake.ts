import type { Code } from '../../../diagnostics/codes';
import type { Collector } from '../../../diagnostics/collector';
import type { Place } from '../../../diagnostics/place';

/** What is wrong with a piece of short syntax, and what to write instead. */
export class Mistake extends Error {
  constructor(
    message: string,
    readonly help?: string,
  ) {
    super(message);
  }
}

/** Gives the result of `work`, or reports its mistake at `place` and gives undefined. */
export function reporting<Value>(
  report: Collector,
  code: Code,
  place: Place,
  work: () => Value,
): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    report.add(code, place, error.message, { help: error.help });
    return undefined;
  }
}
