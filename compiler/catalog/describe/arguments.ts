import type { Json, JsonObject } from '../../../runtime/base/api';
import { isObject, own } from '../../../runtime/base/json-value';
import { kebabCase } from '../../../runtime/base/text';
import {
  type Capability,
  commandPath,
  type Parameter,
  type Shape,
} from '../../../runtime/catalog/capability';
import { bareWordParameters } from '../../../runtime/plan/argv';
import { isAmong, unsendableValues } from '../../../runtime/plan/empty-values';
import { holdsSecret } from '../../json-schema/secret-paths';
import { annotationOf, propertiesOf, requiredOf } from '../../json-schema/walk';
import { flagOf, isSwitch, openToCaller } from '../call-syntax/parameter-names';

/** One argument as help, docs and completions present it to a caller. Its text is not escaped. */
export interface ArgumentInfo extends Parameter {
  flag: string;
  /** `string`, `"a" | "b"`, `integer[]`. */
  type: string;
  description: string;
  isRequired: boolean;
  default: Json | undefined;
  /** Required, its default, its bounds, and whether it is a secret. */
  notes: string[];
}

const BOUNDS = {
  minimum: 'at least',
  maximum: 'at most',
  exclusiveMinimum: 'above',
  exclusiveMaximum: 'below',
  format: 'format',
  pattern: 'matches',
};

export function describeArguments(capability: Capability): ArgumentInfo[] {
  const { argsSchema, defaults, secrets } = capability;
  const open = openToCaller(capability.parameters);
  return open.map((parameter) => {
    const { name, shape } = parameter;
    const unsendable = unsendableValues(capability, parameter);
    const isOnlyTrue = shape.types.includes('boolean') && unsendable.includes(false);
    const needsItem =
      (shape.types.includes('array') && isAmong([], unsendable)) || isAmong({}, unsendable);
    const schema = own(propertiesOf(argsSchema), name);
    const rules: JsonObject = isObject(schema) ? schema : {};
    const isRequired = requiredOf(argsSchema).includes(name);
    const fallback = own(defaults, name);
    const notes = [
      ...(isRequired ? ['required'] : []),
      ...(parameter.defaultFrom ? [`from $${parameter.defaultFrom} when that is set`] : []),
      ...(fallback === undefined ? [] : [`default ${JSON.stringify(fallback)}`]),
      ...Object.entries(BOUNDS).flatMap(([keyword, words]) =>
        keyword in rules ? `${words} ${rules[keyword]}` : [],
      ),
      ...(needsItem ? ['not empty'] : []),
      ...(holdsSecret(secrets, name) ? ['secret'] : []),
    ];
    const flag = flagOf(parameter, open);
    const description = `${annotationOf(schema, 'description', argsSchema) ?? ''}`;
    return {
      ...parameter,
      flag,
      type: typeText(
        isOnlyTrue
          ? {
              ...shape,
              choices: [
                ...(shape.choices ?? []).filter((choice) => typeof choice !== 'boolean'),
                true,
              ],
            }
          : shape,
      ),
      description,
      isRequired,
      default: fallback,
      notes,
    };
  });
}

export function typeText({ types, choices, freeText, items }: Shape): string {
  if (types.length === 0) return 'any';
  const isListed = (type: string): boolean =>
    !(type === 'string' && freeText) &&
    (choices ?? []).some(
      (choice) => typeof choice === type.replace('integer', 'number') || `${choice}` === type,
    );
  const names = types
    .filter((type) => !isListed(type))
    .map((type) => {
      if (type !== 'array') return type;
      const item = items ? typeText(items) : 'any';
      return item.includes(' ') ? `(${item})[]` : `${item}[]`;
    });
  return [...(choices ?? []).map((choice) => JSON.stringify(choice)), ...names].join(' | ');
}

/** `axf run repo log --count <integer> [options] [ref]` */
export function usageLine(capability: Capability): string {
  const all = describeArguments(capability);
  const bare = bareWordParameters(capability).flatMap(
    ({ name }) => all.find((info) => info.name === name) ?? [],
  );
  const flags = all.filter((info) => !bare.includes(info) && info.delivery.as !== 'rest');
  return [
    `axf run ${commandPath(capability)}`,
    ...flags
      .filter(({ isRequired }) => isRequired)
      .map(({ flag, shape, name }) => (isSwitch(shape) ? flag : `${flag} <${kebabCase(name)}>`)),
    ...(flags.some(({ isRequired }) => !isRequired) || capability.takesUndeclared
      ? ['[options]']
      : []),
    ...bare.map(({ name, shape, isRequired }) => {
      const label = `${kebabCase(name)}${shape.types.includes('array') ? '...' : ''}`;
      return isRequired ? `<${label}>` : `[${label}]`;
    }),
    ...all
      .filter(({ delivery }) => delivery.as === 'rest')
      .map(({ name }) => `[-- ${kebabCase(name)}...]`),
  ].join(' ');
}
