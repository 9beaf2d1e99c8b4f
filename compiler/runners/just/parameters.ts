import type { TaskParameter } from '../reader';
import { holdsOptions, keepsQuoting, PLAIN_VALUE } from '../shell-text';
import type { Recipe, RecipeParameter, Recipes } from './recipes';
import { isName, literalOf, splitAt } from './syntax';

const POSIX_SHELL = /\b(ba|z|da|k|a)?sh\b/;

/**
 * A recipe gets no word beyond its own parameters, since just would read that as another recipe.
 */
export function justParameters(
  recipe: Recipe,
  variants: Recipe[],
  recipes: Recipes,
): TaskParameter[] {
  const described = recipe.parameters.map((one) => ({ ...one, ...settingsOf(recipe, one.name) }));
  const positionals = described.filter(({ flag }) => flag === undefined);
  // Only a recipe with options reads a `--`, and only there could a word pass for an option.
  const hasOptions = positionals.length < described.length;
  let hasGap = false;

  return described.map((one): TaskParameter => {
    const { name, variadic, flag, isSwitch, help, choices } = one;
    const isPasted = variants.some((variant) => pastes(variant, name, recipes, new Set()));
    const fallback = one.fallback?.length === 1 ? literalOf(one.fallback[0]) : undefined;
    const isRequired = one.fallback === undefined && variadic !== '*';
    const common = { name, description: help, isRequired, choices, fallback, isPasted };
    if (flag !== undefined)
      return isSwitch
        ? { name, description: help, isRequired, type: 'boolean', delivery: { flag } }
        : { ...common, delivery: { flag } };

    const position = positionals.indexOf(one);
    const dashes = hasOptions
      ? { afterDoubleDash: true }
      : holdsOptions(name) && { allowDash: true };
    const delivery = { position, ...dashes };
    if (variadic === '*' && !hasOptions)
      return {
        ...common,
        type: 'list',
        delivery: hasGap ? { position, allowDash: true } : { rest: true },
      };
    if (variadic) return { ...common, type: 'list', delivery };

    const canSend =
      fallback !== undefined &&
      (choices?.includes(fallback) ?? (!isPasted || new RegExp(PLAIN_VALUE).test(fallback))) &&
      !fallback.startsWith('-');
    hasGap ||= !isRequired && !canSend;
    return {
      ...common,
      delivery,
      sendsFallback: canSend && !hasGap && position < positionals.length - 1,
    };
  });
}

/** What `[arg('name', …)]` says. */
function settingsOf(
  { attributes }: Recipe,
  name: RecipeParameter['name'],
): { flag?: string; isSwitch: boolean; help?: string; choices?: string[] } {
  const tokens = attributes.find((one) => one[0] === 'arg' && literalOf(one[2]) === name) ?? [];
  const settings = new Map(
    splitAt(',', tokens.slice(2, -1)).map(([key, , value]) => [key, literalOf(value)]),
  );
  const short = settings.has('short') ? `-${settings.get('short') ?? name[0]}` : undefined;
  const alternatives = /^\^?\(?([\w-]+(?:\|[\w-]+)*)\)?\$?$/.exec(
    settings.get('pattern') ?? '',
  )?.[1];
  return {
    flag: settings.has('long') ? `--${settings.get('long') ?? name}` : short,
    isSwitch: settings.has('value') || settings.has('flag'),
    help: settings.get('help'),
    choices: alternatives?.split('|'),
  };
}

/** Whether the value can become shell text. Any use that is not plainly safe counts. */
function pastes(recipe: Recipe, name: string, recipes: Recipes, above: Set<Recipe>): boolean {
  if (above.has(recipe)) return true;
  const mentions = (text: string): boolean => text.match(/[\w-]+/g)?.includes(name) === true;
  const { body, parameters, dependencies } = recipe;
  const inBody = [
    ...body.matchAll(/\{\{\{\{|\{\{((?:'[^']*'|"(?:\\.|[^"\\])*"|[^'"])*?)\}\}/gs),
  ].some(
    ({ 1: expression = '', index }) =>
      mentions(expression) &&
      !(
        expression.replace(/\s/g, '') === `quote(${name})` &&
        isPosix(recipe) &&
        keepsQuoting(body.slice(0, index))
      ),
  );
  const inDependency = dependencies.some(({ name: other, args }) => {
    if (!mentions(`${args}`)) return false;
    if (!args.every((token) => isName(token) || literalOf(token) !== undefined)) return true;
    return (recipes.get(other) ?? [recipe]).some((callee) =>
      args.some((token, index) => {
        const receiver = callee.parameters[index] ?? callee.parameters.at(-1);
        return (
          token === name &&
          pastes(callee, receiver?.name ?? '', recipes, new Set([...above, recipe]))
        );
      }),
    );
  });
  return (
    inBody ||
    inDependency ||
    parameters.some(({ fallback = [] }) =>
      fallback.some((token) => literalOf(token) === undefined && mentions(token)),
    )
  );
}

/** `quote()` quotes for a POSIX shell, and for no other language. */
function isPosix({ body, attributes, surroundings }: Recipe): boolean {
  const setting = (name: string): string | undefined =>
    surroundings.find(({ tokens }) => tokens[0] === 'set' && tokens[1] === name)?.tokens.join(' ');
  const script = attributes.find(([name]) => name === 'script');
  const ofScript = script && (script[2] ?? setting('script-interpreter') ?? 'sh');
  const interpreter = ofScript ?? /^\s*#!.*/.exec(body)?.[0];
  if (interpreter !== undefined) return POSIX_SHELL.test(interpreter);
  return ['shell', 'windows-shell', 'windows-powershell'].every((name) =>
    POSIX_SHELL.test(setting(name) ?? 'sh'),
  );
}
