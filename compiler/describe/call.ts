import type { Capability } from '../../runtime/catalog';
import { describeLaunch, type PreparedCall } from '../../runtime/prepare';
import { maskValue, secretMask } from '../../runtime/secrets';
import { printable } from '../../runtime/text';
import { shellLine } from '../command-line/shell-line';

/** One line that shows a person all that they are asked to approve, without its secrets. */
export function describeCall(capability: Capability, call: PreparedCall): string {
  const plan = describeLaunch(capability, call);
  const isInArgv = (name: string): boolean =>
    plan !== null &&
    !capability.parameters.some(
      (one) => one.name === name && (one.delivery.as === 'env' || one.delivery.as === 'stdin'),
    );
  const others = Object.entries(call.args).filter(([name]) => !isInArgv(name));
  const masked = maskValue(
    Object.fromEntries(others),
    secretMask(capability.secrets ?? [], call.args),
  );
  const start = plan
    ? shellLine([plan.command, ...plan.argv])
    : `the handler ${capability.executionTarget.handler}`;
  return printable(
    others.length > 0 ? `${start} with ${JSON.stringify(masked)}` : start,
  ).replaceAll('\n', '\\n');
}
