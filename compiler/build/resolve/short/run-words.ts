// Turns a parsed `run` line into a command, its words, and how each named argument is sent.
import type {
  Delivery,
  JoinedWord,
  TargetWord,
  WordGroup,
} from '../../../../runtime/catalog/capability';
import { checkNoValueIsCode, programName, type SeenWord } from './code-guards';
import { Mistake } from './mistake';
import { isDeclared, lookUp, type Names, type Part, partsOf, type Slot } from './names';
import { parseRunLine, type WordToken } from './run-line';

export interface CommandWords {
  command: string;
  args: TargetWord[];
  /** Of the arguments and outputs that the line names. */
  deliveries: Map<string, Delivery>;
}

type Word = Part[];
type Item = { words: Word[]; conditions?: string[] } | { rest: string };

/** These hand what follows `--` to another program, which would still read an option there. */
const FORWARDERS = /^(npm|npx|pnpm|yarn|bun|cargo|mise|task|turbo|uv|poetry)$/;

/** `unnamed` gives the arguments that are sent as words although the line does not name them. */
export function compileRunLine(
  line: string,
  names: Names,
  unnamed: (named: ReadonlySet<string>) => string[],
): CommandWords {
  const items = itemsOf(line, names);
  const [program] = items;
  if (!program || 'rest' in program || program.conditions || program.words[0]?.length === 0)
    throw new Mistake(
      'the line must start with a program',
      'write it first, outside any group, as in `git status`',
    );
  const uses = items.flatMap((item) =>
    'rest' in item ? [item.rest] : [...(item.conditions ?? []), ...item.words.flatMap(namesIn)],
  );
  const others = unnamed(new Set(uses));
  const isDashes = (item: Item): boolean => 'words' in item && `${item.words[0]}` === '--';
  const dashesAt = items.findIndex(isDashes);
  const seen = (part: Item[]): SeenWord[] =>
    part.flatMap((item) =>
      'rest' in item ? [{ text: '', value: '{...}' }] : item.words.map(seenWord),
    );
  const othersAt = dashesAt === -1 ? items.length : dashesAt;
  const othersSeen = others.map((name) => ({ text: `--${name}`, value: name }));
  checkNoValueIsCode([
    ...seen(items.slice(0, othersAt)),
    ...othersSeen,
    ...seen(items.slice(othersAt)),
  ]);

  const command = `${program.words[0]?.[0]}`;
  const builder = new WordBuilder(names, uses, !FORWARDERS.test(programName(command)));
  const args = items.slice(1).flatMap((item, index): TargetWord[] => [
    ...(index + 1 === dashesAt ? others.map((arg) => ({ arg })) : []),
    // The last words are sent last anyway, after the arguments that the line does not name.
    ...('rest' in item
      ? index + 2 === items.length
        ? []
        : [{ arg: item.rest }]
      : builder.build(item, index + 2 === items.length)),
  ]);
  for (const item of items) if ('rest' in item) builder.deliveries.set(item.rest, { as: 'rest' });
  return { command, args, deliveries: builder.deliveries };
}

function itemsOf(line: string, names: Names): Item[] {
  const { tokens, quotedNames } = parseRunLine(line);
  const quoted = quotedNames.find((name) => isDeclared(names, name));
  if (quoted !== undefined)
    throw new Mistake(
      `in single quotes \`{${quoted}}\` is only text, and its value would not be sent`,
      `use double quotes, or write "\\{${quoted}}" to send the braces`,
    );
  const [first] = tokens;
  const assigned = first?.kind === 'word' && /^(\w+)=/.exec(`${first.pieces[0]}`)?.[1];
  if (assigned)
    throw new Mistake(
      `no shell runs this line, so \`${assigned}=\` sets no variable`,
      `write "env": { "${assigned}": "…" } beside \`run\``,
    );
  if (first?.kind === 'word' && `${first.pieces}` === 'cd')
    throw new Mistake(
      'no shell runs this line, so `cd` changes nothing',
      'write "cwd": "folder" beside `run`',
    );
  if (tokens.filter(({ kind }) => kind === 'rest').length > 1)
    throw new Mistake('`{...}` is there twice', 'remove one');

  return tokens.flatMap((token): Item[] => {
    if (token.kind === 'rest') return [{ rest: restName(names) }];
    if (token.kind === 'word') return wordsOf(token, names).map((word) => ({ words: [word] }));
    const words = token.words.flatMap((word) => wordsOf(word, names));
    if (words.length === 0 || token.conditions.length + words.flatMap(namesIn).length === 0)
      throw new Mistake(
        'a group needs words, and an argument that decides whether they are sent',
        'write [-n {count}] or [{verbose?} -v]; put other brackets in quotes',
      );
    return [{ words, conditions: token.conditions }];
  });
}

function restName({ slots }: Names): string {
  const [name] = [...slots].find(([, { entry }]) => typeof entry === 'object' && entry.rest) ?? [];
  if (name === undefined)
    throw new Mistake('`{...}` has no `rest` argument to stand for', 'remove it');
  return name;
}

/** A list of vars gives a word for each item, and an empty var that is not in quotes gives none. */
function wordsOf({ pieces, isQuoted }: WordToken, names: Names): Word[] {
  const [only] = pieces;
  const value =
    pieces.length === 1 && typeof only === 'object' ? lookUp(names, only.name) : undefined;
  if (Array.isArray(value)) return value.map((item) => (item === '' ? [] : [item]));
  const parts = partsOf(pieces, names);
  return parts.length > 0 || isQuoted ? [parts] : [];
}

function namesIn(word: Word): string[] {
  return word.flatMap((part) => (typeof part === 'string' ? [] : part.name));
}

function seenWord(word: Word): SeenWord {
  const [name] = namesIn(word);
  return {
    text: word.map((part) => (typeof part === 'string' ? part : '{}')).join(''),
    value: name && `{${name}}`,
  };
}

function isOption(word: Word | undefined): boolean {
  return typeof word?.[0] === 'string' && /^-./.test(word[0]) && word[0] !== '--';
}

/** Goes through a line from left to right, since a word's meaning depends on those before it. */
class WordBuilder {
  readonly deliveries = new Map<string, Delivery>();
  /** The arguments whose words may be missing, so that a later value would take their place. */
  #mayBeMissing: string[] = [];
  #isAfterDashes = false;
  #previous: Word | undefined;
  #isLast = false;
  #positions = 0;

  constructor(
    private readonly names: Names,
    private readonly uses: string[],
    private readonly dashesEndOptions: boolean,
  ) {}

  build({ words, conditions }: Extract<Item, { words: unknown }>, isLast: boolean): TargetWord[] {
    this.#isLast = isLast;
    if (!conditions) return words.map((word) => this.#word(word, false, true));
    const given = [...new Set(words.flatMap(namesIn))];
    for (const name of conditions) {
      if (`${this.#slot(name).shape.types}` !== 'boolean')
        throw new Mistake(
          `\`{${name}?}\` needs a boolean`,
          `write [word {${name}}] to send words when it has a value`,
        );
      this.#place(name, false);
    }
    const flag = this.#asFlag(words, conditions);
    if (flag) return [flag];
    const isOptionGroup = isOption(words[0]);
    const [wasAfterDashes, missingBefore] = [this.#isAfterDashes, this.#mayBeMissing];
    this.#previous = undefined;
    const built = words.map((word) => this.#word(word, true, !isOptionGroup));
    // Words after the group cannot count on a `--` or an option that is inside it.
    [this.#isAfterDashes, this.#previous] = [wasAfterDashes, undefined];
    const holdsPlace = !isOptionGroup && `${words[0]}` !== '--';
    this.#mayBeMissing = [...new Set([...missingBefore, ...(holdsPlace ? given : [])])];
    const deciding = [...new Set([...given, ...conditions])];
    const alone = deciding.filter((name) => {
      const { isNamedOnce, default: fallback } = this.#slot(name);
      return isNamedOnce && (fallback ?? false) === false;
    });
    const group: WordGroup = {
      ...(given.length > 0 && { ifGiven: given }),
      ...(conditions.length > 0 && { ifTrue: conditions }),
      ...(deciding.length > 1 && alone.length > 0 && { needsAll: alone }),
      words: built,
    };
    return [group];
  }

  /** `[--name {value}]` is what the long form calls a flag, which can also carry a value that starts with `-`. */
  #asFlag([flag, value, ...more]: Word[], conditions: string[]): TargetWord | undefined {
    const [part] = value ?? [];
    const isPair =
      conditions.length + more.length === 0 &&
      isOption(flag) &&
      flag?.length === 1 &&
      value?.length === 1;
    if (
      !isPair ||
      typeof part !== 'object' ||
      /[=\0]/.test(`${flag}`) ||
      this.uses.filter((use) => use === part.name).length > 1
    )
      return undefined;
    const { types } = part.slot.shape;
    if (types.length === 0 || types.some((type) => type === 'boolean' || type === 'array'))
      return undefined;
    this.#place(part.name, false);
    this.deliveries.set(part.name, {
      as: 'flag',
      flag: `${flag}`,
      style: 'separate',
      allowDash: allowsDash(part.slot),
    });
    this.#previous = undefined;
    return { arg: part.name };
  }

  #word(word: Word, isInGroup: boolean, takesBareWord: boolean): string | JoinedWord {
    const followsOption =
      isOption(this.#previous) && !this.#isAfterDashes && !`${this.#previous?.[0]}`.includes('=');
    this.#previous = word;
    if (namesIn(word).length === 0) {
      if (`${word}` === '--')
        [this.#isAfterDashes, this.#mayBeMissing] = [this.dashesEndOptions, []];
      return word.join('');
    }
    const values = word.filter((part) => typeof part !== 'string');
    for (const { name, slot } of values) {
      if (slot.mayBeAbsent && !isInGroup)
        throw new Mistake(
          `\`${name}\` is optional and has no default, so its words may have nothing to send`,
          `put them in a group, as in [{${name}}] or [--flag {${name}}]`,
        );
      this.#place(name, takesBareWord && word.length === 1);
    }
    const isOperand = takesBareWord && !isOption(word);
    const after =
      isOperand && !followsOption
        ? this.#mayBeMissing.filter((name) => !namesIn(word).includes(name))
        : [];
    const [first] = word;
    // An empty list leaves its place open too.
    const isList =
      typeof first === 'object' && word.length === 1 && first.slot.shape.types.includes('array');
    if (isList && isOperand) this.#mayBeMissing = [...this.#mayBeMissing, first.name];
    return {
      parts: word.map((part) => (typeof part === 'string' ? part : { arg: part.name })),
      ...(after.length > 0 && { after }),
      ...(isList && followsOption && !isInGroup && !this.#isLast && { needsItem: true }),
      ...(typeof first === 'object' &&
        (this.#isAfterDashes || allowsDash(first.slot)) && { allowDash: true }),
    };
  }

  #place(name: string, takesBareWord: boolean): void {
    const { entry } = this.#slot(name);
    if (
      entry !== undefined &&
      (typeof entry === 'string' ||
        Object.keys(entry).some((key) => key !== 'allowDash' && !key.startsWith('x-')))
    )
      throw new Mistake(
        `\`${name}\` is sent by this line, and also by its \`argMap\` entry`,
        'remove one of the two; the entry may keep `allowDash`',
      );
    const known = this.deliveries.get(name);
    if (known?.as === 'placed' && known.position !== undefined) return;
    this.deliveries.set(name, {
      as: 'placed',
      position: takesBareWord ? this.#positions++ : undefined,
    });
  }

  #slot(name: string): Slot {
    const value = lookUp(this.names, name);
    if (typeof value === 'string' || Array.isArray(value))
      throw new Mistake(
        `\`{${name}?}\` needs a boolean argument, and this is a var`,
        'write the words without a group',
      );
    return value;
  }
}

export function allowsDash({ entry }: Slot): true | undefined {
  return (typeof entry === 'object' && entry.allowDash) || undefined;
}
