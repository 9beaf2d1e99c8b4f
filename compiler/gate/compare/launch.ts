// What is started, and how the arguments reach it.

import { own } from '../../../runtime/base/json-value';
import { joinWords, quoted } from '../../../runtime/base/text';
import type { Capability, Delivery, ExecutionTarget } from '../../../runtime/catalog/capability';
import { restArgument } from '../../../runtime/catalog/capability';
import { positionals } from '../../../runtime/plan/argv';
import { isAmong, unsendableValues } from '../../../runtime/plan/empty-values';
import type { RuleId } from '../../diagnostics/rules';
import { fromTo, shown } from '../../diagnostics/values';
import { describeChange, differs, type Pair } from './pair';

const TARGET_RULES: Record<Exclude<keyof ExecutionTarget, 'env'>, RuleId> = {
  command: 'target-changed',
  target: 'target-changed',
  args: 'target-changed',
  handler: 'target-changed',
  module: 'target-changed',
  launcher: 'launcher-changed',
  cwd: 'cwd-changed',
  passEnv: 'env-changed',
};

export function compareLaunch(pair: Pair): void {
  const { before, after, note } = pair;
  const [from, to] = [before.executionTarget, after.executionTarget];
  for (const [key, rule] of Object.entries(TARGET_RULES) as [keyof ExecutionTarget, RuleId][]) {
    if (differs(from[key], to[key]))
      note(rule, ['executionTarget', key], `\`${key}\` changed ${fromTo(from[key], to[key])}`);
  }
  // The values stay out of the message, which may be posted where the manifests are not.
  for (const name of Object.keys({ ...from.env, ...to.env })) {
    const [was, is] = [own(from.env, name), own(to.env, name)];
    if (was !== is)
      note(
        'env-changed',
        ['executionTarget', 'env', name],
        `the variable \`${name}\` ${describeChange(was, is)}`,
      );
  }
  if (before.timeoutMs !== after.timeoutMs) {
    const isShorter = (after.timeoutMs ?? Infinity) < (before.timeoutMs ?? Infinity);
    note(
      isShorter ? 'timeout-shortened' : 'timeout-relaxed',
      ['timeoutMs'],
      `\`timeoutMs\` changed ${fromTo(before.timeoutMs, after.timeoutMs)}`,
    );
  }
  compareDeliveries(pair);
  comparePositions(pair);
}

function describe({ as, ...details }: Delivery): string {
  return Object.keys(details).length > 0 ? `${as} ${shown(details)}` : as;
}

function compareDeliveries({ before, after, note }: Pair): void {
  const earlier = new Map(before.parameters.map(({ name, delivery }) => [name, delivery]));
  for (const { name, delivery, access } of after.parameters) {
    const was = earlier.get(name);
    const isUnguarded = delivery.as === 'rest' || delivery.as === 'env' || 'allowDash' in delivery;
    if (was && differs(was, delivery))
      note(
        'arg-map-changed',
        ['argMap', name],
        `\`${name}\` was sent as ${describe(was)}, and is now sent as ${describe(delivery)}`,
      );
    else if (!was && access === 'caller' && (isUnguarded || before.takesUndeclared))
      note(
        'arg-map-changed',
        ['argMap', name],
        `the new \`${name}\` is sent as ${describe(delivery)}`,
      );
  }
  const order = (of: Capability, among: Capability): string[] =>
    of.parameters
      .map(({ name }) => name)
      .filter((name) => among.parameters.some((other) => other.name === name));
  if (differs(order(before, after), order(after, before)))
    note(
      'details-changed',
      ['argsSchema'],
      'the arguments are declared, and so sent, in another order',
    );
}

/** `axf run` fills positions from bare words, so their order is part of what callers rely on. */
function comparePositions({ before, after, note }: Pair): void {
  const isOffered = (name: string): boolean =>
    after.parameters.some((one) => one.name === name && one.access === 'caller');
  const [from, to] = [bareWords(before), bareWords(after)];
  const moved = from.find((name, index) => isOffered(name) && to[index] !== name);
  if (moved !== undefined) {
    const listed = (names: string[]): string => joinWords(names.map(quoted), 'and') || 'nothing';
    note(
      'position-changed',
      ['argMap', moved],
      `bare words meant ${listed(from)}, and now mean ${listed(to)}`,
    );
  }
  const rest = restArgument(before);
  if (rest !== undefined && isOffered(rest) && restArgument(after) !== rest)
    note(
      'position-changed',
      ['argMap', rest],
      `the words after \`--\` no longer go to \`${rest}\``,
    );
}

function bareWords(capability: Capability): string[] {
  return positionals(capability)
    .filter(({ access }) => access === 'caller')
    .map(({ name }) => name);
}

/** A value that a call could give, and that is now refused because it would send nothing. */
export function compareEmptyValues({ before, after, note }: Pair): void {
  for (const parameter of after.parameters.filter(({ access }) => access === 'caller')) {
    const allowed = own(before.sendsNothingFor, parameter.name) ?? [];
    for (const value of unsendableValues(after, parameter).filter((one) => isAmong(one, allowed)))
      note(
        'argument-narrowed',
        ['argsSchema', 'properties', parameter.name],
        `\`${parameter.name}\` no longer takes ${shown(value)}, which would send nothing`,
      );
  }
}
