import { type Part, reachable } from '../reader';
import { UNKNOWN } from '../shell/marks';
import { isAmbient } from '../variables';
import { type Makefile, type MakeRule, referencesIn } from './syntax';

/** make or its built-in rules use these, whether or not a Makefile does. */
export const BUILT_IN =
  /^(\.\w+|MAKE\w*|MFLAGS|CURDIR|VPATH|A[RS]|CC|CXX|CPP|FC|LD|RM|LEX|YACC|(AR|AS|C|CXX|CPP|F|LD|L|Y)FLAGS|LDLIBS|LOADLIBES|TARGET_ARCH|OUTPUT_OPTION)$/;

export function makeParts(makefile: Makefile): Part[] {
  const { rules, variables, directives } = makefile;
  const phony = new Set(rules.get('.PHONY')?.prerequisites);
  const exportsAll =
    rules.has('.EXPORT_ALL_VARIABLES') || directives.some((line) => /^export$/m.test(line));
  const ofRules = [...rules]
    .filter(([name]) => name !== '.PHONY')
    .map(([name, rule]): Part => {
      const { prerequisites, recipe } = rule;
      const namesInputs = recipe.some((line) => /\$[({]?[<^?+]/.test(line));
      return {
        names: bearsOnAll(name) ? [] : [name],
        text: JSON.stringify([name, phony.has(name), prerequisites, recipe]),
        uses: [
          ...prerequisitesOf(makefile, rule),
          ...variablesIn([name, ...prerequisites, ...recipe]),
        ],
        commands: [
          ...recipe,
          ...(namesInputs ? [`: ${prerequisites.join(' ').replaceAll('%', UNKNOWN)}`] : []),
        ].map(shellTextOf),
      };
    });
  const ofVariables = [...variables].map(([name, assignments]): Part => {
    const values = assignments.map(({ value }) => value);
    const isInert =
      !exportsAll &&
      !BUILT_IN.test(name) &&
      !isAmbient(name) &&
      !name.includes('$') &&
      assignments.every(
        ({ isExported, operator, value }) =>
          !isExported &&
          operator !== '!=' &&
          !(operator.startsWith(':') && /\$[({](shell|eval|file|call)\s/.test(value)),
      );
    return {
      names: isInert ? [`$${name}`] : [],
      text: JSON.stringify([name, assignments]),
      uses: variablesIn(values),
      commands: values.map((value) => `: ${shellTextOf(value)}`),
    };
  });
  const ofDirectives = directives.map(
    (text): Part => ({
      names: [],
      text,
      uses: (text.match(/[\w.-]+/g) ?? []).map((name) => `$${name}`).concat(variablesIn([text])),
      commands: /\$[({]shell\s/.test(text) ? [`: ${shellTextOf(text)}`] : [],
    }),
  );
  return [...ofRules, ...ofVariables, ...ofDirectives];
}

/** A pattern rule, a suffix rule, a setting such as `.ONESHELL`, a rule that remakes a Makefile, or a name that make works out. */
export function bearsOnAll(target: string): boolean {
  return /[%$*]|^\.[A-Z_]+$|^(\.\w+){2}$|^(GNU)?[Mm]akefile$|\.mk$/.test(target);
}

/** The names of the rules that a rule's prerequisites may turn out to be. */
export function prerequisitesOf({ variables }: Makefile, { prerequisites }: MakeRule): string[] {
  const valuesOf = (name: string): string[] =>
    (variables.get(name) ?? []).map(({ value }) => value);
  return prerequisites.flatMap((word) => {
    if (!word.includes('$')) return word.replace('%', '*');
    const texts = [
      word,
      ...reachable(referencesIn(word), (name) => valuesOf(name).flatMap(referencesIn)).flatMap(
        valuesOf,
      ),
    ];
    if (texts.some((text) => /\$[({]shell\s+(?!find\b)/.test(text))) return '*';
    const pieces =
      texts
        .join(' ')
        .replace(/\$[({]([\w.-]+[)}]|[a-z-]+\s)/g, ' ')
        .match(/[\w-]{2,}/g) ?? [];
    return [
      '*.*',
      '*/*',
      ...pieces.map((piece) => `*${piece}*`),
      ...(texts.join(' ').match(/\w+/g) ?? []),
    ];
  });
}

function variablesIn(texts: string[]): string[] {
  return texts.flatMap(referencesIn).map((name) => `$${name}`);
}

function shellTextOf(line: string): string {
  return line
    .replace(/^[\s@+-]*/, '')
    .replace(/\$\$|\$[({]([\w.-]+)[)}]/g, (_, name) =>
      name === undefined ? '$' : name === 'MAKE' ? 'make' : UNKNOWN,
    );
}
