import type { Json } from '../base/api';
import { CapabilityError } from '../base/errors';
import { significantDigits, withoutStrings } from '../base/json-value';
import type { JsonType, Shape } from '../catalog/capability';

const TEXT: Shape = { types: [], freeText: true };
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$/;

/**
 * The value that the words given for one argument stand for. Text that the schema gives no other
 * reading stays text, and validation then says what was expected.
 */
export function convertWords(name: string, words: string[], shape: Shape): Json {
  const [first = ''] = words;
  if (!shape.types.includes('array')) {
    if (words.length === 1) return convert(name, first, shape);
    if (shape.types.length === 0) return words;
    throw new CapabilityError(
      'invalid_args',
      `\`${name}\` takes one value, and was given ${words.length}`,
    );
  }
  const items = shape.items ?? TEXT;
  if (words.length === 1) {
    const single = shape.types.filter((type) => type !== 'array' && type !== 'null');
    const itemCouldBeIt =
      items.types.length === 0 || items.types.includes('string') || items.types.includes('array');
    const value = convert(name, first, { ...shape, types: itemCouldBeIt ? single : shape.types });
    const isWhole = typeof value === 'string' ? single.includes('string') : true;
    if (isWhole) return value;
  }
  return words.map((word) => convert(name, word, items));
}

function convert(name: string, text: string, shape: Shape): Json {
  if (shape.freeText || shape.choices?.includes(text)) return text;
  const allows = (type: JsonType): boolean => shape.types.includes(type);
  if ((text === 'true' || text === 'false') && allows('boolean')) return text === 'true';
  if (text === 'null' && allows('null') && !allows('string')) return null;
  if (NUMBER.test(text) && (allows('number') || allows('integer'))) {
    const staysText =
      allows('string') &&
      !shape.choices &&
      (`${Number(text)}` !== text || (!allows('number') && text.includes('.')));
    return staysText ? text : exactNumber(name, text);
  }
  const opening = text.trimStart()[0];
  const isJson = (opening === '{' && allows('object')) || (opening === '[' && allows('array'));
  return isJson ? parseExactJson(name, text) : text;
}

function exactNumber(name: string, text: string): number {
  if (
    Number.isFinite(Number(text)) &&
    significantDigits(text) === significantDigits(`${Number(text)}`)
  )
    return Number(text);
  throw new CapabilityError(
    'invalid_args',
    `\`${name}\` has a number that cannot be carried exactly`,
    'an author can declare it as a string',
  );
}

export function parseExactJson(name: string, text: string): Json {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw new CapabilityError(
      'invalid_args',
      `\`${name}\` is not valid JSON`,
      `quote it for your shell, as in '{"key":"value"}'`,
    );
  }
  const tokens = withoutStrings(text);
  for (const [number] of tokens.matchAll(/-?\d[\d.eE+-]*/g)) exactNumber(name, number);
  if (tokens.split(':').length - 1 !== countKeys(value)) {
    throw new CapabilityError(
      'invalid_args',
      `\`${name}\` has a key twice, so one value would be lost`,
    );
  }
  return value;
}

function countKeys(root: Json): number {
  let count = 0;
  // Not recursive: the depth has not been checked yet.
  for (const pending = [root]; pending.length > 0;) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null) continue;
    const children = Object.values(value);
    if (!Array.isArray(value)) count += children.length;
    for (const child of children) pending.push(child);
  }
  return count;
}
