import type { CallPlan, JsonObject } from '../../../runtime/base/api';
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
    const { argv = [], env, stdin, ...launchPlan }: Partial<CallPlan> = plan ?? {};
    const handlerArgs = plan ? undefined : context.mask.value(call.args);
    if (asJson) {
      printJson({
        ok: true,
        id,
        launchPlan: plan && launchPlan,
        argv,
        env,
        stdin,
        args: handlerArgs,
      });
    } else if (call.work.kind !== 'process') {
      print(printable(`${describeHandler(call.work)}\n  with ${JSON.stringify(handlerArgs)}\n`));
    } else {
      const { command, cwd, problems = [] } = call.work.launch.plan;
      const lines = [
        shellLine([command, ...argv]),
        `  in ${cwd}`,
        ...Object.entries(env ?? {}).map(([name, value]) => `  with ${name}=${shellLine([value])}`),
        ...(stdin === undefined ? [] : [`  with the standard input ${JSON.stringify(stdin)}`]),
      ];
      print(printable(`${lines.join('\n')}\n`));
      for (const { message } of problems) printError(`warning: ${printable(message)}\n`);
    }
    return 0;
  } catch (error) {
    const failure = failureOf(error, id, context.mask, options.hints);
    printFailure(failure, asJson);
    return exitCodeOf(failure);
  }
}
