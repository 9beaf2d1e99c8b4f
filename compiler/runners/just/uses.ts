// Follows the value of one parameter through a recipe and its dependencies.
import {
  either,
  holdsValue,
  inSequence,
  PASTED,
  QUOTED,
  type Texts,
  UNKNOWN,
} from '../shell/marks';
import { POSIX_SHELL, type Uses } from '../shell/uses';
import { attribute, type Recipe, type Recipes, setting } from './recipes';
import { fragmentsOf, isName, literalOf, splitAt, takeGroup, takeValue, tokensOf } from './syntax';

/** These give back their one argument, or a part of it, with no new shell syntax. */
const KEEPS_TEXT =
  /^(trim(_start|_end)?|(lower|upper)case|capitalize|\w*(kebab|snake|camel)case|file_(name|stem)|extension|without_extension|parent_dir(ectory)?|clean)$/;
const DEEPEST = 20;

/** What the parameters of a recipe hold, as far as it comes from the value. */
type Bindings = Map<string, Texts>;

export function followValue(recipe: Recipe, name: string, recipes: Recipes, uses: Uses): void {
  follow(recipe, new Map([[name, [PASTED]]]), recipes, uses, []);
}

function follow(
  recipe: Recipe,
  given: Bindings,
  recipes: Recipes,
  uses: Uses,
  above: Recipe[],
): void {
  if (above.includes(recipe) || above.length > DEEPEST) {
    uses.object('its recipe depends on itself');
    return;
  }
  const bindings: Bindings = new Map();
  const evaluate = (tokens: string[]): Texts => textsOf(tokens, { recipe, bindings, uses }, 0);
  for (const { name, fallback } of recipe.parameters)
    bindings.set(name, given.get(name) ?? either([[UNKNOWN], fallback ? evaluate(fallback) : []]));

  const holders = recipe.parameters.filter(({ name }) => bindings.get(name)?.some(holdsValue));
  const exportsAll = setting(recipe, 'export') !== undefined;
  const hasPositionals =
    attribute(recipe, 'positional-arguments') ?? setting(recipe, 'positional-arguments');
  const variables = [
    ...holders.filter(({ isExported }) => isExported || exportsAll).map(({ name }) => name),
    ...(hasPositionals === undefined ? [] : ['@']),
  ];
  const isOneScript = scriptInterpreter(recipe) !== undefined;
  const body = isOneScript ? recipe.body : recipe.body.replace(/(?<!\\\n)^[ \t]*[@?-]*/gm, '');
  const texts = inSequence(
    fragmentsOf(body).map((fragment, index) =>
      index % 2 === 0 ? [fragment] : evaluate(tokensOf(fragment) ?? [`f"${fragment}"`]),
    ),
  );
  if (POSIX_SHELL.test(scriptInterpreter(recipe) ?? setting(recipe, 'shell') ?? 'sh')) {
    uses.inShell(texts, variables);
    // `quote()` quotes for a POSIX shell, which this is not on Windows.
    const onWindows = setting(recipe, 'windows-shell') ?? setting(recipe, 'windows-powershell');
    if (!isOneScript && !POSIX_SHELL.test(onWindows ?? 'sh'))
      uses.isPasted ||= texts.some(holdsValue);
  } else {
    uses.inShell([], variables);
    if (texts.some(holdsValue)) uses.object('it is pasted into code that is not for a POSIX shell');
  }

  for (const { name, args } of recipe.dependencies) {
    const values = expressionsIn(args).map(evaluate);
    if (!values.flat().some(holdsValue)) continue;
    const callees = recipes.get(name) ?? [];
    if (callees.length === 0) uses.object(`it is handed on to \`${name}\`, which axf cannot find`);
    for (const callee of callees) {
      const passed = callee.parameters
        .slice(0, values.length)
        .map(({ name, variadic }, index): [string, Texts] => [
          name,
          inSequence(
            values
              .slice(index, variadic ? undefined : index + 1)
              .flatMap((one) => [[' '], one])
              .slice(1),
          ),
        ]);
      follow(callee, new Map(passed), recipes, uses, [...above, recipe]);
    }
  }
}

/** What runs the whole body, for a recipe that is not run line by line. */
function scriptInterpreter(recipe: Recipe): string | undefined {
  const script = attribute(recipe, 'script');
  if (script) return script[2] ?? setting(recipe, 'script-interpreter') ?? 'sh';
  return /^\s*#!.*/.exec(recipe.body)?.[0];
}

/** The arguments of a dependency, which only spaces separate. */
function expressionsIn(tokens: string[]): string[][] {
  const queue = [...tokens];
  const expressions: string[][] = [];
  for (let isJoined = false; queue.length > 0;) {
    const value = takeValue(queue);
    const joins = /^([+/{]|[=!][=~]|&&|\|\||else)$/.test(value[0] as string);
    if ((isJoined || joins) && expressions.length > 0) expressions.at(-1)?.push(...value);
    else expressions.push(value);
    isJoined = (joins && value[0] !== '{') || value[0] === 'if';
  }
  return expressions;
}

interface Scope {
  recipe: Recipe;
  bindings: Bindings;
  uses: Uses;
}

function textsOf(tokens: string[], scope: Scope, depth: number): Texts {
  const { recipe, bindings, uses } = scope;
  const inner = (some: string[]): Texts => textsOf(some, scope, depth + 1);
  const mentionsValue = (some: string[]): boolean =>
    some
      .flatMap((token) => (literalOf(token) === undefined ? (token.match(/[\w-]+/g) ?? []) : []))
      .some((word) => bindings.get(word)?.some(holdsValue));
  const unfollowed = (some: string[]): Texts => {
    if (mentionsValue(some)) uses.object(`axf cannot follow it through \`${some.join('')}\``);
    return [UNKNOWN];
  };
  if (depth > DEEPEST || tokens.includes('&&') || tokens.includes('||')) return unfollowed(tokens);
  const queue = [...tokens];
  const values: string[][] = [];
  while (queue.length > 0) values.push(queue[0] === 'if' ? takeGroup(queue) : takeValue(queue));
  if (tokens[0] === 'if') {
    // A condition only picks one of the author's texts, though a function in it may run something.
    for (const value of values) if (value[0] !== '{' && value.length > 1) inner(value);
    return either(values.filter(([first]) => first === '{').map((one) => inner(one.slice(1, -1))));
  }
  return inSequence(
    values.map((value): Texts => {
      const [first = '', second] = value;
      if (first === '(') return inner(value.slice(1, -1));
      if (first === '+' || first === '/') return [first === '/' ? first : ''];
      if (second === '(') {
        const [argument = [], ...more] = splitAt(',', value.slice(2, -1));
        if (more.flat().length > 0 || !(first === 'quote' || KEEPS_TEXT.test(first)))
          return unfollowed(value);
        const texts = inner(argument);
        if (first !== 'quote') return texts;
        return texts.map((text) => (text === PASTED ? QUOTED : `'${text}'`));
      }
      if (!isName(first))
        return literalOf(first) === undefined ? unfollowed(value) : [literalOf(first) as string];
      const assigned = recipe.surroundings.findLast(
        ({ tokens }) => tokens[0] !== 'set' && tokens[tokens.indexOf(':=') - 1] === first,
      )?.tokens;
      return (
        bindings.get(first) ?? [
          (assigned?.at(-2) === ':=' ? literalOf(assigned.at(-1)) : undefined) ?? UNKNOWN,
        ]
      );
    }),
  );
}
