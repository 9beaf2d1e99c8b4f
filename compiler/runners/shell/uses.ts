// Decides from a parameter's uses whether its value stays data, and which values survive.
import { PLAIN_PATTERNS } from '../../../runtime/validation/plain-words';
import { type TaskParameter, withheldAs } from '../reader';
import { steersPrograms } from '../variables';
import { type Command, isGivenValue, scriptIn, VALUE } from './commands';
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
  const { commands, changesValue, isBroken } = scriptIn(text, new Set(known));
  if (isBroken) return { changesValue, objection: 'axf cannot follow the quotes around it' };
  const more = commands.flatMap(variablesSetBy).filter((name) => !known.includes(name));
  const steering = more.find(steersPrograms);
  if (steering) return { changesValue, objection: setsVariable(steering) };
  if (more.length > 0) return verdictOn(text, [...known, ...more]);
  // What a command reads counts as its last word: a shell would run either.
  const objections = commands.map((command) =>
    howValueIsRun(
      readsValue(command) && command.words.length > 0 ? [...command.words, VALUE] : command.words,
    ),
  );
  return { changesValue, objection: objections.find(Boolean) };
}

function readsValue({ inputs, pipedFrom }: Command): boolean {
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
