import { posix } from 'node:path';
import type { Json } from '../../../../runtime/base/api';
import { CapabilityError } from '../../../../runtime/base/errors';
import type { Capability } from '../../../../runtime/catalog/capability';
import { mapArgs } from '../../../../runtime/plan/argv';
import type { Collector } from '../../../diagnostics/collector';
import type { Definition } from '../definition';
import type { Names } from './names';

/** A default of the short form that every call would be refused for. */
export function checkDefaultsCanBeSent(
  { declaration, executionTarget, target, signature, defaults }: Definition,
  { slots }: Names,
  report: Collector,
): void {
  const { parameters = [] } = signature ?? {};
  const folder = 'cwd' in target ? target.cwd.path : '.';
  for (const [name, { value }] of defaults) {
    const refuse = (reason: string, help?: string): void =>
      report.add(
        'invalid-default',
        declaration.at('argsSchema', 'properties', name, 'default'),
        `this default could never be sent: ${reason}`,
        { help },
      );
    if (slots.get(name)?.reference.isPath) {
      if ([value].flat().some((path) => leavesRoot(folder, `${path}`)))
        refuse(
          `\`${name}\` leaves the execution root`,
          'make it a `string`, or name a path inside the project',
        );
      continue;
    }
    const refusal =
      target.kind === 'process' && refusalOf({ parameters, executionTarget }, name, value);
    if (refusal) refuse(refusal.message, refusal.hint);
  }
}

/** Unknown, and so false, when the command runs in an absolute folder. */
function leavesRoot(folder: string, path: string): boolean {
  if (posix.isAbsolute(folder)) return false;
  return posix.isAbsolute(path) || /^\.\.(\/|$)/.test(posix.join(folder, path));
}

/** Why a command could not carry this value, whatever its other arguments are. */
export function refusalOf(
  { parameters, executionTarget }: Pick<Capability, 'parameters' | 'executionTarget'>,
  name: string,
  value: Json,
): CapabilityError | undefined {
  const standIns = Object.fromEntries(parameters.map((one) => [one.name, 'x']));
  try {
    mapArgs({ parameters, executionTarget } as Capability, { ...standIns, [name]: value });
  } catch (error) {
    if (!(error instanceof CapabilityError)) throw error;
    if (error.code === 'unsafe_argument') return error;
  }
  return undefined;
}
