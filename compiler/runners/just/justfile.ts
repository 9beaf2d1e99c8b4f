import { isDeepStrictEqual } from 'node:util';
import { PLATFORMS, type Platform } from '../../../runtime/catalog/capability';
import type { TaskParameter } from '../reader';
import {
  type Call,
  NOTHING_READ,
  type Reader,
  reachable,
  type Task,
  unknownAmong,
  unlessInDoubt,
  unreadTasks,
} from '../reader';
import { justParameters, unknownArgKey } from './parameters';
import { justParts } from './parts';
import {
  attribute,
  isDirective,
  type Justfile,
  pathIn,
  type Recipe,
  readJustfile,
  setting,
} from './recipes';
import { literalOf } from './syntax';

const NAMES = ['justfile', '.justfile'];
const SYSTEMS = /^(linux|macos|windows|unix|android|(open|free|net)bsd|dragonfly)$/;
const ATTRIBUTES =
  /^(arg|confirm|default|doc|env|exit-message|extension|group|metadata|no-(cd|exit-message|quiet)|parallel|positional-arguments|private|script|working-directory)$/;
const SETTINGS =
  /^(allow-duplicate-(recipes|variables)|dotenv-(filename|load|override|path|required)|export|fallback|guards|ignore-comments|lazy|no-(cd|exit-message)|positional-arguments|quiet|script-interpreter|shell|tempdir|unstable|windows-(powershell|shell)|working-directory)$/;
const STRING = `'[^']*'|"(?:\\\\[^]|[^"\\\\])*"|\`[^\`]*\``;

export const justfile: Reader = {
  runners: ['just'],
  fileNames: NAMES,
  read(files, given) {
    // Listed first, since a file system that ignores case would answer to any spelling.
    const file = given ?? files.find(NAMES)[0];
    if (file === undefined) return NOTHING_READ;
    const parsed = readJustfile(files, file);
    const tasks = [...parsed.recipes].map(([name, variants]) =>
      taskOf(file, name, variants, parsed),
    );
    const elsewhere = parsed.others
      .filter(
        (one) =>
          (isDirective(one, 'import') || isDirective(one, 'mod')) && /['"]$/.test(`${one.tokens}`),
      )
      .filter((one) => /^[~/]/.test(pathIn(one)))
      .map(({ tokens }) => unreadTasks('just', file, tokens.join(' ')));
    return { tasks: [...tasks, ...elsewhere], parts: () => justParts(parsed) };
  },
};

function taskOf(file: string, task: string, variants: Recipe[], parsed: Justfile): Task {
  const { recipes, others } = parsed;
  const recipe =
    PLATFORMS.map((one) => variantOn(one, variants)).find(Boolean) ?? (variants[0] as Recipe);
  const involved = reachable(variants, ({ dependencies }) =>
    dependencies.flatMap(({ name }) => recipes.get(name) ?? []),
  );
  const doc = attribute(recipe, 'doc');
  const unknown = involved.map(unknownIn).find(Boolean);
  return {
    runner: 'just',
    file,
    task,
    aliases: others
      .filter(({ tokens, prefix }) => tokens[0] === 'alias' && prefix + tokens[3] === task)
      .map(({ tokens, prefix }) => prefix + tokens[1]),
    description: doc ? literalOf(doc[2]) : recipe.comment,
    commands: recipe.body.replace(/^[ \t]*[@-]*/gm, ''),
    skip: recipe.isPrivate ? 'private' : unknown,
    call(): Call {
      const settings = involved
        .flatMap(({ surroundings }) => surroundings)
        .filter(({ tokens }) => tokens[0] === 'set' && tokens[1] !== ':=');
      const doubt =
        unknown ??
        unknownAmong(
          settings.map(({ tokens }) => `${tokens[1]}`),
          SETTINGS,
          'setting',
        );
      const parametersOf = (one: Recipe): TaskParameter[] =>
        unlessInDoubt(doubt, justParameters(one, recipes));
      const parameters = parametersOf(recipe);
      const platforms = PLATFORMS.flatMap((platform) => {
        const variant = variantOn(platform, variants);
        const own = variant === recipe ? parameters : variant && parametersOf(variant);
        return isDeepStrictEqual(own, parameters) ? [] : [[platform, own ?? null]];
      });
      const prompts = involved.flatMap((one) => {
        const confirm = attribute(one, 'confirm');
        return confirm ? (literalOf(confirm[2]) ?? '') : [];
      });
      return {
        command: 'just',
        // Without its name, just would go on to a parent folder's justfile if this one went.
        args: ['--justfile', file, ...(prompts.length > 0 ? ['--yes'] : []), task],
        isFromAnyFolder: involved.some(usesCallersFolder),
        parameters,
        prompts,
        platforms: platforms.length > 0 ? Object.fromEntries(platforms) : undefined,
      };
    },
    headers() {
      const name = RegExp.escape(task.replace(/.*::/, ''));
      const attributes = `(?:\\[(?:${STRING}|[^\\]'"\`])*\\].*\\n)*`;
      // The last part notices an import that may bring another recipe of this name.
      const pattern = `^(${attributes}@?${name}(?![\\w-])(?:${STRING}|[^:'"\`])*:(?!=)|(?:import|mod)[? ].*)`;
      return parsed.files.map((one) => ({ file: one, pattern }));
    },
  };
}

/** A later recipe of one name replaces an earlier one. */
function variantOn(platform: Platform, variants: Recipe[]): Recipe | undefined {
  return variants.findLast(({ attributes }) => {
    const systems = attributes.map(([name = '']) => name).filter((name) => SYSTEMS.test(name));
    return (
      systems.length === 0 ||
      systems.includes(platform) ||
      (platform !== 'windows' && systems.includes('unix'))
    );
  });
}

function unknownIn(recipe: Recipe): string | undefined {
  const names = recipe.attributes.map(([name = '']) => name).filter((name) => !SYSTEMS.test(name));
  return unknownAmong(names, ATTRIBUTES, 'attribute') ?? unknownArgKey(recipe);
}

function usesCallersFolder(recipe: Recipe): boolean {
  const { tokens, body, surroundings } = recipe;
  return (
    (attribute(recipe, 'no-cd') ?? setting(recipe, 'no-cd')) !== undefined ||
    [tokens, body, ...surroundings.map((one) => one.tokens)].some((text) =>
      /\binvocation_dir/.test(`${text}`),
    )
  );
}
