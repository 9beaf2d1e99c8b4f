import { type TaskParameter, unknownAmong } from '../reader';
import { holdsOptions, Uses } from '../shell/uses';
import type { Recipe, RecipeParameter, Recipes } from './recipes';
import { literalOf, splitAt } from './syntax';
import { followValue } from './uses';

const ARG_KEYS = /^(long|short|value|help|pattern)$/;

/**
 * A recipe gets no word beyond its own parameters, since just would read that as another recipe.
 */
export function justParameters(recipe: Recipe, recipes: Recipes): TaskParameter[] {
  const described = recipe.parameters.map((one) => ({ ...one, ...settingsOf(recipe, one.name) }));
  const positionals = described.filter(({ flag }) => flag === undefined);
  // Only a recipe with options reads a `--`, and only there could a word pass for an option.
  const hasOptions = positionals.length < described.length;
  let hasGap = false;

  return described.map((one): TaskParameter => {
    const { name, variadic, flag, isSwitch, help, choices } = one;
    const uses = new Uses();
    followValue(recipe, name, recipes, uses);
    const fallback = one.fallback?.length === 1 ? literalOf(one.fallback[0]) : undefined;
    const isRequired = one.fallback === undefined && variadic !== '*';
    const common = { name, description: help, isRequired, choices, fallback };
    if (flag !== undefined)
      return isSwitch
        ? { name, description: help, isRequired, type: 'boolean', delivery: { flag } }
        : uses.judge({ ...common, delivery: { flag } });

    const position = positionals.indexOf(one);
    const dashes = hasOptions
      ? { afterDoubleDash: true }
      : holdsOptions(name) && { allowDash: true };
    const delivery = { position, ...dashes };
    if (variadic === '*' && !hasOptions)
      return uses.judge({
        ...common,
        type: 'list',
        delivery: hasGap ? { position, allowDash: true } : { rest: true },
      });
    if (variadic) return uses.judge({ ...common, type: 'list', delivery });

    const parameter = uses.judge({ ...common, delivery });
    const canSend =
      fallback !== undefined &&
      (choices?.includes(fallback) ?? new RegExp(parameter.pattern ?? '').test(fallback)) &&
      !fallback.startsWith('-');
    hasGap ||= !isRequired && !canSend;
    return { ...parameter, sendsFallback: canSend && !hasGap && position < positionals.length - 1 };
  });
}

export function unknownArgKey({ attributes }: Recipe): string | undefined {
  const keys = attributes
    .filter(([name]) => name === 'arg')
    .flatMap((tokens) => splitAt(',', tokens.slice(2, -1)).slice(1))
    .flatMap(([key]) => key ?? []);
  return unknownAmong(keys, ARG_KEYS, '`[arg]` key');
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
    isSwitch: settings.has('value'),
    help: settings.get('help'),
    choices: alternatives?.split('|'),
  };
}
