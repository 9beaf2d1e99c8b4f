// Values as the words of a command, and the refusals of those that no word can carry.
import type { Json } from '../base/api';
import { CapabilityError } from '../base/errors';

/** One word for the child, and the argument that it carries, so a refusal can name it. */
export interface Word {
  text: string;
  argument?: string;
}

export function unsafeArgument(name: string, reason: string, hint?: string): CapabilityError {
  return new CapabilityError('unsafe_argument', `\`${name}\` ${reason}`, hint);
}

export function itemsOf(name: string, value: Json): string[] {
  if (!Array.isArray(value)) return [textOf(value)];
  if (value.includes(null))
    throw unsafeArgument(name, 'holds a null item, which no word can carry');
  return value.map(textOf);
}

export function textOf(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function wellFormed(name: string, text: string): string {
  if (text.isWellFormed()) return text;
  throw unsafeArgument(name, 'holds a lone surrogate, which UTF-8 cannot carry');
}

export function withoutNul(name: string, text: string): string {
  if (!text.includes('\0')) return wellFormed(name, text);
  throw unsafeArgument(name, 'holds a NUL character', 'only standard input can carry one');
}

export function wouldBeOption(name: string): CapabilityError {
  return unsafeArgument(
    name,
    'starts with `-`, so the command would read it as an option',
    'an author can send it after `--`, or set `allowDash` in `argMap`; if it is a path, write ./-name',
  );
}
