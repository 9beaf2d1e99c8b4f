// Decides from a parameter's uses whether its value stays data, and which values survive.
import { PLAIN_PATTERNS } from '../../../runtime/validation/plain-words';
import { type TaskParameter, withheldAs } from '../reader';
import { steersPrograms } from '../variables';
import { type Command, isGivenValue, namesOneOf, scriptIn, VALUE } from './commands';
import { holdsValue, PASTED, QUOTED, type Texts } from './marks';
import { howValueIsRun } from './runs-value';

export const POSIX_SHELL = /\b(ba|z|da|k|a)?sh\b/;

interface Verdict {
  objection?: string;
  changesValue: boolean;
}

/** What a reader has seen a task do with one value. */
export class Uses {
  /** It is pasted somewhere other than a POSIX shell's text. */
  isPasted = false;
  #objection: string | undefined;
  readonly #scripts: { text: string; variables: string[] }[] = [];

  /** `variables` are those in which the shell finds the value. */
  inShell(texts: Texts, variables: string[] = []): void {
    for (const text of texts) this.#scripts.push({ text, variables });
    const steering = variables.find(steersPrograms);
    if (steering) this.object(setsVariable(steering));
  }

  object(reason: string): void {
    this.#objection ??= reason;
  }

  /** The parameter with the pattern that its uses demand, or withheld. Its author's choices are safe anywhere. */
  judge(parameter: TaskParameter): TaskParameter {
    if (parameter.choices || parameter.type === 'boolean') return parameter;
    const isList = parameter.type === 'list';
    const asWords = isList || holdsOptions(parameter.name) ? this.#verdict(true) : undefined;
    const takesWords = asWords !== undefined && (isList || !asWords.objection);
    const { objection, changesValue } = takesWords ? asWords : this.#verdict(false);
    if (objection) return withheldAs('code', objection, parameter);
    if (!changesValue) return parameter;
    return {
      ...parameter,
      pattern: PLAIN_PATTERNS[isList ? 'option' : takesWords ? 'words' : 'word'],
    };
  }

  #verdict(isSeveralWords: boolean): Verdict {
    const verdicts = this.#scripts.map(({ text, variables }) =>
      verdictOn(isSeveralWords ? text.replaceAll(PASTED, `${PASTED} ${PASTED}`) : text, variables),
    );
    return {
      objection: this.#objection ?? verdicts.find((one) => one.objection)?.objection,
      changesValue: this.isPasted || verdicts.some((one) => one.changesValue),
    };
  }
}

/** By its name, the value is there to carry options. */
export function holdsOptions(name: string): boolean {
  return /(args|flags|opts|options)$/i.test(name);
}

/** Whether words that a runner appends to this text become the last words of a command. */
export function takesMoreWords(text: string): boolean {
  const { commands } = scriptIn(`${text.trimEnd()} ${QUOTED}`);
  return commands.some(({ words }) => words.length > 1 && words.at(-1) === VALUE);
}

function setsVariable(name: string): string {
  return `it would set ${name}, which decides what other programs run`;
}

function verdictOn(text: string, known: string[]): Verdict {
  const mentions = (name: string): boolean => text.includes(name === '@' ? '$' : name);
  if (!holdsValue(text) && !known.some(mentions)) return { changesValue: false };
  const script = scriptIn(text, new Set(known));
  const commands = withFilesFollowed(script.commands);
  const changesValue =
    script.changesValue || commands.some((one) => computesWithValue(one, new Set(known)));
  if (script.isBroken) return { changesValue, objection: 'axf cannot follow the quotes around it' };
  const more = commands.flatMap(variablesSetBy).filter((name) => !known.includes(name));
  const steering = more.find(steersPrograms);
  if (steering) return { changesValue, objection: setsVariable(steering) };
  if (more.length > 0) return verdictOn(text, [...known, ...more]);
  // What a command reads counts as its last word: a shell would run either.
  const objections = commands.map((command) =>
    howValueIsRun(
      readsValue(command, commands) && command.words.length > 0
        ? [...command.words, VALUE]
        : command.words,
    ),
  );
  return { changesValue, objection: objections.find(Boolean) };
}

/** Bash runs a `$(…)` in text that it takes as arithmetic. */
function computesWithValue({ words, assignments }: Command, known: ReadonlySet<string>): boolean {
  const line = words.join(' ');
  if (/^(declare|typeset|local) -\w*i/.test(line)) return true;
  const texts = [
    ...(/^(for )?let |^\[\[.* -(eq|ne|[lg][te]|v) /s.test(line) ? [line] : []),
    ...assignments.flatMap((word) => /^\w+\[(.*)\]\+?=/s.exec(word)?.[1] ?? []),
  ];
  return texts.some((text) => text.includes(VALUE) || namesOneOf(known, text));
}

/** The name of a file to which the value is written stands for the value. */
function withFilesFollowed(commands: Command[]): Command[] {
  const files = new Set<string>();
  const nameOf = (word: string): string => word.replace(/^\.\//, '');
  const marked = (words: string[]): string[] =>
    words.map((word) => (files.has(nameOf(word)) ? VALUE : word));
  for (const command of commands) {
    Object.assign(command, { words: marked(command.words), inputs: marked(command.inputs) });
    const { words, outputs } = command;
    const written = [...outputs, ...(words[0] === 'tee' ? words.slice(1) : [])];
    if (written.length > 0 && (isGivenValue(command) || readsValue(command, commands)))
      for (const word of written) if (!/^(\d*|-.*|\/dev\/.*)$/.test(word)) files.add(nameOf(word));
  }
  return commands;
}

function readsValue({ inputs, pipedFrom, readsAnyOutput }: Command, all: Command[]): boolean {
  if (readsAnyOutput && all.some(isGivenValue)) return true;
  for (let earlier = pipedFrom; earlier; earlier = earlier.pipedFrom)
    if (isGivenValue(earlier)) return true;
  return inputs.some((text) => text.includes(VALUE));
}

/** The shell variables into which a command puts the value. */
function variablesSetBy(command: Command, _index: number, all: Command[]): string[] {
  const [program = '', ...operands] = command.words;
  if (/^(read|mapfile|readarray|getopts)$/.test(program))
    return all.some(isGivenValue) ? [...operands, 'REPLY', 'OPTARG'] : [];
  if (!isGivenValue(command)) return [];
  if (program === 'printf' && operands[0] === '-v') return operands.slice(1, 2);
  if (program === 'for') return operands.slice(0, 1);
  // A function gets its words as `$1` and so on.
  const isFunction = all.some(
    ({ words }) => `${words}` === program || `${words}` === `function,${program}`,
  );
  const declares = /^(export|local|declare|typeset|readonly|env|sudo|cross-env)$/.test(program);
  const assigned = [...command.assignments, ...(declares ? operands : [])]
    .filter((word) => word.includes(VALUE))
    .flatMap((word) => /^\w+/.exec(word)?.[0] ?? []);
  return program === 'set' || (isFunction && program !== '') ? [...assigned, '@'] : assigned;
}
