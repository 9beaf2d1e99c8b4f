// A task's parameters as the arguments of a capability.
import type { JsonObject } from '../../../runtime/base/api';
import { camelCase, oneLine } from '../../../runtime/base/text';
import { PLAIN_PATTERNS } from '../../../runtime/validation/plain-words';
import { allParameters } from '../../runners/offer';
import type { Call, TaskParameter } from '../../runners/reader';
import { firstFree, slug } from '../init/names';

const SECRET = /(^|-)(token|secret|password|passwd|passphrase|api-key|private-key)$/;

export interface Argument {
  name: string;
  schema: JsonObject;
  isRequired: boolean;
  delivery?: TaskParameter['delivery'];
  /** Absent for one that an author added. */
  parameter?: TaskParameter;
  /** Its value in `args`, where that is to stay as it is. */
  written?: string | JsonObject;
}

/** One for each parameter that is offered on some platform. `names` are those that some already have. */
export function argumentsOf(
  call: Call,
  names = new Map<string, string>(),
  taken: string[] = [],
): Argument[] {
  const lists = allParameters(call);
  const found: Argument[] = [];
  for (const first of lists.flat()) {
    const twins = lists.flatMap((list) => list.filter(({ name }) => name === first.name));
    // Windows cannot tell two such variables apart.
    const variable = first.delivery.env?.toUpperCase();
    if (twins[0] !== first || twins.some((one) => one.withheld)) continue;
    if (variable && found.some(({ delivery }) => delivery?.env?.toUpperCase() === variable))
      continue;
    const isFree = (name: string): boolean =>
      ![...found.map((one) => one.name), ...names.values(), ...taken].includes(camelCase(name));
    const wanted = slug(first.name).replace(/^(?=\d|$)/, 'value');
    const parameter = merged(twins, lists.length);
    found.push({
      name: names.get(first.name) ?? camelCase(firstFree([wanted], isFree)),
      schema: schemaOf(parameter),
      isRequired: parameter.isRequired === true,
      delivery: parameter.delivery,
      parameter,
    });
  }
  return found;
}

/** One parameter that is safe on each platform that has its name. */
function merged(twins: TaskParameter[], platforms: number): TaskParameter {
  const [first] = twins as [TaskParameter];
  if (platforms === 1) return first;
  const isShared = (key: keyof TaskParameter): boolean =>
    twins.every((one) => `${one[key]}` === `${first[key]}`);
  const isEverywhere = twins.length === platforms;
  return {
    ...first,
    type: isShared('type') ? first.type : 'string',
    pattern:
      isShared('pattern') && isShared('type') && isShared('choices')
        ? first.pattern
        : PLAIN_PATTERNS.word,
    isRequired: isEverywhere && twins.every((one) => one.isRequired),
    sendsFallback: isEverywhere && isShared('fallback') && twins.every((one) => one.sendsFallback),
  };
}

function schemaOf(parameter: TaskParameter): JsonObject {
  const {
    name,
    type = 'string',
    delivery,
    choices,
    pattern,
    fallback,
    sendsFallback,
    isRequired,
  } = parameter;
  const isSecret = delivery.env !== undefined && SECRET.test(slug(name));
  // The runner applies its own default, which so stays right when the task changes.
  const note =
    fallback && !sendsFallback && !isSecret && type !== 'boolean' ? `default: ${fallback}` : '';
  const description = oneLine(
    parameter.description && note
      ? `${parameter.description} (${note})`
      : (parameter.description ?? note),
  ).toWellFormed();
  const word = {
    type: 'string',
    ...(choices && { enum: [...new Set(choices)] }),
    ...(pattern && { pattern }),
  };
  const isOffByDefault = type === 'boolean' && !isRequired && !fallback && !delivery.falseFlag;
  return {
    ...(type === 'list'
      ? { type: 'array', items: word, ...(isRequired && { minItems: 1 }) }
      : { ...word, type }),
    ...(sendsFallback && { default: fallback }),
    ...(isOffByDefault && { default: false }),
    ...(isSecret && { writeOnly: true }),
    ...(description && { description }),
  };
}
