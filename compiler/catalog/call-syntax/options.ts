import { usageError } from '../../../runtime/base/errors';
import { own } from '../../../runtime/base/json-value';
import { didYouMean } from '../../../runtime/base/suggest';
import { joinWords, kebabCase } from '../../../runtime/base/text';

export interface OptionSpec {
  help: string;
  /** The name of its value in help. An option without one is a switch. */
  value?: string;
  choices?: readonly string[];
  short?: string;
  /** It grants something, so `axf run` takes it only before the path. */
  grants?: true;
  /** `axf run` takes it only before the path, so that it never takes a capability's own flag. */
  beforePath?: true;
  /** After the path it goes to a capability that takes undeclared flags. */
  yields?: true;
}

export type OptionSpecs = Record<string, OptionSpec>;

/** Each option that was given, with its values in order. */
export type Options = Map<string, string[]>;

export const COMMON_OPTIONS: OptionSpecs = {
  json: { help: 'Print one JSON document' },
  'project-root': {
    value: 'DIR',
    grants: true,
    help: 'The project, if not the nearest with axf.workspace.json',
  },
  help: { short: 'h', help: 'Show this help' },
};

export const EXECUTION_ROOT_OPTION: OptionSpecs = {
  'execution-root': { value: 'DIR', grants: true, help: 'The folder that commands run in' },
};

export function lastValue(options: Options, name: string): string | undefined {
  return options.get(name)?.at(-1);
}

export function wholeNumber(options: Options, name: string): number | undefined {
  const text = lastValue(options, name);
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text)) return Number(text);
  throw usageError(`--${name} takes a whole number`);
}

export function isOptionWord(word: string): boolean {
  return word.length > 1 && word[0] === '-' && !'0123456789.'.includes(word[1] as string);
}

/** `--name=value` as its two halves. */
export function splitOption(word: string): { flag: string; inline: string | undefined } {
  const equals = word.indexOf('=');
  return equals === -1
    ? { flag: word, inline: undefined }
    : { flag: word.slice(0, equals), inline: word.slice(equals + 1) };
}

export function optionNamed(flag: string, specs: OptionSpecs): string | undefined {
  if (!flag.startsWith('--'))
    return Object.keys(specs).find((name) => `-${specs[name]?.short}` === flag);
  const name = own(specs, flag.slice(2)) ? flag.slice(2) : kebabCase(flag.slice(2));
  return own(specs, name) && name;
}

/** Records the option in `word`, taking its value from the front of `queue` when it needs one. */
export function takeOption(
  name: string,
  word: string,
  queue: string[],
  specs: OptionSpecs,
  options: Options,
): void {
  const { value: valueName, choices } = specs[name] as OptionSpec;
  const { inline } = splitOption(word);
  if (valueName === undefined && inline !== undefined) throw usageError(`--${name} takes no value`);
  const value = valueName === undefined ? '' : (inline ?? queue.shift());
  if (value === undefined)
    throw usageError(`--${name} needs a value`, `write --${name} ${valueName}`);
  if (choices && !choices.includes(value)) {
    throw usageError(`--${name} takes ${joinWords(choices, 'or')}`, didYouMean(value, choices));
  }
  options.set(name, [...(options.get(name) ?? []), value]);
}

/** With `stopAtOperand`, the first bare word and all that follows it are left as operands. */
export function readOptions(
  words: readonly string[],
  specs: OptionSpecs,
  command: string,
  stopAtOperand = false,
): { options: Options; operands: string[] } {
  const options: Options = new Map();
  const operands: string[] = [];
  const queue = [...words];
  for (let word = queue.shift(); word !== undefined && word !== '--'; word = queue.shift()) {
    if (!isOptionWord(word)) {
      operands.push(word);
      if (stopAtOperand) break;
      continue;
    }
    const { flag } = splitOption(word);
    const name = optionNamed(flag, specs);
    if (name === undefined) {
      const hint = didYouMean(flag.replace(/^-+/, ''), Object.keys(specs), '--');
      const advice = stopAtOperand
        ? "a capability's arguments go after its path"
        : `see \`${command} --help\``;
      throw usageError(`\`${command}\` has no option \`${flag}\``, hint ?? advice);
    }
    takeOption(name, word, queue, specs, options);
  }
  return { options, operands: operands.concat(queue) };
}
