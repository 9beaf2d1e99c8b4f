import type { ErrorCode, Failure, Outcome } from '../../../runtime/base/api';
import { Mask } from '../../../runtime/call/mask';
import { asJsonData } from '../../../runtime/call/output';
import type { Target } from '../../../runtime/catalog/target';
import { exitCodeAfter } from '../../../runtime/process/dying';
import { print, printError, printFailure, printJson } from '../terminal';

const REFUSED = 125;
const EXIT_CODES: Partial<Record<ErrorCode, number>> = {
  handler_failed: 1,
  timed_out: 124,
  launch_failed: 126,
  command_not_found: 127,
  target_not_found: 127,
};

export function exitCodeOf({ error: { code }, exitCode, signal }: Failure): number {
  if (code !== 'command_failed' && code !== 'aborted') return EXIT_CODES[code] ?? REFUSED;
  // A child's 0 that is not among `successExitCodes` must still read as a failure.
  return signal ? exitCodeAfter(signal as NodeJS.Signals) : exitCode || 1;
}

/** Prints what the child has not shown already, and returns the exit code. */
export function reportOutcome(
  outcome: Outcome,
  { kind }: Target,
  asJson: boolean,
  mask = new Mask(),
): number {
  if (!outcome.ok) {
    if (!asJson && kind === 'module' && !outcome.steps) {
      // The output of the command whose failure the handler passed on.
      print(outcome.stdout);
      printError(outcome.stderr);
    }
    if (asJson || !isChildsOwnFailure(outcome)) printFailure(outcome, asJson);
    return exitCodeOf(outcome);
  }
  if (asJson) printJson({ ...outcome, data: asJsonData(outcome.data) });
  else if (kind === 'module' || kind === 'built-in') print(dataText(outcome.data, mask));
  return 0;
}

function isChildsOwnFailure({ error, exitCode, signal }: Failure): boolean {
  return (
    error.code === 'command_failed' &&
    // A confined command's failure has a hint, on the `writes` that it may need.
    ((Boolean(exitCode) && error.hint === undefined) || signal === 'SIGINT' || signal === 'SIGPIPE')
  );
}

/** A handler's `data` as `axf run` prints it. */
export function dataText(data: unknown, mask: Mask): string {
  if (data === null || data === undefined) return '';
  return `${typeof data === 'string' ? mask.text(data) : JSON.stringify(mask.value(data), null, 2)}\n`;
}
