// What is started, and how the arguments reach it.

import { posix } from 'node:path';
import { own } from '../../../runtime/base/json-value';
import { joinWords, quoted } from '../../../runtime/base/text';
import type { Capability, Delivery, ExecutionTarget } from '../../../runtime/catalog/capability';
import { restArgument } from '../../../runtime/catalog/capability';
import { bareWordParameters } from '../../../runtime/plan/argv';
import { isAmong, unsendableValues } from '../../../runtime/plan/empty-values';
import { openToCaller } from '../../catalog/call-syntax/parameter-names';
import { wordsAfterProgram } from '../../catalog/describe/command-text';
import type { RuleId } from '../../diagnostics/rules';
import { fromTo, shown } from '../../diagnostics/values';
import { describeChange, differs, missingFrom, type Pair } from './pair';

const TARGET_RULES: Record<Exclude<keyof ExecutionTarget, 'env' | 'args'>, RuleId> = {
  command: 'target-changed',
  target: 'target-changed',
  isScript: 'target-changed',
  usesHostVars: 'target-changed',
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
    if (key === 'cwd' ? folderOf(from) !== folderOf(to) : differs(from[key], to[key]))
      note(rule, ['executionTarget', key], `\`${key}\` changed ${fromTo(from[key], to[key])}`);
  }
  const isSameLine = compareWords(pair);
  if (differs(before.envFiles, after.envFiles))
    note(
      'env-changed',
      ['envFile'],
      `the env files changed ${fromTo(before.envFiles, after.envFiles)}`,
    );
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
  compareDeliveries(pair, isSameLine);
  comparePositions(pair);
}

function folderOf({ cwd = '.' }: ExecutionTarget): string {
  const { path, relativeTo = 'workspace' } = typeof cwd === 'string' ? { path: cwd } : cwd;
  return `${relativeTo} ${posix.join(path, './')}`;
}

/** By the words that are sent, so that the short and the long form of one command are the same. */
function compareWords({ before, after, note }: Pair): boolean {
  const [from = [], to = []] = [before.executionTarget.args, after.executionTarget.args];
  const names = ({ parameters }: Capability): string[] => parameters.map(({ name }) => name);
  // An argument that comes or goes has a finding of its own.
  const oneSided = [
    ...missingFrom(names(before), names(after)),
    ...missingFrom(names(after), names(before)),
  ];
  const [was, is] = [before, after].map((one) => sentLine(one, oneSided));
  if (was === is || !differs(from, to)) return was === is;
  const isPlain = [...from, ...to].every((word) => typeof word === 'string' || 'arg' in word);
  note(
    'target-changed',
    ['executionTarget', 'args'],
    `\`args\` changed ${isPlain ? fromTo(before.executionTarget.args, after.executionTarget.args) : fromTo(was, is)}`,
  );
  return false;
}

/** A `--` with nothing after it means nothing, so it may stand inside the last group or before it. */
function sentLine(capability: Capability, ignored: string[]): string {
  return wordsAfterProgram(capability, ignored)
    .join(' ')
    .replace(/(?<=^| )-- \[(\{[\w-]+\}!)\]$/, '[-- $1]');
}

function isWord({ as }: Delivery): boolean {
  return as === 'flag' || as === 'position' || as === 'placed';
}

function describe({ as, ...details }: Delivery): string {
  if (as === 'placed') return 'words of its `run` line';
  return Object.keys(details).length > 0 ? `${as} ${shown(details)}` : as;
}

function compareDeliveries({ before, after, note }: Pair, isSameLine: boolean): void {
  for (const { name, defaultFrom } of after.parameters) {
    const was = before.parameters.find((one) => one.name === name)?.defaultFrom;
    if (was !== defaultFrom)
      note(
        'env-changed',
        ['args'],
        `the variable that gives \`${name}\` changed ${fromTo(was, defaultFrom)}`,
      );
  }
  // A flow sends nothing itself.
  if (after.adapterType === 'flow') return;
  const earlier = new Map(before.parameters.map(({ name, delivery }) => [name, delivery]));
  const words = wordsAfterProgram(after);
  for (const { name, delivery, access } of after.parameters) {
    const was = earlier.get(name);
    const isUnguarded =
      delivery.as === 'rest' ||
      delivery.as === 'env' ||
      'allowDash' in delivery ||
      (delivery.as === 'placed' && words.some((word) => word.includes(`{${name}}!`)));
    const isRespelled =
      was &&
      isSameLine &&
      isWord(was) &&
      isWord(delivery) &&
      [was.as, delivery.as].includes('placed');
    if (was && !isRespelled && differs(was, delivery))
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
  if (!isSameLine && differs(order(before, after), order(after, before)))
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
  return openToCaller(bareWordParameters(capability)).map(({ name }) => name);
}

/** A value that a call could give, and that is now refused because it would send nothing. */
export function compareEmptyValues({ before, after, note }: Pair): void {
  for (const parameter of openToCaller(after.parameters)) {
    const allowed = own(before.sendsNothingFor, parameter.name) ?? [];
    for (const value of unsendableValues(after, parameter).filter((one) => isAmong(one, allowed)))
      note(
        'argument-narrowed',
        ['argsSchema', 'properties', parameter.name],
        `\`${parameter.name}\` no longer takes ${shown(value)}, which would send nothing`,
      );
  }
}
