// What the short keys of one declaration come to. Flows wait for the whole catalog: see ../flows/.
import type { JsonObject } from '../../../../runtime/base/api';
import { own } from '../../../../runtime/base/json-value';
import { joinWords, quoted } from '../../../../runtime/base/text';
import type { ExecutionTarget } from '../../../../runtime/catalog/capability';
import { PROGRAM_KEYS, WAYS_TO_RUN } from '../../../../runtime/catalog/declarations';
import type { Collector } from '../../../diagnostics/collector';
import { keyOf } from '../../../diagnostics/place';
import { schemaOfArgument } from '../../../json-schema/args-schema';
import { confinedPaths, holdsSecret, secretPaths } from '../../../json-schema/secret-paths';
import { shapeOf } from '../../../json-schema/shape';
import { annotationOf, propertiesOf, requiredOf } from '../../../json-schema/walk';
import type { Declaration } from '../../load/declarations';
import { isFlow } from '../../load/declarations';
import { type CompiledCommand, compileCommand } from './command';
import type { Names, Slot } from './names';
import { NAME } from './run-line';
import { variableOf } from './script';

const SHORT_KEYS = [...WAYS_TO_RUN, 'env', 'cwd', 'vars', 'envFile'];

export function hasShortKeys({ manifest, unusable }: Declaration): boolean {
  return SHORT_KEYS.some((key) => key in manifest || unusable.has(key));
}

/** The arguments and vars that a declaration's placeholders can name. */
export function namesOf({ manifest, secretVariables }: Declaration, schema: JsonObject): Names {
  const secrets = secretPaths(schema);
  const paths = confinedPaths(schema);
  const names = new Set([
    ...Object.keys(propertiesOf(schema)),
    ...Object.keys(manifest.argMap ?? {}),
  ]);
  const text = JSON.stringify([manifest.run, manifest.steps, manifest.needs, manifest.finally]);
  const slots = [...names].map((name): [string, Slot] => {
    const property = schemaOfArgument(schema, name);
    const fallback =
      own(manifest.defaults as JsonObject, name) ??
      annotationOf(property, 'default', schema) ??
      undefined;
    const isPath = paths.some(([first, ...below]) => first === name && /^\*?$/.test(`${below}`));
    return [
      name,
      {
        shape: property === undefined ? { types: [] } : shapeOf(property, schema),
        reference: { from: 'argument', keys: [name], ...(isPath && { isPath }) },
        mayBeAbsent: fallback === undefined && !requiredOf(schema).includes(name),
        isSecret: holdsSecret(secrets, name),
        secretVariable: own(secretVariables, name),
        default: fallback,
        isNamedOnce:
          [`{${name}}`, `{${name}?}`, variableOf(name)].flatMap((use) => text.split(use).slice(1))
            .length === 1,
        entry: own(manifest.argMap, name),
      },
    ];
  });
  return { vars: manifest.vars ?? {}, slots: new Map(slots) };
}

/** `long` is its `executionTarget`. Undefined after a mistake, which is reported. */
export function expandTarget(
  declaration: Declaration,
  long: ExecutionTarget,
  names: Names,
  report: Collector,
): CompiledCommand | undefined {
  const { manifest, unusable, at } = declaration;
  if (SHORT_KEYS.some((key) => unusable.has(key))) return undefined;
  const errorsBefore = report.errorCount;
  const ways = WAYS_TO_RUN.filter((key) => key in manifest);
  const rivals = [
    ...ways,
    ...PROGRAM_KEYS.filter((key) => key in long).map((key) => `executionTarget.${key}`),
  ];
  if (ways.length > 0 && rivals.length > 1)
    report.add(
      'invalid-target',
      keyOf(at(ways[0] as string)),
      `${joinWords(rivals.slice(0, 2).map(quoted), 'and')} both say what runs`,
      { help: 'keep one of them' },
    );
  // A handler's arguments may still take their defaults from an env file.
  const readsEnvFile = Object.keys(declaration.defaultFrom ?? {}).length > 0;
  for (const key of ['env', 'cwd', ...(readsEnvFile ? [] : ['envFile'])]) {
    if (key in manifest && long.handler !== undefined && at(key).path[0] !== 'shared')
      report.add(
        'invalid-target',
        keyOf(at(key)),
        `a handler starts no process, so \`${key}\` would do nothing`,
        { help: 'remove it' },
      );
  }
  for (const name of Object.keys(names.vars)) {
    const problem = names.slots.has(name)
      ? 'is both a var and an argument'
      : !new RegExp(`^${NAME}$`).test(name) && 'cannot name a var';
    if (problem)
      report.add('invalid-placeholder', keyOf(at('vars', name)), `\`${name}\` ${problem}`, {
        help: 'rename it, with letters, digits, `_` and `-`',
      });
  }
  if (report.errorCount > errorsBefore) return undefined;
  const { run, script, env, cwd } = manifest;
  // A flow's own target only says where its paths start. Its inline steps each get its `env`.
  const fields = isFlow(manifest) ? { cwd } : { run: run as string | undefined, script, env, cwd };
  return compileCommand(
    fields,
    isFlow(manifest) ? { cwd: long.cwd } : long,
    names,
    at,
    false,
    report,
  );
}
