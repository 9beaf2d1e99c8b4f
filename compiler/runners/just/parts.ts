import { posix } from 'node:path';
import type { Part } from '../reader';
import { UNKNOWN } from '../shell/marks';
import { attribute, type Justfile, type Recipe, setting } from './recipes';
import { fragmentsOf, isName, literalOf, type Statement } from './syntax';

export function justParts({ recipes, others }: Justfile): Part[] {
  return [
    ...[...recipes].flatMap(([name, variants]) => variants.map((one) => recipePart(name, one))),
    ...others.map(statementPart),
  ];
}

function recipePart(name: string, recipe: Recipe): Part {
  const { tokens, body, dependencies } = recipe;
  const fragments = fragmentsOf(body);
  const expressions = fragments.filter((_, index) => index % 2 === 1);
  const lines = fragments.map((fragment, index) =>
    index % 2 === 0 ? fragment : fragment.includes('just_executable') ? 'just' : UNKNOWN,
  );
  const folders = [
    name.includes('::') ? posix.dirname(recipe.file) : undefined,
    literalOf(setting(recipe, 'working-directory')),
    literalOf(attribute(recipe, 'working-directory')?.[2]),
  ].flatMap((folder) => (folder === undefined ? [] : `cd '${folder}'\n`));
  return {
    // A module's name alone runs its first recipe, and its path may be written as words.
    names: [name, ...name.split('::').slice(0, -1)],
    text: JSON.stringify([name, headerOf(recipe), body.trimEnd()]),
    uses: [
      ...dependencies.map((one) => one.name),
      ...(setting(recipe, 'export') === undefined
        ? variablesIn([...headerOf(recipe), ...expressions])
        : ['$*']),
    ],
    commands: [
      folders.join('') + lines.join('').replace(/^[ \t]*[@?-]*/gm, ''),
      ...commandsIn([...tokens, ...expressions]),
    ],
  };
}

function statementPart(statement: Justfile['others'][number]): Part {
  const { tokens, prefix } = statement;
  const isAlias = tokens[0] === 'alias' && tokens[2] === ':=';
  // just evaluates every variable, whichever recipe runs.
  const isInert =
    tokens[1] === ':=' &&
    !attribute(statement, 'export') &&
    !tokens.some((token) => token.startsWith('`') || token === 'shell');
  return {
    names: isAlias ? [prefix + tokens[1]] : isInert ? [`$${tokens[0]}`] : [],
    text: JSON.stringify([prefix, headerOf(statement)]),
    uses: isAlias ? [prefix + tokens[3]] : variablesIn(tokens),
    commands: [
      ...(tokens.includes(':=') ? commandsIn(tokens) : []),
      ...(tokens[0] === 'set' && tokens[1]?.startsWith('dotenv-') ? [': .env'] : []),
    ],
  };
}

function headerOf({ tokens, attributes }: Statement): string[] {
  return [
    ...attributes.filter(([name]) => !/^(doc|group|metadata)$/.test(name ?? '')).flat(),
    ...tokens,
  ];
}

function variablesIn(texts: string[]): string[] {
  const code = texts.join(' ').replace(/(?<!f)('[^']*'|"(?:\\.|[^"\\])*")/g, ' ');
  return (code.match(/[\w-]+/g) ?? []).map((name) => `$${name}`);
}

/** The strings and backticks of expressions, which may hold a command or name a script. */
function commandsIn(tokens: string[]): string[] {
  // `"a" / "b"` is one path.
  const joined = tokens
    .join(' ')
    .replace(/['"]\s*([/+])\s*['"]/g, (_, operator) => (operator === '/' ? '/' : ''));
  return [
    ...tokens.filter((token) => !isName(token)),
    ...(joined.match(/"[^"]*"|'[^']*'/g) ?? []),
  ].map((token) => `: ${token.replace(/['"`]/g, ' ')}`);
}
