import type { CallPlan, ErrorCode, Failure, Outcome } from '../../../runtime/base/api';
import { printable } from '../../../runtime/base/text';
import type { Capability } from '../../../runtime/catalog/capability';
import { exitCodeAfter } from '../../../runtime/process/dying';
import { shellLine } from '../../catalog/call-syntax/shell-line';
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

export async function printOutcome(
  capability: Capability,
  outcome: Outcome,
  asJson: boolean,
): Promise<number> {
  if (!outcome.ok) printFailure(outcome, asJson);
  else if (asJson) printJson(outcome);
  else if (typeof outcome.data === 'string') print(`${outcome.data}\n`);
  else if (outcome.data !== null) printJson(outcome.data);
  const exitCode = outcome.ok ? 0 : exitCodeOf(outcome);
  if (capability.executionTarget.module === undefined) return exitCode;
  return (require('./handler') as typeof import('./handler')).exitAfterHandler(exitCode);
}

export function printDryRun(
  { id, executionTarget }: Capability,
  plan: CallPlan | null,
  asJson: boolean,
): number {
  const { argv, ...launchPlan } = plan ?? { argv: [] };
  if (asJson) {
    printJson({ ok: true, id, launchPlan: plan && launchPlan, argv });
  } else if (plan) {
    print(printable(`${shellLine([plan.command, ...argv])}\n  in ${plan.cwd}\n`));
    for (const { message } of plan.problems ?? []) printError(`warning: ${printable(message)}\n`);
  } else {
    print(
      printable(`the handler ${executionTarget.handler} of ${executionTarget.module ?? 'axf'}\n`),
    );
  }
  return 0;
}
