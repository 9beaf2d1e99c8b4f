// Whether a capability still calls its task as the task now wants to be called.
import { isDeepStrictEqual } from 'node:util';
import { own } from '../../../runtime/base/json-value';
import { type Capability, isRequired, type Parameter } from '../../../runtime/catalog/capability';
import { programName } from '../../build/resolve/short/code-guards';
import { admitsMoreThan } from '../../json-schema/admits-more';
import { flatten, typesOf, valuesOf } from '../../json-schema/diff/node';
import type { Schema } from '../../json-schema/walk';
import { propertiesOf } from '../../json-schema/walk';
import type { Recorded } from '../offer';
import { isPositional, spellingOf } from '../offer';
import type { Task, TaskParameter } from '../reader';
import { type Sent, sentWords } from './sent-words';

export interface Misfit {
  /** A value is `misplaced`, one that the task wants is `missing`, or a call is `unsafe` in some other way. */
  kind: 'misplaced' | 'missing' | 'unsafe';
  text: string;
  argument?: string;
}

export interface Fit {
  /** For each argument, the parameter that it is meant for; null when that is gone. */
  links: Map<string, TaskParameter | null>;
  misfits: Misfit[];
  /** The fixed words up to the task's name, and all that follows. Absent when it runs something else. */
  line?: { start: string[]; rest: Sent[] };
}

export function fitOf(
  capability: Capability,
  recorded: Recorded,
  task: Task,
  parameters: TaskParameter[],
): Fit {
  const fit: Fit = { links: new Map(), misfits: [], line: lineOf(capability, task) };
  if (!fit.line) return fit;
  const supplied = new Set<TaskParameter>();
  linkVariables(capability, recorded, parameters, fit, supplied);
  if (takesOrderedWords(task)) linkWords(capability, recorded, task, parameters, fit, supplied);
  else {
    const rest = capability.parameters.find(({ delivery }) => delivery.as === 'rest');
    const taker = parameters.find(isPositional);
    if (rest && (taker || recorded?.has('rest'))) fit.links.set(rest.name, taker ?? null);
  }

  for (const [argument, parameter] of fit.links) {
    if (parameter === null && !fit.misfits.some((one) => one.argument === argument))
      fit.misfits.push({
        kind: 'unsafe',
        argument,
        text: `the task no longer uses \`${argument}\``,
      });
    if (!parameter) continue;
    const { access, defaultFrom } = capability.parameters.find(
      ({ name }) => name === argument,
    ) as Parameter;
    if (
      isRequired(capability, argument) ||
      defaultFrom ||
      Object.hasOwn(capability.defaults, argument) ||
      parameter.delivery.rest
    )
      supplied.add(parameter);
    const copied = recorded?.get(parameter.name);
    if (
      copied !== undefined &&
      copied === own(capability.defaults, argument) &&
      copied !== parameter.fallback
    )
      fit.misfits.push({
        kind: 'missing',
        argument,
        text: `the default of \`${argument}\` is no longer the task's`,
      });
    const { enum: offered } = Object(own(propertiesOf(capability.argsSchema), argument));
    const refused =
      parameter.choices && offered?.find((one: unknown) => !parameter.choices?.includes(`${one}`));
    if (refused !== undefined)
      fit.misfits.push({
        kind: 'missing',
        argument,
        text: `the task no longer takes \`${refused}\` for \`${argument}\``,
      });
    const danger = access === 'caller' && dangerOf(capability, argument, parameter);
    if (danger)
      fit.misfits.push({ kind: 'unsafe', argument, text: `\`${argument}\` is unsafe: ${danger}` });
  }
  for (const parameter of parameters) {
    const isLinked = [...fit.links.values()].includes(parameter);
    // A variable that an author has taken out, or that was never offered, comes from the environment.
    const isLeftOut =
      parameter.delivery.env && (parameter.withheld || recorded?.has(parameter.name));
    // Arguments are shared by all platforms, so one that only some need is optional.
    if (
      parameter.isRequired &&
      !supplied.has(parameter) &&
      !(isLinked ? capability.platforms !== undefined || parameter.delivery.env : isLeftOut)
    )
      fit.misfits.push({
        kind: 'missing',
        text: `the task now requires \`${spellingOf(parameter)}\``,
      });
  }
  return fit;
}

export function takesOrderedWords({ runner }: Pick<Task, 'runner'>): boolean {
  return runner === 'just' || runner === 'mise';
}

function lineOf(capability: Capability, task: Task): Fit['line'] {
  const words = [capability.executionTarget.command ?? '', ...sentWords(capability)];
  const runner = capability.importedFrom?.runner;
  const program = words.findIndex(
    (word) => typeof word === 'string' && programName(word) === runner,
  );
  const names = [task.task, ...(task.aliases ?? [])];
  const first =
    program + (/^(just|task|make)$/.test(`${runner}`) || words[program + 1] !== 'run' ? 1 : 2);
  const end = words.findIndex(
    (word, index) =>
      index >= first &&
      names.includes(word as string) &&
      !/^--(just|task)file$/.test(`${words[index - 1]}`),
  );
  if (program === -1 || end === -1) return undefined;
  return {
    start: words.slice(0, end + 1).filter((word) => typeof word === 'string'),
    rest: words.slice(end + 1),
  };
}

function linkVariables(
  capability: Capability,
  recorded: Recorded,
  parameters: TaskParameter[],
  { links, line }: Fit,
  supplied: Set<TaskParameter>,
): void {
  for (const { name, delivery } of capability.parameters) {
    if (delivery.as !== 'env') continue;
    const parameter = parameters.find((one) => one.delivery.env === delivery.variable);
    const { description } = Object(own(propertiesOf(capability.argsSchema), name));
    const wasImported =
      recorded?.has(delivery.variable) ??
      new RegExp(`^Sets ${delivery.variable}\\b`).test(description);
    if (parameter || wasImported) links.set(name, parameter ?? null);
  }
  for (const parameter of parameters) {
    const { env } = parameter.delivery;
    if (
      env &&
      (capability.envFiles ||
        own(capability.executionTarget.env, env) !== undefined ||
        line?.rest.some((word) => `${word}`.startsWith(`${env}=`)))
    )
      supplied.add(parameter);
  }
}

function linkWords(
  capability: Capability,
  recorded: Recorded,
  task: Task,
  parameters: TaskParameter[],
  { links, misfits, line }: Fit,
  supplied: Set<TaskParameter>,
): void {
  const places = parameters.filter(isPositional);
  const earlier = capability.platforms
    ? []
    : [...(recorded?.keys() ?? [])].filter((name) => !name.startsWith('-'));
  const misplace = (argument: string, text: string): void =>
    void misfits.push({ kind: 'misplaced', argument, text });
  const queue = (line?.rest ?? []).filter((word) => word !== '--');
  for (let index = 0, word = queue.shift(); word !== undefined; word = queue.shift()) {
    const flag = typeof word === 'string' ? word : word.flag;
    const option =
      flag &&
      parameters.find(({ delivery }) => delivery.flag === flag || delivery.falseFlag === flag);
    if (option) {
      const value = typeof word === 'string' && option.type !== 'boolean' ? queue.shift() : word;
      if (typeof value === 'object') links.set(value.argument, option);
      else supplied.add(option);
      continue;
    }
    const place = places[index] ?? (places.at(-1)?.type === 'list' ? places.at(-1) : undefined);
    if (typeof word === 'string') {
      const meant = earlier[index++];
      if (place) supplied.add(place);
      if (meant !== undefined && meant !== place?.name)
        misfits.push({
          kind: 'misplaced',
          text: `\`${word}\` was meant for \`${meant}\`, which has moved or gone`,
        });
      continue;
    }
    const { argument } = word;
    const isNamed = (name: string): boolean => lettersOf(name) === lettersOf(argument);
    if (word.flag !== undefined) {
      // Words that are passed on unread may be anything.
      if (place?.type === 'list' && !recorded?.has(word.flag)) continue;
      links.set(argument, parameters.find(({ name }) => isNamed(name)) ?? null);
      misplace(argument, `the task has no option \`${word.flag}\``);
      continue;
    }
    const { delivery, shape } = capability.parameters.find(
      ({ name }) => name === argument,
    ) as Parameter;
    const names = [...parameters.map(({ name }) => name), ...earlier];
    const meant = names.find((name) => name === argument) ?? names.find(isNamed) ?? earlier[index];
    index++;
    if (
      meant === undefined &&
      delivery.as === 'rest' &&
      !place?.isGeneric &&
      (place || task.runner === 'mise') &&
      place?.type !== 'list'
    ) {
      // An author has chosen to leave all the words to the caller.
      for (const one of parameters) supplied.add(one);
      continue;
    }
    const parameter = meant === undefined ? place : parameters.find(({ name }) => name === meant);
    links.set(argument, parameter ?? null);
    if (!place) misplace(argument, `the task has no place for \`${argument}\``);
    else if (parameter !== place)
      misplace(argument, `\`${argument}\` would arrive as \`${place.name}\``);
    else if (shape.types.includes('array') && place.type !== 'list')
      misplace(argument, `\`${argument}\` is a list, and the task takes one word`);
  }
}

function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}

function dangerOf(
  { argsSchema, parameters }: Capability,
  argument: string,
  { withheld, pattern, delivery }: TaskParameter,
): string | undefined {
  const schema = own(propertiesOf(argsSchema), argument);
  // With choices, a number or a switch, a caller cannot write code.
  const rules = flatten(schema, argsSchema) || {};
  const word = (rules.items ? flatten(rules.items as Schema, argsSchema) : rules) || {};
  const isFreeText = !valuesOf(word) && typesOf(word).includes('string');
  if (withheld && (withheld.kind !== 'code' || isFreeText)) return withheld.reason;
  if (pattern && admitsMoreThan(pattern, schema, argsSchema))
    return 'the task would not keep every value that it allows as it is';
  const sent = parameters.find(({ name }) => name === argument)?.delivery;
  if (delivery.with && !(sent?.as === 'env' && isDeepStrictEqual(sent.with, delivery.with)))
    return 'the Taskfile or its env file may replace the value';
  return undefined;
}
