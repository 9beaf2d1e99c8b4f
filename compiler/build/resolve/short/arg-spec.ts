// Parses `TYPE [= default] [# description]`, the short way to declare an argument.
import type { Json, JsonObject } from '../../../../runtime/base/api';
import { CapabilityError } from '../../../../runtime/base/errors';
import { MAX_NESTING, mayBeRounded, own } from '../../../../runtime/base/json-value';
import { didYouMean } from '../../../../runtime/base/suggest';
import { joinWords } from '../../../../runtime/base/text';
import { convertWords, parseExactJson } from '../../../../runtime/call/convert-text';
import { PLAIN_PATTERNS } from '../../../../runtime/validation/plain-words';
import { shapeOf } from '../../../json-schema/shape';
import { Mistake } from './mistake';

export interface ArgSpec {
  schema: JsonObject;
  /** The variable of `= $NAME`. */
  defaultFrom?: string;
}

const TYPES: Record<string, JsonObject> = {
  string: { type: 'string' },
  integer: { type: 'integer' },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  path: { type: 'string', format: 'workspace-path' },
  secret: { type: 'string', writeOnly: true },
  ...Object.fromEntries(
    Object.entries(PLAIN_PATTERNS).map(([name, pattern]) => [name, { type: 'string', pattern }]),
  ),
};
const SYNONYMS: Record<string, string> = {
  int: 'integer',
  bool: 'boolean',
  str: 'string',
  float: 'number',
  file: 'path',
};
const FORM = 'write TYPE [= default] [# description], as in "integer = 10 # How many"';

export function parseArgSpec(text: string): ArgSpec {
  const typeEnd = text.search(/[=#]|$/);
  const schema = typeIn(text.slice(0, typeEnd).trim());
  const spec: ArgSpec = { schema };
  let rest = text.slice(typeEnd);
  if (rest.startsWith('=')) {
    rest = rest.slice(1).trimStart();
    const [fromVariable, variable, hasFallback] =
      /^\$([A-Za-z_]\w*)(?:\s*(\?\?)\s*|(?=\s|$))/.exec(rest) ?? [];
    if (!fromVariable && rest.startsWith('$'))
      throw new Mistake(
        'this is not the name of a variable',
        'write `= $NAME` or `= $NAME ?? fallback`; put other text in double quotes',
      );
    if (variable) spec.defaultFrom = variable;
    rest = rest.slice(fromVariable?.length ?? 0);
    if (!variable || hasFallback) [schema.default, rest] = defaultIn(rest, schema);
  }
  const description = /^\s*(?:#(.*))?$/s.exec(rest);
  if (!description)
    throw new Mistake(
      'the default is more than one word',
      `put it in double quotes, or start the description with \`#\``,
    );
  if (description[1]?.trim()) schema.description = description[1].trim();
  if (schema.type === 'boolean' && typeof schema.default !== 'boolean')
    throw new Mistake(
      'a boolean needs a default of true or false',
      'write "boolean = false", or say what the command does without it',
    );
  return spec;
}

function typeIn(text: string): JsonObject {
  if (text.endsWith('[]')) {
    const item = text
      .slice(0, -2)
      .trim()
      .replace(/^\((.*)\)$/s, '$1');
    if (item.endsWith('[]'))
      throw new Mistake('a list of lists has no short form', 'write a JSON Schema in its place');
    return { type: 'array', items: typeIn(item.trim()) };
  }
  const known = own(TYPES, text);
  if (known) return { ...known };
  const choices = text.split('|').map((choice) => choice.trim());
  if (choices.length === 1) {
    if (text.endsWith('?'))
      throw new Mistake(
        '`?` marks the name as optional, not the type',
        'move it to the end of the key, as in "ref?": "string"',
      );
    const names = Object.keys(TYPES);
    const help =
      didYouMean(own(SYNONYMS, text) ?? text, names) ??
      `use ${joinWords([...names, 'choices such as `a | b`'], 'or')}`;
    throw new Mistake(
      text === '' ? 'the type is missing' : `\`${text}\` is not a type`,
      text === '' ? FORM : help,
    );
  }
  if (choices.some((choice) => !/^[^\s"'()[\]]+$/.test(choice)))
    throw new Mistake(
      'each choice must be one word, without quotes',
      'write them as `preview | production`, or use a JSON Schema with `enum`',
    );
  if (
    choices.every(
      (choice) => (own(TYPES, choice) && !own(PLAIN_PATTERNS, choice)) || choice === 'null',
    )
  )
    throw new Mistake(
      'these are types, and would be taken as the only words allowed',
      'write a JSON Schema with a list in `type`',
    );
  return { type: 'string', enum: [...new Set(choices)] };
}

/** The default at the start of `text`, and what follows it. */
function defaultIn(text: string, schema: JsonObject): [value: Json, rest: string] {
  const isJson = /^["[{]/.test(text);
  if (/^['\u2018-\u201f]/.test(text))
    throw new Mistake(
      'a default takes plain double quotes',
      'write it as a bare word, or as \\"two words\\"',
    );
  // JSON runs up to the first `#` that is outside a string.
  const written =
    (isJson ? /^(?:"(?:[^"\\]|\\.)*"|[^"#])*/s : /^(?!#(\s|$))\S*/).exec(text)?.[0] ?? '';
  if (written === '')
    throw new Mistake('the default is missing, or its quotes are not closed', FORM);
  try {
    const value = isJson
      ? parseExactJson('the default', written)
      : convertWords('the default', [written], shapeOf(schema, schema));
    if (!isCarried(value))
      throw new Mistake(
        'the default is too deep, or has a number too large to carry exactly',
        'simplify it',
      );
    return [value, text.slice(written.length)];
  } catch (error) {
    if (!(error instanceof CapabilityError)) throw error;
    throw new Mistake(error.message.replaceAll('`', ''), 'write a bare word, or JSON');
  }
}

function isCarried(value: Json, depth = 1): boolean {
  if (typeof value === 'number') return !mayBeRounded(value);
  return (
    typeof value !== 'object' ||
    value === null ||
    (depth < MAX_NESTING && Object.values(value).every((item) => isCarried(item, depth + 1)))
  );
}
