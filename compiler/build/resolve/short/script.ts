// A `script` as a command. It has no placeholders: values reach it as variables, so none is ever code.
import type { Delivery } from '../../../../runtime/catalog/capability';
import { upperSnake } from './long-args';
import { Mistake } from './mistake';
import { HOST_VARS, isDeclared, lookUp, type Names, type Slot } from './names';
import { PLACEHOLDER } from './run-line';
import { allowsDash, type CommandWords } from './run-words';

/** The variable in which a script finds an argument or a var. */
export const variableOf = (name: string): string => `ARG_${upperSnake(name)}`;

/** A capability's script gets every argument. An inline step's gets only those that its text names. */
export function compileScript(
  written: string | string[],
  names: Names,
  isInline: boolean,
): CommandWords & { env: Record<string, string> } {
  const script = [written].flat().join('\n');
  const mentions = (variable: string): boolean => new RegExp(`\\b${variable}\\b`).test(script);
  // `${name}` is the shell's own.
  for (const [, name = ''] of script.matchAll(new RegExp(`(?<![$%@^{])${PLACEHOLDER}`, 'g')))
    if (isDeclared(names, name))
      throw new Mistake(
        `a script has no placeholders, so \`{${name}}\` would stay as it is`,
        `write "$${variableOf(name.split('.')[0] as string)}"`,
      );

  const deliveries = new Map<string, Delivery>();
  const lists = [...names.slots].filter(([, slot]) => isForWords(slot));
  if (lists.length > 1 && (!isInline || /\$\{?[@*]/.test(script)))
    throw new Mistake(
      `only one list can fill "$@", and both \`${lists[0]?.[0]}\` and \`${lists[1]?.[0]}\` are lists`,
      'send one of them as JSON, with { "env": "NAME" } in `argMap`',
    );
  for (const [name, slot] of names.slots) {
    const { entry, secretVariable } = slot;
    const allowDash = allowsDash(slot);
    if (isForWords(slot)) {
      const isRest = typeof entry === 'object' && entry.rest;
      if (!isInline || /\$\{?[@*]/.test(script))
        deliveries.set(name, isRest ? { as: 'rest' } : { as: 'position', position: 0, allowDash });
    } else if (typeof entry === 'string' || entry?.flag || entry?.position !== undefined) {
      if (!isInline)
        throw new Mistake(
          `\`${name}\` reaches a script as $${variableOf(name)}, not as a word`,
          'remove its `argMap` entry, or use `env`, `stdin` or `allowDash` there',
        );
    } else if (isInline || !(entry?.env || entry?.stdin)) {
      const variable =
        entry?.env ??
        (secretVariable && !(mentions(variableOf(name)) && !mentions(secretVariable))
          ? secretVariable
          : variableOf(name));
      if (!isInline || mentions(variable))
        deliveries.set(name, {
          as: 'env',
          variable,
          forScript: true,
          allowDash: slot.isSecret || allowDash,
        });
    }
  }

  const vars = [
    ...Object.keys(names.vars),
    ...HOST_VARS.filter((name) => !isDeclared(names, name) && mentions(variableOf(name))),
  ];
  const env = Object.fromEntries(
    vars.map((name) => [variableOf(name), [lookUp(names, name)].flat().join(' ')]),
  );
  const set = new Set([...Object.keys(env), ...[...names.slots.keys()].map(variableOf)]);
  // A name that may be unset is its author's business, and so is one that the script sets itself.
  const unknown = [...script.matchAll(/\$(?:\{(ARG_\w+)\}|(ARG_\w+))/g)]
    .map((use) => use[1] ?? use[2])
    .find((name) => !set.has(name as string) && !script.includes(`${name}=`));
  if (unknown)
    throw new Mistake(
      `nothing sets $${unknown}`,
      `declare it in \`args\` or \`vars\`${set.size > 0 ? `; the script gets ${[...set].join(', ')}` : ''}`,
    );
  // The word after the script is its $0.
  return { command: 'bash', args: ['-euo', 'pipefail', '-c', script, 'script'], deliveries, env };
}

function isForWords({ shape, entry, reference, isSecret }: Slot): boolean {
  const isSentElsewhere = typeof entry === 'object' && (entry.env || entry.stdin);
  return (
    reference.from === 'argument' && `${shape.types}` === 'array' && !isSentElsewhere && !isSecret
  );
}
