// The words of a `run` line that hold placeholders. The build has parsed and checked them.
import type { Json, JsonObject } from '../base/api';
import { CapabilityError } from '../base/errors';
import { own } from '../base/json-value';
import type { JoinedWord, WordGroup } from '../catalog/capability';
import { itemsOf, textOf, unsafeArgument, type Word, withoutNul, wouldBeOption } from './words';

export function fillTemplate(template: string | JoinedWord | WordGroup, args: JsonObject): Word[] {
  if (typeof template === 'string') return [{ text: template }];
  if ('parts' in template) return fillWord(template, args);
  const { ifGiven = [], ifTrue = [], words } = template;
  const isMet = (name: string): boolean =>
    ifTrue.includes(name) ? own(args, name) === true : hasValue(args, name);
  const missing = [...ifGiven, ...ifTrue].find((name) => !isMet(name));
  if (missing === undefined) return words.flatMap((word) => fillTemplate(word, args));
  const given = template.needsAll?.find(isMet);
  if (given !== undefined)
    throw new CapabilityError(
      'invalid_args',
      `\`${given}\` is sent only together with \`${missing}\``,
    );
  return [];
}

function hasValue(args: JsonObject, name: string): boolean {
  const value = own(args, name) ?? [];
  return !Array.isArray(value) || value.length > 0;
}

function fillWord(
  { parts, after = [], needsItem, allowDash }: JoinedWord,
  args: JsonObject,
): Word[] {
  const names = parts.flatMap((part) => (typeof part === 'string' ? [] : part.arg));
  const [argument = ''] = names;
  const valueFor = (name: string): Json => {
    const value = own(args, name) ?? null;
    if (value === null)
      throw new CapabilityError(
        'invalid_args',
        `\`${name}\` needs a value, since the command has a place for it`,
      );
    if (Array.isArray(value) && parts.length > 1)
      throw unsafeArgument(name, 'is a list, which cannot be a part of one word');
    return value;
  };
  const texts =
    parts.length === 1
      ? itemsOf(argument, valueFor(argument))
      : [
          parts
            .map((part) => (typeof part === 'string' ? part : textOf(valueFor(part.arg))))
            .join(''),
        ];
  if (needsItem && texts.length === 0)
    throw unsafeArgument(
      argument,
      'is empty, so the next word could become the value of the option before it',
      `give it an item; an author can put it in a group, as [{${argument}}] or with its option`,
    );
  const skipped = after.find((name) => !hasValue(args, name));
  if (skipped !== undefined && texts.length > 0)
    throw new CapabilityError(
      'invalid_args',
      `\`${argument}\` needs \`${skipped}\`, whose position it would take`,
    );
  if (!allowDash && typeof parts[0] !== 'string' && texts.some((text) => text.startsWith('-')))
    throw wouldBeOption(argument);
  return texts.map((text) => ({ text: withoutNul(argument, text), argument }));
}
