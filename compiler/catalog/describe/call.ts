import { shellLine } from '../../../runtime/base/shell-line';
import { printable } from '../../../runtime/base/text';
import type { PreparedCall } from '../../../runtime/call/prepare';
import { shownPlan } from '../../../runtime/call/show-plan';
import { describeHandler } from '../../../runtime/catalog/target';
import { plannedTree } from './flow-tree';

/** Shows a person all that they are asked to approve, without its secrets: one line, or a line for each step. */
export function describeCall(call: PreparedCall): string {
  return call.outline ? plannedTree(call, describeCommand).join('\n') : describeCommand(call);
}

function describeCommand(call: PreparedCall): string {
  const {
    entry: { capability },
    work,
    args,
    context,
  } = call;
  const plan = shownPlan(call);
  const isInArgv = (name: string): boolean =>
    plan !== null &&
    !capability.parameters.some(
      (one) => one.name === name && (one.delivery.as === 'env' || one.delivery.as === 'stdin'),
    );
  const others = Object.entries(args).filter(([name]) => !isInArgv(name));
  const masked = context.mask.value(Object.fromEntries(others));
  const start =
    work.kind === 'process'
      ? shellLine([work.launch.plan.command, ...(plan?.argv ?? [])])
      : work.kind === 'flow'
        ? 'its steps'
        : describeHandler(work);
  return printable(
    others.length > 0 ? `${start} with ${JSON.stringify(masked)}` : start,
  ).replaceAll('\n', '\\n');
}
