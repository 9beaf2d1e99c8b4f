import { printParseErrorCode, visit } from 'jsonc-parser';
import type { Json, JsonObject } from '../../../runtime/base/api';
import { MAX_NESTING, mayBeRounded } from '../../../runtime/base/json-value';
import type { Code } from '../../diagnostics/codes';
import type { Collector } from '../../diagnostics/collector';
import { locationAt, type SourceFile, wholeFile } from '../../diagnostics/place';

const SYNTAX_ERRORS: Record<string, string> = {
  InvalidNumberFormat: 'this is not a number',
  PropertyNameExpected: 'a key in double quotes should be here',
  ValueExpected: 'a value should be here',
  ColonExpected: 'a colon is missing before this',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a closing `}` is missing',
  CloseBracketExpected: 'a closing `]` is missing',
  EndOfFileExpected: 'the file goes on after its one JSON value',
  UnexpectedEndOfComment: 'this comment is never closed',
  UnexpectedEndOfString: 'this string is not closed on its line',
  UnexpectedEndOfNumber: 'this number is not finished',
  InvalidUnicode: 'this string has a malformed `\\u` escape',
  InvalidEscapeCharacter: 'this string has a backslash that escapes nothing; write `\\\\` or `/`',
  InvalidCharacter: 'this string holds a raw control character, such as a tab; write `\\t`',
};
const STRAY_TEXT: [RegExp, string][] = [
  [/^[\u2018-\u201f]/, 'these are smart quotes; JSON needs the plain `"`'],
  [/^'/, 'JSON strings need double quotes, not single ones'],
  [
    /^[\u00a0\u2000-\u200d\u202f\u2060\u3000\ufeff]/,
    'this is an invisible or non-breaking space; use a plain one',
  ],
  [/^(<{7}|={7}|>{7})/, 'this is an unresolved merge conflict'],
  [/^```/, 'this is a Markdown code fence; remove it'],
  [/^#/, 'a comment starts with `//`, not `#`'],
  [/^(True|False|None|TRUE|FALSE|NULL)\b/, 'JSON spells these `true`, `false` and `null`'],
];
/** Bounds are often the limits of a 64-bit integer, and rounding them harms nothing. */
const BOUND = /^(exclusiveM|m)(in|ax)imum$/;

class Stop extends Error {}

/** Parses JSON with comments and trailing commas. Undefined when its syntax is broken. */
export function parseSource(source: SourceFile, report: Collector): Json | undefined {
  if (source.text.trim() === '') {
    report.add('invalid-json', wholeFile(source.name), 'the file is empty', {
      help: 'write a JSON object in it, or delete it',
    });
    return undefined;
  }
  const complain = (code: Code, offset: number, length: number, message: string): void =>
    report.add(code, locationAt(source, offset, length), message);

  const top: Json[] = [];
  const open: (JsonObject | Json[])[] = [top];
  let key = '';
  const add = (value: Json): void => {
    const parent = open.at(-1) as JsonObject | Json[];
    if (Array.isArray(parent)) parent.push(value);
    else if (key !== '__proto__') parent[key] = value;
  };
  const begin = (container: JsonObject | Json[], offset: number): void => {
    if (open.length > MAX_NESTING) {
      complain(
        'limit-exceeded',
        offset,
        1,
        `this is nested past the limit of ${MAX_NESTING} levels`,
      );
      throw new Stop();
    }
    add(container);
    open.push(container);
  };

  try {
    visit(
      source.text,
      {
        onObjectBegin: (offset) => begin({}, offset),
        onArrayBegin: (offset) => begin([], offset),
        onObjectEnd: () => void open.pop(),
        onArrayEnd: () => void open.pop(),
        onObjectProperty(name, offset, length) {
          key = name;
          if (name === '__proto__')
            complain('invalid-value', offset, length, '`__proto__` cannot be a key');
          if (!name.isWellFormed())
            complain('invalid-value', offset, length, 'this key holds half of a surrogate pair');
          if (Object.hasOwn(open.at(-1) as JsonObject, name)) {
            complain('duplicate-key', offset, length, `\`${name}\` is given twice`);
          }
        },
        onLiteralValue(value, offset, length) {
          if (
            typeof value === 'number' &&
            (!Number.isFinite(value) || (mayBeRounded(value) && !BOUND.test(key)))
          ) {
            complain('inexact-number', offset, length, 'this number is too large to carry exactly');
          }
          add(value);
        },
        // What follows a syntax error is mostly its echo, so only the first is reported.
        onError(error, offset, length) {
          const rest = source.text.slice(offset, offset + 8);
          const stray = STRAY_TEXT.find(([pattern]) => pattern.test(rest))?.[1];
          const message = stray ?? SYNTAX_ERRORS[printParseErrorCode(error)];
          complain(
            'invalid-json',
            offset,
            length,
            message ?? 'this is not JSON; keys and text need double quotes',
          );
          throw new Stop();
        },
      },
      { allowTrailingComma: true },
    );
  } catch (error) {
    if (error instanceof Stop) return undefined;
    throw error;
  }
  return top[0];
}
