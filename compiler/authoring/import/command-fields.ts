// The fields of a manifest that say how a task is called: the short form, where it can say that.
import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../../runtime/base/api';
import { shellLine } from '../../../runtime/base/shell-line';
import { PLATFORMS } from '../../../runtime/catalog/capability';
import { PLAIN_PATTERNS } from '../../../runtime/validation/plain-words';
import { parseArgSpec } from '../../build/resolve/short/arg-spec';
import { codeHoldingValue } from '../../build/resolve/short/code-guards';
import { Mistake } from '../../build/resolve/short/mistake';
import type { Call, TaskParameter } from '../../runners/reader';
import type { Fields } from '../../schemas/types';
import type { Argument } from './arguments';

export interface Form {
  /** The word of the call that names the task's file. */
  file: string;
  /** An entry that is being updated keeps `executionTarget`, or `argsSchema`, if it has that. */
  hasLongTarget?: boolean;
  hasLongArgs?: boolean;
}

export function commandFields(call: Call, all: Argument[], form: Form): Fields {
  const { command, args, cwd, isFromAnyFolder, platforms } = call;
  const words = [command, ...args];
  const hasVariants = Object.values(platforms ?? {}).some(Boolean);
  const isPlaced = all.every(canBePlaced);
  const needsLongTarget =
    form.hasLongTarget ||
    words.some((word) => /[{}\n]/.test(word)) ||
    (!isPlaced && args.includes('--')) ||
    codeHoldingValue([
      ...words.map((text) => ({ text })),
      ...all.flatMap(({ delivery }) => [{ text: delivery?.flag ?? '' }, { text: '', value: 'it' }]),
    ]);
  if (needsLongTarget && !isFromAnyFolder && !hasVariants) {
    // A variable's words go ahead of the `--`, after which Task reads none.
    const early = all.filter(({ delivery }) => delivery?.with).map(({ name }) => ({ arg: name }));
    const placed = args.at(-1) === '--' ? [...args.slice(0, -1), ...early, '--'] : args;
    return {
      executionTarget: { command, args: placed, ...(cwd && { cwd }) },
      ...(platforms && { platforms: platforms as Fields['platforms'] }),
      ...schemaFields(all, form),
      ...mapOf(
        all.map(({ name, delivery }) => [name, delivery]),
        'argMap',
      ),
    };
  }

  const start = words.map((word, index) =>
    isFromAnyFolder && word === form.file && /^--\w+file$/.test(words[index - 1] ?? '')
      ? `{root}/${shellLine([word])}`
      : shellLine([word]),
  );
  const lineFor = (parameters: TaskParameter[]): string => {
    const own = parameters.flatMap((parameter) =>
      all
        .filter((one) => one.parameter?.name === parameter.name)
        .map((one) => ({ ...one, delivery: parameter.delivery })),
    );
    const flags = own.filter(({ delivery }) => delivery.flag);
    const positions = own.filter(
      ({ delivery }) => delivery.position !== undefined || delivery.rest,
    );
    const dashes = positions.some(({ delivery }) => delivery.afterDoubleDash) ? ['--'] : [];
    return [
      ...start,
      ...(isPlaced || hasVariants
        ? [...flags.flatMap(placeholderOf), ...dashes, ...positions.flatMap(placeholderOf)]
        : []),
    ].join(' ');
  };
  const isImplied = ({ name, parameter, schema }: Argument): boolean =>
    name === 'rest' &&
    parameter?.isGeneric === true &&
    isDeepStrictEqual(schema, {
      type: 'array',
      items: { type: 'string' },
      description: parameter.description,
    });
  const declared = all.filter((one) => !isImplied(one) || form.hasLongArgs || !isPlaced);
  const isInEnv = ({ delivery = {} }: Argument): boolean =>
    `${Object.keys(delivery)}` === 'env' && !form.hasLongArgs;
  const entryOf = (argument: Argument): TaskParameter['delivery'] | undefined => {
    const { name, delivery, parameter } = argument;
    if (isInEnv(argument)) return undefined;
    if (!parameter || delivery?.env || !(isPlaced || hasVariants)) return delivery;
    if (delivery?.rest) return name === 'rest' ? undefined : delivery;
    return delivery?.allowDash ? { allowDash: true } : undefined;
  };
  const variants = PLATFORMS.flatMap((platform): [string, object | null][] => {
    const parameters = platforms?.[platform] === undefined ? call.parameters : platforms[platform];
    if (parameters === null) return [[platform, null]];
    const without = all
      .filter(
        ({ parameter }) => parameter && !parameters.some(({ name }) => name === parameter.name),
      )
      .map(({ name }) => name);
    const run = lineFor(parameters);
    const changes = {
      ...(run !== lineFor(call.parameters) && { run }),
      ...(without.length > 0 && { without }),
    };
    return Object.keys(changes).length > 0 ? [[platform, changes]] : [];
  });
  return {
    run: lineFor(call.parameters),
    ...(cwd && { cwd: cwd.replace(/[{}]/g, '$&$&') }),
    ...(isFromAnyFolder && { cwd: { path: '.', relativeTo: 'process' } }),
    ...(variants.length > 0 && { platforms: Object.fromEntries(variants) }),
    ...schemaFields(declared, form),
    ...mapOf(
      all.filter(isInEnv).map(({ name, delivery }) => [`${delivery?.env}`, `{${name}}`]),
      'env',
    ),
    ...mapOf(
      declared.map((one) => [one.name, entryOf(one)]),
      'argMap',
    ),
  };
}

function mapOf(entries: [string, unknown][], key: 'args' | 'env' | 'argMap'): Fields {
  const kept = entries.filter(([, value]) => value !== undefined);
  return kept.length > 0 ? { [key]: Object.fromEntries(kept) } : {};
}

/** A line cannot repeat a flag, or send another for `false`. */
function canBePlaced({ delivery = {}, schema, parameter }: Argument): boolean {
  return (
    !parameter ||
    !delivery.flag ||
    (schema.type !== 'array' && (schema.type !== 'boolean' || schema.default === false))
  );
}

function placeholderOf({ name, delivery = {}, schema, isRequired, parameter }: Argument): string[] {
  // The words after `--` go last anyway.
  if (delivery.rest) return name === 'rest' || !parameter?.isGeneric ? ['{...}'] : [];
  if (schema.type === 'boolean') return [`[{${name}?} ${delivery.flag}]`];
  if (delivery.flag) return [`[${delivery.flag} {${name}}]`];
  return [isRequired || 'default' in schema ? `{${name}}` : `[{${name}}]`];
}

function schemaFields(all: Argument[], { hasLongArgs }: Form): Fields {
  if (!hasLongArgs)
    return mapOf(
      all.map(({ name, schema, isRequired, written }) => [
        isRequired || 'default' in schema ? name : `${name}?`,
        written ?? shortSchema(schema),
      ]),
      'args',
    );
  const required = all.filter(({ isRequired }) => isRequired).map(({ name }) => name);
  const properties = Object.fromEntries(all.map(({ name, schema }) => [name, schema]));
  return { argsSchema: { type: 'object', properties, ...(required.length > 0 && { required }) } };
}

/** `TYPE [= default] [# description]`, if that reads back as the same schema. */
function shortSchema(schema: JsonObject): string | JsonObject {
  const word = (schema.items ?? schema) as JsonObject;
  const plain = Object.entries(PLAIN_PATTERNS).find(([, pattern]) => pattern === word.pattern)?.[0];
  const type =
    (word.enum as string[] | undefined)?.join(' | ') ??
    plain ??
    (word.writeOnly ? 'secret' : word.type);
  const text = [
    schema.items ? `${type}[]` : type,
    ...('default' in schema
      ? ['=', JSON.stringify(schema.default).replace(/^"([A-Za-z][\w./-]*)"$/, '$1')]
      : []),
    ...(schema.description ? ['#', schema.description] : []),
  ].join(' ');
  try {
    return isDeepStrictEqual(parseArgSpec(text), { schema }) ? text : schema;
  } catch (error) {
    if (error instanceof Mistake) return schema;
    throw error;
  }
}
