// Where a manifest says that `false`, `[]` or `{}` means the same as sending nothing.

import type { Json } from '../../../runtime/base/api';
import { toProblem } from '../../../runtime/base/errors';
import { own } from '../../../runtime/base/json-value';
import type { Capability, Parameter } from '../../../runtime/catalog/capability';
import {
  cannotSend,
  isAmong,
  unsendableValues,
  valuesWithoutWords,
} from '../../../runtime/plan/empty-values';
import { COMMAND_LINE_HINTS } from '../../catalog/call-syntax/hints';
import type { Collector } from '../../diagnostics/collector';
import type { Definition } from './definition';
import type { Narrowing } from './mounts';

type EmptyValues = Capability['sendsNothingFor'];

/** It says so by a default of that value, or by `"falseFlag": null`. A mount cannot say it for the manifest. */
export function declaredEmptyValues(
  { declaration, defaults, target }: Definition,
  parameters: Parameter[],
): EmptyValues {
  if (target.kind !== 'process') return undefined;
  const declared = parameters.flatMap(({ name, delivery }): [string, Json[]][] => {
    const entry = own(declaration.manifest.argMap, name);
    const said = [
      ...defaults.filter(([key]) => key === name).map(([, { value }]) => value),
      ...(typeof entry === 'object' && entry.falseFlag === null ? [false] : []),
    ];
    const values = valuesWithoutWords(delivery).filter((value) => isAmong(value, said));
    return values.length > 0 ? [[name, values]] : [];
  });
  return declared.length > 0 ? Object.fromEntries(declared) : undefined;
}

/** A warning, not an error: the rest of the project still builds, and each call is refused. */
export function checkMountValuesAreSent(
  mount: Narrowing,
  parameters: Parameter[],
  sendsNothingFor: EmptyValues,
  report: Collector,
): void {
  for (const field of ['defaults', 'fixed'] as const) {
    for (const parameter of parameters) {
      const value = own(mount[field], parameter.name);
      if (
        value === undefined ||
        !isAmong(value, unsendableValues({ adapterType: 'cli', sendsNothingFor }, parameter))
      )
        continue;
      const { message, hint } = toProblem(
        cannotSend(parameter.name, value, false),
        COMMAND_LINE_HINTS,
      );
      report.add(
        'unsendable-value',
        mount.at(field, parameter.name),
        `calls will be refused: ${message}`,
        { help: hint },
      );
    }
  }
}
