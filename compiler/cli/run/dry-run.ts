import type { JsonObject } from '../../../runtime/base/api';
import { printable } from '../../../runtime/base/text';
import type { CallContext } from '../../../runtime/call/context';
import type { InvokeOptions } from '../../../runtime/call/options';
import { prepareCall } from '../../../runtime/call/prepare';
import { failureOf } from '../../../runtime/call/settle';
import { shownPlan } from '../../../runtime/call/show-plan';
import type { Entry } from '../../../runtime/catalog/capability';
import { describeHandler } from '../../../runtime/catalog/target';
import { shellLine } from '../../catalog/call-syntax/shell-line';
import { print, printError, printFailure, printJson } from '../terminal';
import { exitCodeOf } from './results';

/** Checks the call, prints what it would start, and returns the exit code. */
export function dryRun(
  entry: Entry,
  args: JsonObject,
  context: CallContext,
  options: InvokeOptions,
  asJson: boolean,
): number {
  const { id } = entry.capability;
  try {
    const call = prepareCall(entry, args, context, options);
    const plan = shownPlan(call);
    const { argv, ...launchPlan } = plan ?? { argv: [] };
    if (asJson) {
      printJson({ ok: true, id, launchPlan: plan && launchPlan, argv });
    } else if (call.work.kind !== 'process') {
      print(printable(`${describeHandler(call.work)}\n`));
    } else {
      const { command, cwd, problems = [] } = call.work.launch.plan;
      print(printable(`${shellLine([command, ...argv])}\n  in ${cwd}\n`));
      for (const { message } of problems) printError(`warning: ${printable(message)}\n`);
    }
    return 0;
  } catch (error) {
    const failure = failureOf(error, id, context, options);
    printFailure(failure, asJson);
    return exitCodeOf(failure);
  }
}
