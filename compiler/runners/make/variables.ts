// The variables of a Makefile that a caller can set through the environment.
import { nameMatcher, reachable, type TaskParameter, withheldAs } from '../reader';
import { scriptIn } from '../shell/commands';
import { holdsValue, UNKNOWN } from '../shell/marks';
import { POSIX_SHELL, Uses } from '../shell/uses';
import { isAmbient, variableParameter } from '../variables';
import { Expander } from './expand';
import { BUILT_IN, bearsOnAll, prerequisitesOf } from './parts';
import { CONDITION, type Makefile, type MakeRule, referencesIn, stemOf } from './syntax';

/** One for each variable that the target's commands use. */
export function makeParameters(makefile: Makefile, target: string): TaskParameter[] {
  const { variables, unread } = makefile;
  const valuesOf = (name: string): string[] =>
    (variables.get(name) ?? []).map(({ value }) => value);
  const lines = commandsOf(rulesBehind(makefile, target, false));
  const names = reachable(lines.flatMap(referencesIn), (name) =>
    valuesOf(name).flatMap(referencesIn),
  );
  const possible = rulesBehind(makefile, target, true);
  // These set a variable of their own.
  const locals = [...lines, ...names.flatMap(valuesOf)].flatMap((text) =>
    Array.from(text.matchAll(/\$[({](?:foreach|let|eval)\s+(\w+)/g), ([, name]) => name),
  );
  return names
    .filter((name) => /^[A-Za-z]\w*$/.test(name) && !BUILT_IN.test(name) && !isAmbient(name))
    .map((name) => {
      const assignments = variables.get(name) ?? [];
      const fallback = assignments.length === 1 ? assignments[0]?.value : undefined;
      const parameter = variableParameter(name, { fallback });
      if (locals.includes(name) || assignments.some(({ operator }) => operator !== '?='))
        return withheldAs('constant', 'the Makefile sets it', parameter);
      if (unread.length > 0)
        return withheldAs('lost', `\`${unread[0]}\` is not read, and may set it`, parameter);
      return usesOf(makefile, name, possible).judge(parameter);
    });
}

function commandsOf(rules: MakeRule[]): string[] {
  return rules.flatMap(({ recipe }) => recipe).filter((line) => !line.startsWith(CONDITION));
}

/** The rules that making a target uses; with `orMayUse`, also those that only make can rule out. */
function rulesBehind(makefile: Makefile, target: string, orMayUse: boolean): MakeRule[] {
  const { rules } = makefile;
  const all = [...rules.keys()];
  const patterns = all.filter((name) => name.includes('%'));
  const start = orMayUse ? all.filter((name) => bearsOnAll(name) && name !== '.PHONY') : [];
  const used = new Set<MakeRule>();
  const isSought = new Set<string>();
  reachable([target, ...start], (name) => {
    const own = rules.get(name);
    const fitting = own?.recipe.length ? [] : patterns.filter((pattern) => stemOf(pattern, name));
    return [name, ...fitting].flatMap((key) => {
      const rule = rules.get(key);
      if (!rule || used.has(rule)) return [];
      used.add(rule);
      const nested = rule.recipe.flatMap(
        (line) => /(?:\bmake|\$[({]MAKE[)}])\s(.*)/s.exec(line)?.[1]?.split(/[\s;]+/) ?? [],
      );
      const certain = [
        ...rule.prerequisites.map((one) => one.replace('%', () => stemOf(key, name) ?? '%')),
        ...nested.filter((word) => rules.has(word)),
      ];
      const wildcards = orMayUse
        ? prerequisitesOf(makefile, rule).filter((one) => !isSought.has(one) && isSought.add(one))
        : [];
      return [
        ...certain,
        ...wildcards.flatMap((one) => (one.includes('*') ? all.filter(nameMatcher(one)) : one)),
      ];
    });
  });
  return [...used];
}

function usesOf(makefile: Makefile, subject: string, rules: MakeRule[]): Uses {
  const { variables, directives } = makefile;
  const uses = new Uses();
  const expander = new Expander(makefile, subject, uses);
  // make expands a value once more, even one that the environment gives.
  uses.isPasted = true;

  const exported = directives.filter((line) => /^export\b/m.test(line)).join('\n');
  const exportsAll = /^export$/m.test(exported) || makefile.rules.has('.EXPORT_ALL_VARIABLES');
  const holders = [subject];
  for (const [name, assignments] of variables) {
    const isExported =
      exportsAll ||
      assignments.some((one) => one.isExported) ||
      exported.split(/\s+/).includes(name);
    const isSetting = /^(\.|MAKE|SHELL$|VPATH$)/.test(name);
    const isExpandedAtOnce = assignments.some(({ operator }) => /^[:!]/.test(operator));
    if (!(isExported || isSetting || isExpandedAtOnce || isAmbient(name) || BUILT_IN.test(name)))
      continue;
    if (!expander.variable(name).some(holdsValue)) continue;
    if (isSetting) uses.object(`it would set ${name}`);
    else if (isExported || isAmbient(name) || BUILT_IN.test(name)) holders.push(name);
  }
  const headers = [...makefile.rules].flatMap(([name, { prerequisites }]) => [
    name,
    ...prerequisites,
  ]);
  for (const text of [...directives, ...headers].filter((one) => one.includes('$')))
    if (expander.expand(text).some(holdsValue))
      uses.object('it decides what make does, and is not just a word of a command');
  if (makefile.rules.has('.SECONDEXPANSION')) uses.object('the Makefile uses `.SECONDEXPANSION`');
  if (variables.get('SHELL')?.some(({ value }) => !POSIX_SHELL.test(value)))
    uses.object('its commands may not be for a POSIX shell');

  const scripts = makefile.rules.has('.ONESHELL')
    ? rules.map((rule) => commandsOf([rule]).join('\n'))
    : commandsOf(rules);
  const texts = scripts
    .flatMap((script) => expander.expand(script))
    .map((text) => text.replaceAll('\\\n', ' ').replace(/^[ \t@+-]*/gm, ''));
  uses.inShell(texts, holders);
  if (texts.some(startsAnotherMakefile))
    uses.object('another make inherits it, where axf loses sight of it');
  return uses;
}

function startsAnotherMakefile(text: string): boolean {
  return scriptIn(text).commands.some(({ words }, _, all) => {
    const start = words.findIndex((word) => /^\uE002*g?make$/.test(word));
    if (
      start !== 0 &&
      !/^(env|sudo|time|exec|xargs)$/.test(start === -1 ? '' : (words[0] as string))
    )
      return false;
    const later = words.slice(start + 1);
    const isElsewhere = all.some((other) => /^(cd|pushd)$/.test(other.words[0] ?? ''));
    const hasTarget = later.some((word) => /^[^-=][^=]*$/.test(word));
    return (
      isElsewhere ||
      !hasTarget ||
      later.some(
        (word) =>
          /^(-[Cf]|--(dir|file|makefile))/.test(word) || word.split('=')[0]?.includes(UNKNOWN),
      )
    );
  });
}
