import type { JsonObject } from '../../../runtime/base/api';
import { own } from '../../../runtime/base/json-value';
import { didYouMean } from '../../../runtime/base/suggest';
import type { Delivery, Parameter, Shape } from '../../../runtime/catalog/capability';
import type { ProcessTarget, Target } from '../../../runtime/catalog/target';
import { BUILT_INS } from '../../../runtime/handlers/built-ins';
import type { Collector } from '../../diagnostics/collector';
import { below, keyOf, type Place } from '../../diagnostics/place';
import { schemaOfArgument } from '../../json-schema/args-schema';
import { holdsSecret } from '../../json-schema/secret-paths';
import { shapeOf } from '../../json-schema/shape';
import { propertiesOf } from '../../json-schema/walk';
import type { Declaration } from '../load/declarations';
import { claimsOf, deliveryOf } from './arg-map';

/** Every argument that the schema or the target names, in the order in which they are sent. */
export function resolveParameters(
  declaration: Declaration,
  schema: JsonObject,
  target: Target,
  short: ReadonlyMap<string, Delivery> | undefined,
  report: Collector,
): Parameter[] {
  const { argMap = {} } = declaration.manifest;
  const builtIn = target.kind === 'built-in' ? own(BUILT_INS, target.name)?.parameters : undefined;
  const names = new Set([
    ...Object.keys(propertiesOf(schema)),
    ...Object.keys(argMap),
    ...Object.keys(builtIn ?? {}),
  ]);
  const parameters = [...names].map((name): Parameter => {
    const inSchema = schemaOfArgument(schema, name);
    const builtInType = own(builtIn, name);
    const shape: Shape =
      inSchema === undefined
        ? { types: builtInType ? [builtInType] : [] }
        : shapeOf(inSchema, schema);
    const at = own(argMap, name)
      ? below(declaration.at, 'argMap', name)
      : () => placeOfArgument(declaration, name);
    const variable = own(declaration.secretVariables, name);
    const entry = own(argMap, name) ?? (variable && { env: variable });
    const delivery = short?.get(name) ?? deliveryOf(name, shape, entry, at, report);
    const defaultFrom = own(declaration.defaultFrom, name);
    return {
      name,
      access: inSchema === undefined ? 'author' : 'caller',
      shape,
      delivery,
      defaultFrom,
    };
  });
  if (target.kind === 'process' && declaration.manifest.executionTarget?.args)
    checkPlacedArguments(declaration, target, parameters, report);
  return parameters;
}

export function placeOfArgument({ manifest, at }: Declaration, name: string): Place {
  return keyOf(
    own(manifest.argMap, name) ? at('argMap', name) : at('argsSchema', 'properties', name),
  );
}

export function checkConflicts(
  declaration: Declaration,
  target: Target,
  parameters: Parameter[],
  report: Collector,
): void {
  const owners = new Map<string, string>();
  for (const { name, delivery } of parameters) {
    if (target.kind !== 'process' && delivery.as === 'flag') continue;
    // A `run` line may well give two arguments the same flag.
    if (
      delivery.as === 'flag' &&
      declaration.manifest.run !== undefined &&
      `${declaration.manifest.run}`.includes(`{${name}}`)
    )
      continue;
    for (const claim of claimsOf(delivery)) {
      const owner = owners.get(claim);
      if (owner === undefined) owners.set(claim, name);
      else
        report.add(
          'arg-conflict',
          placeOfArgument(declaration, name),
          `\`${owner}\` and \`${name}\` both use ${claim}`,
        );
    }
  }
}

function checkPlacedArguments(
  { at }: Declaration,
  { args }: ProcessTarget,
  parameters: Parameter[],
  report: Collector,
): void {
  const unsent = new Map(parameters.map((parameter) => [parameter.name, parameter]));
  for (const [index, word] of args.entries()) {
    if (typeof word === 'string' || !('arg' in word)) continue;
    const refuse = (message: string, help?: string): void =>
      report.add(
        'invalid-arg-map',
        at('executionTarget', 'args', index, 'arg'),
        `\`${word.arg}\` ${message}`,
        { help },
      );
    const delivery = unsent.get(word.arg)?.delivery;
    unsent.delete(word.arg);
    const names = parameters.map(({ name }) => name);
    if (!delivery) {
      if (names.includes(word.arg)) refuse('is placed twice', 'remove one');
      else
        refuse('is not an argument', didYouMean(word.arg, names) ?? 'declare it in `argsSchema`');
    } else if (delivery.as !== 'flag' && delivery.as !== 'position' && !('with' in delivery)) {
      refuse(
        `is sent as \`${delivery.as}\`, so it has no place among the words`,
        'remove this word',
      );
    } else if (delivery.as === 'position' && delivery.afterDoubleDash) {
      const late = [...unsent.values()].find(
        ({ delivery: other }) =>
          other.as === 'flag' || (other.as === 'position' && !other.afterDoubleDash),
      );
      if (late)
        refuse(
          `is sent after \`--\`, and so \`${late.name}\` would be too`,
          `place \`${late.name}\` before it`,
        );
    }
  }
}

export function checkSecretsStayOutOfArgv(
  parameters: Parameter[],
  secrets: string[][],
  placeOf: (name: string) => Place,
  report: Collector,
): void {
  for (const { name, delivery } of parameters) {
    if (holdsSecret(secrets, name) && delivery.as !== 'env' && delivery.as !== 'stdin')
      report.add(
        'secret-in-argv',
        placeOf(name),
        `the secret \`${name}\` is sent as a word, where \`ps\` shows it`,
      );
  }
}
