import type { JsonObject } from '../../../runtime/base/api';
import { CapabilityError } from '../../../runtime/base/errors';
import { isObject } from '../../../runtime/base/json-value';
import { convertWords, parseExactJson } from '../../../runtime/call/convert-text';
import type { Capability, Parameter } from '../../../runtime/catalog/capability';
import { bareWordParameters } from '../../../runtime/plan/argv';
import {
  isOptionWord,
  lastValue,
  type Options,
  optionNamed,
  splitOption,
  takeOption,
} from './options';
import { isSwitch, openToCaller, parameterNamed } from './parameter-names';
import { RUN_OPTIONS } from './run-options';

/** The words of `axf run`, split at the end of the path. */
export interface RunLine {
  before: string[];
  after: string[];
}

export interface ReadArguments {
  args: JsonObject;
  /** The names of those that were typed one by one, and not given in --args. */
  typed: string[];
}

type Named = Pick<Parameter, 'name' | 'shape'>;

/** The words that were given for each argument, before they are converted. */
type Given = Map<string, Named & { words: string[] }>;

/**
 * Turns the words after the path into a capability's arguments. axf's own options among them are
 * added to `options`, even when the line is refused, so that --json and --help still apply.
 */
export function readArguments(
  capability: Capability,
  line: RunLine,
  options: Options,
  readStdin: () => string,
): ReadArguments {
  const open = openToCaller(capability.parameters);
  const given: Given = new Map();
  const bare: string[] = [];
  const misplaced: string[] = [];
  const kept: string[] = [];
  let firstError: unknown;

  const queue = [...line.after];
  while (queue.length > 0 && queue[0] !== '--') {
    const start = line.after.length - queue.length;
    const word = queue.shift() as string;
    let isMisplaced = false;
    try {
      if (!isOptionWord(word)) bare.push(word);
      else isMisplaced = readFlag(word, queue, capability, open, given, options);
    } catch (error) {
      firstError ??= error;
    }
    (isMisplaced ? misplaced : kept).push(
      ...line.after.slice(start, line.after.length - queue.length),
    );
  }
  if (firstError) throw firstError;

  const rest = open.find(({ delivery }) => delivery.as === 'rest');
  for (const word of queue.slice(1)) {
    if (rest) add(given, rest, word);
    else bare.push(word);
  }
  const args = wholeArguments(options, readStdin);
  assignBareWords(capability, bare, given, args);
  for (const { name, shape, words } of given.values()) {
    if (Object.hasOwn(args, name))
      throw new CapabilityError(
        'invalid_args',
        `\`${name}\` is given both by itself and in --args`,
      );
    if (name === '__proto__') throw errors().unknownFlag(capability, `--${name}`);
    args[name] = name === rest?.name ? words : convertWords(name, words, shape);
  }
  if (misplaced.length > 0)
    throw errors().misplacedGrant(capability, args, [
      ...misplaced,
      ...line.before,
      ...kept,
      ...queue,
    ]);
  return { args, typed: [...given.keys()] };
}

function add(given: Given, { name, shape }: Named, word: string): void {
  const known = given.get(name);
  if (known) known.words.push(word);
  else given.set(name, { name, shape, words: [word] });
}

/** Reads one flag and its value. True when it is an option that counts only before the path. */
function readFlag(
  word: string,
  queue: string[],
  capability: Capability,
  open: Parameter[],
  given: Given,
  options: Options,
): boolean {
  const { flag, inline } = splitOption(word);
  const typed = flag.startsWith('--') ? flag.slice(2) : undefined;
  const declared = typed === undefined ? undefined : parameterNamed(typed, open);
  const negated =
    !declared && typed?.startsWith('no-') ? parameterNamed(typed.slice(3), open) : undefined;
  if (negated?.shape.types.includes('boolean') && inline === undefined) {
    add(given, { name: negated.name, shape: { types: ['boolean'] } }, 'false');
    return false;
  }

  const option = declared ? undefined : optionNamed(flag, RUN_OPTIONS);
  const { takesUndeclared } = capability;
  const { grants, beforePath, yields } = RUN_OPTIONS[option ?? ''] ?? {};
  if (option !== undefined && !((beforePath ?? yields) && takesUndeclared)) {
    const isMisplaced = Boolean(grants ?? beforePath);
    takeOption(option, word, queue, RUN_OPTIONS, isMisplaced ? new Map() : options);
    return isMisplaced;
  }

  const parameter =
    declared ?? (typed && takesUndeclared ? { name: typed, shape: takesUndeclared } : undefined);
  if (!parameter) throw errors().unknownFlag(capability, flag);
  const value = inline ?? (isSwitch(parameter.shape) ? 'true' : queue.shift());
  if (value === undefined) throw new CapabilityError('invalid_args', `\`${flag}\` needs a value`);
  add(given, parameter, value);
  return false;
}

function wholeArguments(options: Options, readStdin: () => string): JsonObject {
  const text = lastValue(options, 'args');
  if (text === undefined) return {};
  if (options.get('args')?.length !== 1)
    throw new CapabilityError('invalid_args', '--args is given twice');
  const args = parseExactJson('--args', text === '-' ? readStdin() : text);
  if (isObject(args)) return args;
  throw new CapabilityError('invalid_args', '--args must be a JSON object');
}

/** Bare words fill the positions that were not given by name. An array takes all that is spare. */
function assignBareWords(
  capability: Capability,
  bare: string[],
  given: Given,
  args: JsonObject,
): void {
  if (bare.length === 0) return;
  const free = bareWordParameters(capability).filter(
    ({ name, access }) => access === 'caller' && !given.has(name) && !Object.hasOwn(args, name),
  );
  const required = (capability.argsSchema.required ?? []) as string[];
  for (const [index, parameter] of free.entries()) {
    const reserved = free.slice(index + 1).filter(({ name }) => required.includes(name)).length;
    const count = parameter.shape.types.includes('array') ? Math.max(1, bare.length - reserved) : 1;
    for (const word of bare.splice(0, count)) add(given, parameter, word);
  }
  if (bare.length > 0) throw errors().unexpectedWord(capability, bare[0] as string);
}

// Loaded on use: most lines are right.
function errors(): typeof import('./run-line-errors') {
  return require('./run-line-errors');
}
