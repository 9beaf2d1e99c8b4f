import { CALLS_VARIABLE, CEILING_VARIABLE } from '../../../runtime/base/own-variables';
import { joinWords, kebabCase, quoted } from '../../../runtime/base/text';
import type { Delivery, Shape } from '../../../runtime/catalog/capability';
import type { Collector } from '../../diagnostics/collector';
import { keyOf, type Locator } from '../../diagnostics/place';
import type { Manifest } from '../../schemas/types';

export type ArgMapEntry = NonNullable<Manifest['argMap']>[string];

const KEYS_OF_KIND = {
  flag: ['flag', 'style', 'falseFlag', 'allowDash'],
  position: ['position', 'afterDoubleDash', 'allowDash'],
  rest: ['rest'],
  env: ['env', 'with'],
  stdin: ['stdin'],
};

/** How one argument is sent. `--no-name` is added later, when its defaults are known. */
export function deliveryOf(
  name: string,
  shape: Shape,
  written: ArgMapEntry | undefined,
  at: Locator,
  report: Collector,
): Delivery {
  const entry = typeof written === 'string' ? { flag: written } : (written ?? {});
  const refuse = (key: string, message: string, help?: string): void =>
    report.add('invalid-arg-map', keyOf(at(key)), message, { help });
  const kind =
    (['position', 'rest', 'env', 'stdin'] as const).find((key) => key in entry) ?? 'flag';
  for (const key of Object.values(KEYS_OF_KIND).flat()) {
    if (!(key in entry) || KEYS_OF_KIND[kind].includes(key)) continue;
    refuse(
      key,
      `\`${key}\` does not go with \`${kind}\``,
      `a \`${kind}\` entry takes ${joinWords(KEYS_OF_KIND[kind].map(quoted), 'and')}`,
    );
  }
  const mayBe = (type: Shape['types'][number], of: Shape = shape): boolean =>
    of.types.length === 0 || of.types.includes(type);
  const allowDash = entry.allowDash || undefined;

  switch (kind) {
    case 'position':
      return {
        as: kind,
        position: entry.position as number,
        afterDoubleDash: entry.afterDoubleDash || undefined,
        allowDash,
      };
    case 'rest':
      if (!mayBe('array') || (shape.items && !mayBe('string', shape.items)))
        refuse('rest', `\`${name}\` must be an array of strings to take the rest`);
      return { as: kind };
    case 'env':
      if ([CEILING_VARIABLE, CALLS_VARIABLE].includes(entry.env?.toUpperCase() ?? ''))
        refuse('env', `${entry.env?.toUpperCase()} is axf's own, and no argument may set it`);
      return { as: kind, variable: entry.env as string, ...(entry.with && { with: entry.with }) };
    case 'stdin':
      return { as: kind };
    default: {
      const { flag = `--${kebabCase(name)}`, style = 'separate', falseFlag } = entry;
      if (style === 'pairs' && !mayBe('object'))
        refuse('style', `\`${name}\` must be an object to be sent as pairs`);
      if (falseFlag && !mayBe('boolean')) refuse('falseFlag', `\`${name}\` is never \`false\``);
      // biome-ignore lint/suspicious/noControlCharactersInRegex: no flag may hold one
      if (flag === '--' || /[\0-\x1f]/.test(flag) || !flag.isWellFormed()) {
        refuse(
          'flag',
          `\`${name}\` has no usable flag`,
          'name one in `argMap`; for words after `--`, use `afterDoubleDash`',
        );
      }
      return { as: kind, flag, style, falseFlag: falseFlag ?? undefined, allowDash };
    }
  }
}

/** What two arguments must not share. */
export function claimsOf(delivery: Delivery): string[] {
  switch (delivery.as) {
    case 'flag':
      return [delivery.flag, delivery.falseFlag ?? []].flat().map((flag) => `the flag \`${flag}\``);
    case 'position':
      return [`position ${delivery.position}${delivery.afterDoubleDash ? ' after `--`' : ''}`];
    case 'placed':
      return [];
    case 'env':
      return [`the variable \`${delivery.variable.toUpperCase()}\``];
    default:
      return [delivery.as === 'rest' ? 'the rest of the words' : 'standard input'];
  }
}
