import type { CallPlan, JsonObject } from '../../../runtime/base/api';
import { shellLine } from '../../../runtime/base/shell-line';
import { printable } from '../../../runtime/base/text';
import { sandbox } from '../../../runtime/call/confinement';
import type { CallContext } from '../../../runtime/call/context';
import type { InvokeOptions } from '../../../runtime/call/options';
import type { Outline, PreparedCall } from '../../../runtime/call/prepare';
import { failureOf } from '../../../runtime/call/settle';
import { shownPlan } from '../../../runtime/call/show-plan';
import type { Entry } from '../../../runtime/catalog/capability';
import { commandPath } from '../../../runtime/catalog/capability';
import { describeHandler } from '../../../runtime/catalog/target';
import { rehearse } from '../../../runtime/flow/invoke';
import { describeCall } from '../../catalog/describe/call';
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
  try {
    const call = rehearse(entry, args, context, { ...options, forecasts: true });
    if (asJson) printJson({ ok: true, ...planAsJson(call) });
    else if (call.outline) printTree(call);
    else printCommand(call);
    return 0;
  } catch (error) {
    const failure = failureOf(error, entry.capability.id, context.mask, options.hints);
    printFailure(failure, asJson);
    return exitCodeOf(failure);
  }
}

function planAsJson(call: PreparedCall): object {
  const plan = shownPlan(call);
  const { argv = [], env, stdin, ...launchPlan }: Partial<CallPlan> = plan ?? {};
  const args = plan ? undefined : call.context.mask.value(call.args);
  const stepAsJson = (step: Outline): object =>
    'call' in step
      ? { ...planAsJson(step.call), as: step.as, allowFailure: step.allowFailure }
      : { [step.group]: step.steps.map(stepAsJson), allowFailure: step.allowFailure };
  const outline = Object.entries(call.outline ?? {}).map(([key, steps]) => [
    key,
    steps.map(stepAsJson),
  ]);
  return {
    id: call.entry.capability.id,
    launchPlan: plan && launchPlan,
    argv,
    env,
    stdin,
    args,
    ...call.forecast,
    // A handler has no launch plan to show it in.
    sandbox: plan ? undefined : call.confinement && sandbox().planOf(call.confinement),
    ...Object.fromEntries(outline),
  };
}

function printTree(call: PreparedCall): void {
  print(`${commandPath(call.entry.capability)}\n${describeCall(call)}\n`);
}

function printCommand(call: PreparedCall): void {
  const { work, context } = call;
  const plan = shownPlan(call);
  if (work.kind === 'module' || work.kind === 'built-in')
    print(
      printable(
        `${describeHandler(work)}\n  with ${JSON.stringify(context.mask.value(call.args))}\n`,
      ),
    );
  if (!plan) {
    print(
      printable(
        sandboxLines(call)
          .map((line) => `${line}\n`)
          .join(''),
      ),
    );
    return;
  }
  const { command, argv, cwd, env = {}, stdin, problems = [] } = plan;
  const lines = [
    shellLine([command, ...argv]),
    `  in ${cwd}`,
    ...Object.entries(env).map(([name, value]) => `  with ${name}=${shellLine([value])}`),
    ...sandboxLines(call),
    ...(stdin === undefined ? [] : [`  with the standard input ${JSON.stringify(stdin)}`]),
  ];
  print(printable(`${lines.join('\n')}\n`));
  for (const { message } of problems) printError(`warning: ${printable(message)}\n`);
}

function sandboxLines({ confinement }: PreparedCall): string[] {
  if (!confinement) return [];
  const { machine, writable, withheld } = confinement;
  return [
    `  confined by ${machine.kind}, and may write only`,
    ...writable.map((folder) => `    ${folder}`),
    ...withheld.map((reason) => `  not granted: ${reason}`),
  ];
}
