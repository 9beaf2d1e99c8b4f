// Reads a Makefile without make, which would run `$(shell …)` just to list the targets.
// Both branches of a conditional count, since which one holds depends on the machine.
import { posix } from 'node:path';
import { MAX_NESTING } from '../../../runtime/base/json-value';
import { type Files, UnreadableFile } from '../reader';

export interface MakeRule {
  prerequisites: string[];
  /** Its commands, and with CONDITION in front the conditionals around and among them. */
  recipe: string[];
  description?: string;
}

export interface Assignment {
  operator: string;
  value: string;
  isExported: boolean;
  isOverride?: boolean;
  /** It holds only for these targets. */
  targets?: string[];
  /** The conditionals around it. */
  conditions: string[];
  /** How many assignments the variables in its value had so far, which matters to `:=`. */
  earlier?: number[];
}

export interface Makefile {
  rules: Map<string, MakeRule>;
  variables: Map<string, Assignment[]>;
  /** Every other line: conditionals, includes, exports and calls of functions. */
  directives: string[];
  /** The included files that were not read, which may set any variable. */
  unread: string[];
}

/** To a shell it starts a comment, and no command of a rule starts with it. */
export const CONDITION = '#\0';

const MODIFIERS = /^(?:(?:export|override|private)\s+(?![\s:?+!=]))*/;
const CONDITIONAL = /^(ifn?eq|ifn?def|else|endif)(?=[\s(]|$)(?!\s*[:?+!]*=)/;
const DIRECTIVE = /^(export|unexport|undefine|vpath|-?load|[-s]?include)(\s|$)/;
const MOST_EXPANDED = 10_000;

export function readMakefile(files: Files, file: string): Makefile {
  const makefile: Makefile = { rules: new Map(), variables: new Map(), directives: [], unread: [] };
  readInto(makefile, files, file, new Set());
  return makefile;
}

/**
 * The names in `$(NAME)`, `${NAME}`, `$N`, `$(NAME:a=b)` and `$(call NAME,…)`. `$$` is the shell's.
 * A name that is worked out, as in `$(CC_$(OS))`, ends in `*`.
 */
export function referencesIn(text: string): string[] {
  const found = text.matchAll(
    /\$\$|\$([A-Za-z])|\$[({](?:(?:call|value|origin|flavor)\s+)?([\w.-]*)(?=([)}:,$]))/g,
  );
  return Array.from(
    found,
    ([, letter, name, next]) => letter ?? (next === '$' ? `${name}*` : name) ?? [],
  ).flat();
}

/** What the `%` of a pattern stands for in a name that fits it. */
export function stemOf(pattern: string, name: string): string | undefined {
  const [start = '', end] = pattern.split('%');
  const fits =
    end !== undefined &&
    name.length > start.length + end.length &&
    name.startsWith(start) &&
    name.endsWith(end);
  return fits ? name.slice(start.length, name.length - end.length) : undefined;
}

function readInto(makefile: Makefile, files: Files, file: string, seen: Set<string>): void {
  seen.add(file);
  const lines = logicalLines(files.readAnyBytes(file) ?? '');
  const conditions: string[] = [];
  let open: MakeRule[] = [];
  let comments: string[] = [];
  let recipePrefix = '\t';

  for (let line = lines.pop(); line; line = lines.pop()) {
    if (line.text.startsWith(recipePrefix) && open.length > 0) {
      for (const rule of open) if (line.text.trim()) rule.recipe.push(line.text.slice(1));
      comments = [];
      continue;
    }
    const [untrimmed, comment] = splitComment(line.text.replaceAll('\\\n', ' '));
    const code = untrimmed.trim();
    if (code === '') {
      comments = comment === undefined ? [] : [...comments.slice(0, 20), comment];
      continue;
    }
    const above = comments;
    comments = [];
    const keyword = CONDITIONAL.exec(code)?.[1];
    if (keyword) {
      if (!/^(endif|else)$/.test(code)) makefile.directives.push(code);
      if (keyword === 'endif') conditions.pop();
      else conditions.push(keyword === 'else' ? `${conditions.pop()?.slice(-1000)} ${code}` : code);
      if (conditions.length > MAX_NESTING)
        throw new UnreadableFile(
          file,
          `line ${line.number}: this is nested past the limit of ${MAX_NESTING} levels`,
        );
      // Among a rule's commands it decides which of them run; after them it is about other things.
      if (lines.at(-1)?.text.startsWith(recipePrefix))
        for (const rule of open) rule.recipe.push(CONDITION + code);
      continue;
    }
    open = [];
    const bare = code.replace(MODIFIERS, '');
    const modifiers = code.slice(0, code.length - bare.length);
    const marks = {
      isExported: modifiers.includes('export'),
      isOverride: modifiers.includes('override'),
      conditions: [...conditions],
    };
    const defined = /^define\s+(?![\s:?+!]*=)([^\s=]+?)(?:\s*([:?+!]*=)|\s|$)/.exec(bare);
    const included = /^[-s]?include\s+(?![\s:?+!=])(.*)/s.exec(code)?.[1];
    const [left, operator, right] = splitOperator(bare);

    if (defined) {
      const value = takeDefinition(lines);
      if (value === undefined)
        throw new UnreadableFile(file, `line ${line.number}: this \`define\` has no \`endef\``);
      assign(makefile, defined[1] as string, { operator: defined[2] ?? '=', value, ...marks });
    } else if (included !== undefined) {
      makefile.directives.push([...conditions, code].join('\n'));
      for (const name of includedFiles(makefile, files, included))
        if (!seen.has(name)) readInto(makefile, files, name, seen);
    } else if (DIRECTIVE.test(code) && !(operator.endsWith('=') && /^\S+$/.test(left))) {
      // It says nothing about targets, though it may hold a colon.
      makefile.directives.push([...conditions, code].join('\n'));
    } else if (operator.endsWith('=')) {
      // make keeps the blanks at the end of a value.
      const value = right && right + untrimmed.slice(untrimmed.trimEnd().length);
      assign(makefile, left, { operator, value, ...marks });
      if (left === '.RECIPEPREFIX') recipePrefix = right[0] ?? '\t';
    } else if (operator !== '') {
      const targets = wordsOf(makefile, left);
      const description = /^#[^#@]/.test(comment ?? '') ? tidy(comment) : describe(above);
      open = addRule(makefile, targets, right, [...conditions], description);
      for (const rule of open) rule.recipe.push(...conditions.map((one) => CONDITION + one));
      // `.PHONY: name` often stands between a target and its comment.
      if (left === '.PHONY') comments = comment === undefined ? above : [comment];
    } else if (!code.includes('$') && conditions.length === 0) {
      const hint = /^\s/.test(line.text) ? '; the commands of a rule start with a tab' : '';
      throw new UnreadableFile(file, `line ${line.number}: this is no rule or variable${hint}`);
    } else {
      makefile.directives.push([...conditions, code].join('\n'));
    }
  }
}

/** Continued lines are joined. The last line comes first, so that `pop` gives them in order. */
function logicalLines(text: string): { text: string; number: number }[] {
  const lines: { text: string; number: number }[] = [];
  let continued: { text: string } | undefined;
  for (const [index, piece] of `${text}\n`.split('\n').entries()) {
    if (continued) continued.text += `\n${piece}`;
    else lines.push({ text: piece, number: index + 1 });
    continued = piece.replaceAll('\\\\', '').endsWith('\\') ? lines.at(-1) : undefined;
  }
  return lines.reverse();
}

/** The index of the first of `characters` that is neither escaped nor inside `$(…)`. */
export function indexOutside(text: string, characters: string): number {
  // Inside a reference, make counts only the kind of bracket that opened it.
  let brackets = '';
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const [character, next] = [text.charAt(index), text.charAt(index + 1)];
    if (depth > 0) {
      depth += Number(character === brackets[0]) - Number(character === brackets[1]);
    } else if (character === '$' && (next === '(' || next === '{')) {
      brackets = next === '(' ? '()' : '{}';
      depth = 1;
      index++;
    } else if (
      (character === '\\' && next !== '=' && next !== '$') ||
      (character === '$' && next === '$')
    ) {
      index++;
    } else if (characters.includes(character)) {
      return index;
    }
  }
  return -1;
}

function splitComment(line: string): [code: string, comment?: string] {
  const hash = indexOutside(line, '#');
  // After the `;` of a rule, a `#` is the shell's.
  const isCommand = /^[^=]*:[^=]*;/.test(line.slice(0, Math.min(Math.max(hash, 0), 1000)));
  return hash === -1 || isCommand ? [line] : [line.slice(0, hash), line.slice(hash + 1)];
}

/** Splits at the first assignment operator or colon. The operator is empty when there is none. */
function splitOperator(code: string): [left: string, operator: string, right: string] {
  const found = indexOutside(code, ':=');
  if (found === -1) return [code, '', ''];
  const start = /^([?+!]=|&:)/.test(code.slice(found - 1, found + 1)) ? found - 1 : found;
  const operator = /^([?+!]=|:{0,3}=|&?::?)/.exec(code.slice(start))?.[0] ?? '';
  return [code.slice(0, start).trim(), operator, code.slice(start + operator.length).trim()];
}

function takeDefinition(lines: { text: string }[]): string | undefined {
  const taken: string[] = [];
  let depth = 1;
  for (let line = lines.pop(); line; line = lines.pop()) {
    const code = line.text.startsWith('\t') ? '' : line.text.trim();
    if (/^define\s/.test(code)) depth++;
    if (/^endef(\s|#|$)/.test(code) && --depth === 0) return taken.join('\n');
    taken.push(line.text);
  }
  return undefined;
}

function assign({ variables }: Makefile, name: string, assignment: Assignment): void {
  const earlier = assignment.operator.startsWith(':')
    ? referencesIn(assignment.value).map((other) => variables.get(other)?.length ?? 0)
    : undefined;
  variables.getOrInsert(name, []).push({ ...assignment, earlier });
}

function addRule(
  makefile: Makefile,
  targets: string[],
  after: string,
  conditions: string[],
  description?: string,
): MakeRule[] {
  const semicolon = indexOutside(after, ';');
  const needs = semicolon === -1 ? after : after.slice(0, semicolon);
  if (splitOperator(needs)[1].endsWith('=')) {
    const [name, operator, value] = splitOperator(after.replace(MODIFIERS, ''));
    assign(makefile, name, {
      operator,
      value,
      isExported: /^(\w+\s+)*export\s/.test(after),
      targets,
      conditions,
    });
    return [];
  }
  // In `a.o b.o: %.o: %.c`, each target gets the prerequisites with its own stem.
  const [before, colon, listed] = splitOperator(needs);
  const prerequisites = wordsOf(makefile, colon ? listed : needs).filter((word) => word !== '|');
  return targets.map((target) => {
    const rule = makefile.rules.get(target) ?? { prerequisites: [], recipe: [] };
    makefile.rules.set(target, rule);
    const stem = colon ? stemOf(before, target) : undefined;
    for (const name of prerequisites) rule.prerequisites.push(name.replace('%', () => stem ?? '%'));
    if (semicolon !== -1) rule.recipe.push(after.slice(semicolon + 1));
    rule.description ??= description;
    return rule;
  });
}

/** Fills in the variables that have one certain value, and leaves other references whole. */
function wordsOf({ variables }: Makefile, text: string): string[] {
  let rest = text;
  for (let round = 0; round < 5; round++) {
    let room = MOST_EXPANDED;
    rest = rest.replace(/\$[({]([\w.-]+)[)}]/g, (reference, name) => {
      const [first, ...more] = variables.get(name) ?? [];
      if (!first || !/^:*=$/.test(first.operator) || more.length > 100) return reference;
      if (first.targets || first.isOverride || more.some(({ operator }) => operator !== '+='))
        return reference;
      const value = [first, ...more].map((one) => one.value).join(' ');
      room -= value.length;
      // These would change what kind of line it is.
      return room < 0 || /[:=;\n]/.test(value) ? reference : value;
    });
  }
  const words: string[] = [];
  while (rest !== '') {
    const end = indexOutside(rest, ' \t\n');
    if (end !== 0) words.push((end === -1 ? rest : rest.slice(0, end)).replaceAll('\\:', ':'));
    rest = end === -1 ? '' : rest.slice(end + 1);
  }
  return words;
}

function includedFiles(makefile: Makefile, files: Files, list: string): string[] {
  return wordsOf(makefile, list.replace(/\$\(wildcard ([^$()]*)\)/g, '$1')).flatMap((word) => {
    // A compiler's lists of headers set no variable.
    if (/\.d\)?$|^\$[({]\w*DEP/.test(word)) return [];
    // A .env file differs from one machine to the next, and holds secrets.
    const isForeign = /^[/~]|\$|(^|\/)\.env|\.env$/.test(word);
    const names = isForeign
      ? []
      : word.includes('*')
        ? files.find([word])
        : [posix.normalize(word)];
    const present = names.filter((name) => files.readAnyBytes(name) !== undefined);
    if (present.length === 0 && (isForeign || !word.includes('*'))) makefile.unread.push(word);
    return present;
  });
}

/** The comment above a rule, as far as its first sentence runs on, unless it is a section's heading. */
function describe(comments: string[]): string | undefined {
  if (/^(#@|[#\s]*[-=*#~]{3})/.test(comments.at(-1) ?? '')) return undefined;
  const lines = comments.filter((one) => !one.startsWith('#@')).flatMap((one) => tidy(one) ?? []);
  return (
    lines
      .join('\n')
      .replace(/(?<!\.)\n(?=[a-z])/g, ' ')
      .split('\n')[0] || undefined
  );
}

function tidy(comment = ''): string | undefined {
  const text = comment.replace(/^#*/, '').trim();
  // U+FFFD stands for a letter in some other encoding.
  return /\p{L}/u.test(text) && !/^!|\uFFFD/.test(text) ? text : undefined;
}
