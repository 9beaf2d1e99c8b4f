// Splits a `run` line into words, with a shell's quotes. No shell will see it.
import { Mistake } from './mistake';

export const NAME = '[A-Za-z_][\\w-]*';
/** A name, and the keys inside a step's output. */
export const PLACEHOLDER = `\\{(${NAME}(?:\\.[\\w-]+)*)\\}`;

export type Piece = string | { name: string };

export type WordToken = { kind: 'word'; pieces: Piece[]; isQuoted: boolean };
export type Token =
  WordToken | { kind: 'rest' } | { kind: 'group'; words: WordToken[]; conditions: string[] };

export interface RunLine {
  tokens: Token[];
  /** The names that stand in braces inside single quotes, where they are only text. */
  quotedNames: string[];
}

const USE_SCRIPT = 'use `script` for a shell, or put it in quotes to send it as text';
const SHELL_SYNTAX: Record<string, [what: string, help: string]> = {
  '|': ['a pipe', USE_SCRIPT],
  '&': ['joining commands', 'give `run` a list of lines, or put it in quotes to send it as text'],
  ';': ['joining commands', 'give `run` a list of lines, or put it in quotes to send it as text'],
  '<': ['a redirection', USE_SCRIPT],
  '>': ['a redirection', USE_SCRIPT],
  '(': ['a subshell', USE_SCRIPT],
  ')': ['a subshell', USE_SCRIPT],
  $: [
    'a variable',
    'declare an argument such as "dest": "string = $DEST" and write {dest}, or use `script`',
  ],
  '`': ['a command substitution', USE_SCRIPT],
  '*': ['a glob', USE_SCRIPT],
  '?': ['a glob', USE_SCRIPT],
  '[': ['a glob', USE_SCRIPT],
  ']': ['a glob', USE_SCRIPT],
  '~': ['the home folder', USE_SCRIPT],
  '#': ['a comment', 'remove it, or put it in quotes to send it as text'],
  '\n': ['a second command', 'give `run` a list of lines'],
};

export function parseRunLine(line: string): RunLine {
  const scanner = new Scanner(line.trim());
  const tokens: Token[] = [];
  while (scanner.skipSpaces()) tokens.push(scanner.token());
  return { tokens, quotedNames: scanner.quotedNames };
}

class Scanner {
  readonly quotedNames: string[] = [];
  #at = 0;

  constructor(private readonly text: string) {}

  /** Whether anything is left. */
  skipSpaces(): boolean {
    this.#take(/[ \t]+/y);
    return this.#at < this.text.length;
  }

  token(): Token {
    if (this.#take(/\{\.\.\.\}(?=[ \t]|$)/y)) return { kind: 'rest' };
    if (!this.#take(/\[/y)) return this.#word(false);
    const group = { kind: 'group' as const, words: [] as WordToken[], conditions: [] as string[] };
    while (this.skipSpaces()) {
      if (this.#take(/\](?=[ \t]|$)/y)) return group;
      if (/[[\]]/.test(this.text[this.#at] as string))
        throw new Mistake(
          'a group stands apart, and holds no other',
          'write groups side by side, as in [-a {a}] [-b {b}]',
        );
      const condition = this.#take(
        new RegExp(`\\{(${NAME}(?:\\.[\\w-]+)*)\\?\\}(?=[ \\t\\]])`, 'y'),
      );
      if (condition) group.conditions.push(condition[1] as string);
      else group.words.push(this.#word(true));
    }
    throw new Mistake(
      'this `[` is never closed',
      'close the group with `]`, or put the bracket in quotes',
    );
  }

  #word(isInGroup: boolean): WordToken {
    const pieces: Piece[] = [];
    let isQuoted = false;
    const add = (piece: Piece): void => {
      if (typeof piece === 'string' && typeof pieces.at(-1) === 'string')
        pieces[pieces.length - 1] += piece;
      else if (piece !== '') pieces.push(piece);
    };
    for (
      let next = this.text[this.#at];
      next && !/[ \t]/.test(next) && !(isInGroup && next === ']');
      next = this.text[this.#at]
    ) {
      isQuoted ||= next === "'" || next === '"';
      if (next === "'") add(this.#singleQuoted());
      else if (next === '"') this.#doubleQuoted().forEach(add);
      else add(this.#placeholder() ?? this.#unquoted(pieces.length === 0 && !isQuoted));
    }
    return { kind: 'word', pieces, isQuoted };
  }

  #singleQuoted(): string {
    const text = this.#take(/'([^']*)'/y)?.[1];
    if (text === undefined)
      throw new Mistake("this `'` is never closed", 'close it, or put it inside double quotes');
    for (const [, name = ''] of text.matchAll(new RegExp(PLACEHOLDER, 'g')))
      this.quotedNames.push(name);
    return text;
  }

  #doubleQuoted(): Piece[] {
    const pieces: Piece[] = [];
    for (this.#at++; !this.#take(/"/y);) {
      const expansion = this.#take(/`|\$(?=[\w{(@*#?$!-])/y)?.[0];
      if (expansion)
        throw new Mistake(
          `no shell runs this line, so in double quotes \`${expansion}\` is not expanded`,
          'use `script` for a shell, or put it in single quotes to send it as text',
        );
      const piece =
        this.#placeholder() ??
        this.#take(/\\([\\"$`{])/y)?.[1] ??
        this.#take(/[^"\\{$`]+|./sy)?.[0];
      if (piece === undefined)
        throw new Mistake('this `"` is never closed', 'close it, or put it inside single quotes');
      pieces.push(piece);
    }
    return pieces;
  }

  #placeholder(): Piece | undefined {
    const name = this.#take(new RegExp(PLACEHOLDER, 'y'))?.[1];
    return name === undefined ? undefined : { name };
  }

  #unquoted(startsWord: boolean): string {
    const escaped = this.#take(/\\(.)/sy)?.[1] ?? this.#take(/\{\}/y)?.[0];
    if (escaped !== undefined) return escaped;
    const character = this.text[this.#at++] as string;
    if (character === '\\')
      throw new Mistake('the line ends in a backslash', 'write the whole command on one line');
    if (character === '{' || character === '}')
      throw new Mistake(
        'this brace is no placeholder',
        'write {name}, {...} as a word, or [{name?} words] for a boolean; put other braces in single quotes',
      );
    if (/[\u00a0\u2000-\u200d\u2018-\u201f\u202f\u3000\ufeff\r]/.test(character))
      throw new Mistake(
        'this line has a smart quote or an unusual space',
        'use plain ones, or put it in quotes to send it as text',
      );
    const [what, help] =
      (startsWord || !/[~#]/.test(character) ? SHELL_SYNTAX[character] : undefined) ?? [];
    if (what)
      throw new Mistake(
        `no shell runs this line, so ${character === '\n' ? 'a line break' : `\`${character}\``} cannot mean ${what}`,
        help,
      );
    return character;
  }

  /** `pattern` is sticky. */
  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }
}
