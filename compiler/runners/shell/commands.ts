// Splits the text of a POSIX shell into simple commands. It knows quoting, and little grammar.
import { MAX_NESTING } from '../../../runtime/base/json-value';
import { PASTED, QUOTED, UNKNOWN } from './marks';

/** In a word, where the value has ended up. */
export const VALUE = PASTED;

export interface Command {
  /** The `NAME=value` words before the program. */
  assignments: string[];
  /** Without their quotes, and without keywords such as `then`. An expansion is VALUE or UNKNOWN. */
  words: string[];
  /** What its redirections and here-documents name or hold. */
  inputs: string[];
  outputs: string[];
  /** The command whose output it reads. */
  pipedFrom?: Command;
  /** It may read what any command has printed, as beside a pipe to or from a loop. */
  readsAnyOutput: boolean;
}

export interface Script {
  commands: Command[];
  /** The shell would change the value, unless it is a plain word. */
  changesValue: boolean;
  /** A quote or a bracket is never closed. */
  isBroken: boolean;
}

const KEYWORDS = /^(if|then|else|elif|fi|while|until|do|done|esac|!|\{|\})$/;

/** `variables` are the shell's own that hold the value; `@` stands for its positional parameters. */
export function scriptIn(text: string, variables: ReadonlySet<string> = new Set()): Script {
  const scanner = new Scanner(text, variables);
  scanner.list();
  return scanner.script;
}

class Scanner {
  readonly script: Script = { commands: [], changesValue: false, isBroken: false };
  #at = 0;
  #depth = 0;
  #isInPipedGroup = false;
  #hereDocuments: { end: string; command: Command }[] = [];

  constructor(
    private readonly text: string,
    private readonly variables: ReadonlySet<string>,
  ) {}

  /** Reads commands up to `closer`, or to the end. */
  list(closer?: string): void {
    let command = this.#newCommand();
    let brackets = 0;
    while (this.#at < this.text.length) {
      if (this.#take(/[ \t]+|\\\n/y)) continue;
      if (brackets === 0 && this.text[this.#at] === closer) {
        this.#at++;
        return;
      }
      const comment = this.#take(/#.*/y);
      // A line break in the value would end the comment.
      if (comment) this.#literal(comment);
      else if (this.#take(/<\(/y)) command.words.push(this.#substitution(')'));
      else if (this.#take(/>\(/y)) {
        this.#isInPipedGroup = true;
        command.words.push(this.#substitution(')'));
      } else if (this.#take(/(?=\(\([^\n]{0,200}?\)\))/y) !== undefined)
        command.words.push('let', this.#literal(this.#take(/.*?\)\)/y) as string));
      else if (!this.#redirection(command)) {
        const isInTest = command.words[0] === '[[' && command.words.at(-1) !== ']]';
        const operator = this.#take(/\|\||\|&?|[;&\n()]/y);
        if (!operator) this.#addWord(command, this.#word(closer));
        else if (!isInTest) {
          brackets = Math.max(0, brackets + Number(operator === '(') - Number(operator === ')'));
          if (operator === '\n') this.#readHereDocuments();
          if (
            command.words.length + command.assignments.length + command.inputs.length > 0 ||
            /^\|&?$/.test(operator)
          )
            command = this.#newCommand(/^\|&?$/.test(operator) ? command : undefined);
        }
      }
    }
    this.script.isBroken ||= closer !== undefined;
  }

  #newCommand(pipedFrom?: Command): Command {
    this.#isInPipedGroup ||=
      pipedFrom !== undefined &&
      this.#take(/(?=\s*([({]|(while|until|for|if|case)\b))/y) !== undefined;
    const readsAnyOutput =
      this.#isInPipedGroup || pipedFrom?.words.length === 0 || pipedFrom?.readsAnyOutput === true;
    const command = {
      assignments: [],
      words: [],
      inputs: [],
      outputs: [],
      pipedFrom,
      readsAnyOutput,
    };
    this.script.commands.push(command);
    return command;
  }

  #addWord({ words, assignments }: Command, word: string): void {
    if (words.length > 0) words.push(word);
    else if (/^\w+(\[.*\])?\+?=/.test(word)) assignments.push(word);
    else if (!KEYWORDS.test(word)) words.push(word);
  }

  #redirection(command: Command): boolean {
    const operator = this.#take(/(\d*(<<[<-]?|[<>][>&|]?)|&>>?)[ \t]*/y)?.trim();
    if (!operator) return false;
    const word = this.#word();
    if (/(?<!<)<<-?$/.test(operator)) this.#hereDocuments.push({ end: word, command });
    else (operator.includes('<') ? command.inputs : command.outputs).push(word);
    return true;
  }

  #readHereDocuments(): void {
    for (const { end, command } of this.#hereDocuments.splice(0)) {
      const lines: string[] = [];
      for (
        let line = this.#take(/.*\n|.+/y);
        line && line.trim() !== end;
        line = this.#take(/.*\n|.+/y)
      )
        lines.push(line);
      const inner = new Scanner(lines.join(''), this.variables);
      inner.#depth = this.#depth;
      command.inputs.push(inner.#inQuotes());
      this.script.commands.push(...inner.script.commands);
      this.script.changesValue ||= inner.script.changesValue;
    }
  }

  #word(closer?: string): string {
    let word = '';
    while (this.#at < this.text.length && !(closer === '`' && this.text[this.#at] === '`')) {
      const isAssigned = /^\w+\+?=/.test(word);
      if (this.#take(/\\\n/y)) continue;
      if (this.#take(/"/y)) word += this.#inQuotes('"');
      else if (this.#take(/\$?'/y)) word += this.#inSingleQuotes();
      else if (this.text[this.#at] === QUOTED) word += this.#take(/./y) && VALUE;
      else if (isAssigned && word.endsWith('=') && this.text[this.#at] === '(')
        word += this.#array();
      else {
        const piece =
          this.#expansion(isAssigned) ??
          this.#literal(
            this.#take(/\\.?|[^\s;&|()<>"'`$\\\uE001]+|\$|[^ \t\n;&|()<>]/sy) ?? '',
          ).replace(/^\\/, '');
        if (piece === '') break;
        word += piece;
      }
    }
    return word;
  }

  #array(): string {
    let items = this.#take(/\(/y) as string;
    for (let start = -1; start !== this.#at; this.#take(/\s+/y)) {
      start = this.#at;
      items += `${this.#word()} `;
    }
    this.script.isBroken ||= !this.#take(/\)/y);
    return items;
  }

  /** A shell that is given this text may expand a variable in it. */
  #inSingleQuotes(): string {
    const text = this.#take(/[^']*/y) ?? '';
    this.script.isBroken ||= !this.#take(/'/y);
    return this.#literal(text).replace(/\$\{?([A-Za-z_]\w*)/g, (written, name) =>
      this.variables.has(name) ? VALUE : written,
    );
  }

  #inQuotes(closer?: '"'): string {
    let text = '';
    while (this.#at < this.text.length) {
      if (closer && this.#take(/"/y)) return text;
      text += this.#expansion(true) ?? this.#literal(this.#take(/\\.|[^"`$\\]+|./sy) as string);
    }
    this.script.isBroken ||= closer !== undefined;
    return text;
  }

  /** The runner's quotes are only text here, so they protect nothing. */
  #literal(text: string): string {
    const unquoted = text.replaceAll(QUOTED, PASTED);
    this.script.changesValue ||= unquoted.includes(PASTED);
    return unquoted;
  }

  #expansion(isKeptWhole: boolean): string | undefined {
    const arithmetic = this.#take(/\$\(\([^\n]{0,200}?\)\)/y);
    if (arithmetic === undefined) {
      if (this.#take(/\$\(/y)) return this.#substitution(')');
      if (this.#take(/`/y)) return this.#substitution('`');
    }
    const written =
      arithmetic ?? this.#take(/\$(\{([^{}]|\{[^{}]*\})*\}|[A-Za-z_]\w*|[\d@*#?$!-])/y);
    if (written === undefined) return undefined;
    const names = written.matchAll(arithmetic ? /(\w+)/g : /\$\{?[!#]?([A-Za-z_]\w*|[1-9@*])/g);
    const isValue = [...names].some(([, name = '']) =>
      this.variables.has(/^[\d*]/.test(name) && !arithmetic ? '@' : name),
    );
    // Arithmetic and `${!name}` evaluate what they are given.
    this.script.changesValue ||= isValue && (!isKeptWhole || /^\$(\(|\{!)/.test(written));
    // So do an index and an offset.
    const computed = /^\$\{[#!]?[\w@*]+((\[|:(?![-=?+])).*)/s.exec(written)?.[1] ?? '';
    this.script.changesValue ||= namesOneOf(this.variables, computed);
    return this.#literal(written).includes(PASTED) || isValue ? VALUE : UNKNOWN;
  }

  /** What a command prints may be the value that it was given. */
  #substitution(closer: string): string {
    const { commands } = this.script;
    const start = commands.length;
    if (++this.#depth > MAX_NESTING) this.#at = this.text.length;
    this.list(closer);
    this.#depth--;
    return commands.slice(start).some(isGivenValue) ? VALUE : UNKNOWN;
  }

  /** `pattern` is sticky. */
  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }
}

export function isGivenValue({ assignments, words, inputs }: Command): boolean {
  return [assignments, words, inputs].some((list) => list.some((word) => word.includes(VALUE)));
}

/** In arithmetic a variable needs no `$`. */
export function namesOneOf(variables: ReadonlySet<string>, arithmetic: string): boolean {
  return (arithmetic.match(/\$\{?[1-9]|[A-Za-z_]\w*/g) ?? []).some((name) =>
    variables.has(name.startsWith('$') ? '@' : name),
  );
}
