import { type Reader, reachable, type Task } from '../reader';
import { justParameters } from './parameters';
import { attribute, type Recipe, type Recipes, readRecipes } from './recipes';
import { literalOf, type Statement } from './syntax';

export const justfile: Reader = {
  runners: ['just'],
  read(files, given) {
    // Listed first, since a file system that ignores case would answer to any spelling.
    const file = given ?? files.find(['justfile', '.justfile'])[0];
    if (file === undefined) return [];
    const recipes = readRecipes(files, file);
    return [...recipes].map(([name, variants]) => taskOf(file, name, variants, recipes));
  },
};

function taskOf(file: string, task: string, variants: Recipe[], recipes: Recipes): Task {
  const recipe = variants.findLast((one) => !attribute(one, 'windows')) ?? (variants[0] as Recipe);
  const involved = (): Recipe[] =>
    reachable(variants, ({ dependencies }) =>
      dependencies.flatMap(({ name }) => recipes.get(name) ?? []),
    );
  const doc = attribute(recipe, 'doc');
  return {
    runner: 'just',
    file,
    task,
    description: doc ? literalOf(doc[2]) : recipe.comment,
    skip: recipe.isPrivate ? 'private' : undefined,
    body: () => JSON.stringify(involved().map(meaningOf)),
    call() {
      const confirms = involved().some((one) => attribute(one, 'confirm'));
      return {
        command: 'just',
        // Without its name, just would go on to a parent folder's justfile if this one went.
        args: ['--justfile', file, ...(confirms ? ['--yes'] : []), task],
        parameters: justParameters(recipe, variants, recipes),
        confirms,
      };
    },
  };
}

/** A recipe without its documentation, and with the settings and variables that bear on it. */
function meaningOf({ tokens, attributes, body, surroundings }: Recipe): unknown[] {
  const exportsAll = surroundings.some(
    (one) => one.tokens[0] === 'set' && one.tokens[1] === 'export',
  );
  const mentioned = (text: string): Statement[] => {
    const words = new Set(text.match(/[\w-]+/g));
    return surroundings.filter((one) => words.has(one.tokens[one.tokens.indexOf(':=') - 1] ?? ''));
  };
  const everywhere = surroundings.filter(
    (one) =>
      exportsAll ||
      attribute(one, 'export') ||
      /^(set|export|unexport)$/.test(one.tokens[0] as string),
  );
  const used = reachable([...everywhere, ...mentioned(`${tokens} ${body}`)], (one) =>
    mentioned(`${one.tokens}`),
  );
  return [
    tokens,
    attributes.filter(([name]) => name !== 'doc' && name !== 'group'),
    body.trimEnd(),
    used.map((one) => one.tokens.join(' ')).sort(),
  ];
}
