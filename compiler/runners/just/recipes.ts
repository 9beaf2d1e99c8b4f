// Follows a justfile's imports and modules, and reads the header of each recipe.
import { posix } from 'node:path';
import { type Files, firstPresent, UnreadableFile } from '../reader';
import {
  isName,
  literalOf,
  type Statement,
  splitAt,
  statementsOf,
  takeGroup,
  takeValue,
} from './syntax';

const JUSTFILE_NAMES = ['justfile', 'Justfile', 'JUSTFILE', '.justfile', '.Justfile'];

export interface RecipeParameter {
  name: string;
  isExported: boolean;
  /** `*` or `+`. */
  variadic?: string;
  /** The tokens of its default. */
  fallback?: string[];
}

type Located = Statement & { file: string };

export interface Recipe extends Located {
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

export function setting({ surroundings }: Recipe, name: string): string | undefined {
  const tokens = surroundings.findLast(
    ({ tokens }) => tokens[0] === 'set' && tokens[1] === name,
  )?.tokens;
  return tokens?.at(-1) === 'false' ? undefined : tokens?.slice(3).join(' ');
}

export interface Justfile {
  recipes: Recipes;
  /** Every statement that is no recipe, with the path of its module. */
  others: (Located & { prefix: string })[];
  files: string[];
}

export function readJustfile(files: Files, rootFile: string): Justfile {
  const recipes: Recipes = new Map();
  const others: Justfile['others'] = [];
  const allFiles = new Set<string>();
  const readModule = (file: string, prefix: string, isPrivate: boolean, above: string[]): void => {
    const seen = new Set<string>();
    const statements = withImports(files, file, seen);
    for (const name of seen) allFiles.add(name);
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
        continue;
      }
      others.push({ ...statement, prefix });
      if (isDirective(statement, 'mod')) {
        const name = statement.tokens.slice(1).find(isName) ?? '';
        const source = moduleFile(files, statement, name);
        if (source && !above.includes(source))
          readModule(source, `${prefix}${name}::`, isHidden(name), [...above, source]);
      }
    }
  };
  readModule(rootFile, '', false, [rootFile]);
  return { recipes, others, files: [...allFiles] };
}

export function isDirective({ tokens, body }: Statement, keyword: string): boolean {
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
export function pathIn({ tokens }: Statement): string {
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
    const isExported = signature[0] === '$';
    if (isExported) signature.shift();
    const parameter: RecipeParameter = { name: signature.shift() ?? '', variadic, isExported };
    if (signature[0] === '=') {
      signature.shift();
      parameter.fallback = takeValue(signature);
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
