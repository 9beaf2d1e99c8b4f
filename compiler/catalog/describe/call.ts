import { printable } from '../../../runtime/base/text';
import { describeLaunch, type PreparedCall } from '../../../runtime/call/prepare';
import { maskValue, secretMask } from '../../../runtime/call/secrets';
import type { Capability } from '../../../runtime/catalog/capability';
import { shellLine } from '../call-syntax/shell-line';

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
