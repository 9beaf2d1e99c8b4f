// Follows a justfile's imports and modules, and reads the header of each recipe.
import { posix } from 'node:path';
import { type Files, firstPresent, UnreadableFile } from '../reader';
import { isName, literalOf, type Statement, splitAt, statementsOf, takeGroup } from './syntax';

const JUSTFILE_NAMES = ['justfile', 'Justfile', 'JUSTFILE', '.justfile', '.Justfile'];

export interface RecipeParameter {
  name: string;
  /** `*` or `+`. */
  variadic?: string;
  /** The tokens of its default. */
  fallback?: string[];
}

export interface Recipe extends Statement {
  body: string;
  parameters: RecipeParameter[];
  /** `name` has the path of its module in front. */
  dependencies: { name: string; args: string[] }[];
  isPrivate: boolean;
  /** The settings and variables of its module. */
  surroundings: Statement[];
}

/** A name has several recipes when each is for another system, or a later one replaces an earlier. */
export type Recipes = Map<string, Recipe[]>;

export function attribute({ attributes }: Statement, name: string): string[] | undefined {
  return attributes.find(([first]) => first === name);
}

export function readRecipes(files: Files, rootFile: string): Recipes {
  const recipes: Recipes = new Map();
  const readModule = (file: string, prefix: string, isPrivate: boolean, above: string[]): void => {
    const statements = withImports(files, file, new Set());
    const surroundings = statements.filter(
      ({ body, tokens }) => body === undefined && tokens[0] !== 'alias',
    );
    for (const statement of statements) {
      const isHidden = (name: string): boolean =>
        isPrivate || name.startsWith('_') || attribute(statement, 'private') !== undefined;
      if (statement.body !== undefined) {
        const { name, ...header } = headerOf(statement.tokens, prefix);
        const recipe = {
          ...statement,
          body: statement.body,
          ...header,
          isPrivate: isHidden(name),
          surroundings,
        };
        recipes.set(prefix + name, [...(recipes.get(prefix + name) ?? []), recipe]);
      } else if (isDirective(statement, 'mod')) {
        const name = statement.tokens.slice(1).find(isName) ?? '';
        const source = moduleFile(files, statement, name);
        if (source && !above.includes(source))
          readModule(source, `${prefix}${name}::`, isHidden(name), [...above, source]);
      }
    }
  };
  readModule(rootFile, '', false, [rootFile]);
  return recipes;
}

type Located = Statement & { file: string };

function isDirective({ tokens, body }: Statement, keyword: string): boolean {
  return tokens[0] === keyword && body === undefined && !tokens.includes(':=');
}

/** Imported statements come first, since the importing file's own win. */
function withImports(files: Files, file: string, seen: Set<string>): Located[] {
  if (seen.has(file)) return [];
  seen.add(file);
  const own = statementsOf(file, files.read(file) ?? '').map((one) => ({ ...one, file }));
  const imported = own
    .filter((statement) => isDirective(statement, 'import'))
    .flatMap((statement) => {
      const source = referredFile(files, statement, [pathIn(statement)]);
      return source ? withImports(files, source, seen) : [];
    });
  return [...imported, ...own];
}

/** A path that just expands, such as x'$HOME/a', counts as one outside the project. */
function pathIn({ tokens }: Statement): string {
  return literalOf(tokens.at(-1)) ?? '~';
}

function moduleFile(files: Files, statement: Located, name: string): string | undefined {
  const path = isName(statement.tokens.at(-1)) ? undefined : pathIn(statement);
  const inFolder = ['mod.just', ...JUSTFILE_NAMES].map((base) => `${path ?? name}/${base}`);
  return referredFile(files, statement, [path ?? `${name}.just`, ...inFolder]);
}

function referredFile(
  files: Files,
  { file, tokens }: Located,
  paths: string[],
): string | undefined {
  // Such a file belongs to one machine, not to the project.
  if (/^[~/]/.test(paths[0] as string)) return undefined;
  const found = firstPresent(
    files,
    paths.map((path) => posix.join(posix.dirname(file), path)),
  );
  if (found || tokens[1] === '?') return found;
  throw new UnreadableFile(file, `the file of \`${tokens.join(' ')}\` was not found`);
}

function headerOf(
  tokens: string[],
  prefix: string,
): Pick<Recipe, 'parameters' | 'dependencies'> & { name: string } {
  const [signature = [], after = []] = splitAt(':', tokens[0] === '@' ? tokens.slice(1) : tokens);
  const name = signature.shift() ?? '';
  const parameters: RecipeParameter[] = [];
  while (signature.length > 0) {
    const variadic = /^[*+]$/.test(signature[0] as string) ? signature.shift() : undefined;
    if (signature[0] === '$') signature.shift();
    const parameter: RecipeParameter = { name: signature.shift() ?? '', variadic };
    if (signature[0] === '=') {
      signature.shift();
      parameter.fallback = takeGroup(signature);
      if (isName(parameter.fallback[0]) && signature.at(0) === '(')
        parameter.fallback.push(...takeGroup(signature));
    }
    parameters.push(parameter);
  }
  const dependencies: Recipe['dependencies'] = [];
  while (after.length > 0) {
    const group = takeGroup(after);
    const [first, ...args] = group[0] === '(' ? group.slice(1, -1) : group;
    if (isName(first)) dependencies.push({ name: prefix + first, args });
  }
  return { name, parameters, dependencies };
}
