import type { JsonObject } from '../../../../runtime/base/api';
import { didYouMean } from '../../../../runtime/base/suggest';
import type { Platform } from '../../../../runtime/catalog/capability';
import { entryIn } from '../../../../runtime/catalog/declarations';
import type { Collector } from '../../../diagnostics/collector';
import type { Locator } from '../../../diagnostics/place';
import { omit, propertiesOf, requiredOf } from '../../../json-schema/walk';
import type { Declaration } from '../../load/declarations';
import { isFlow } from '../../load/declarations';

const PROGRAMS = ['command', 'target', 'handler'];

/** A declaration as it reads on one platform, where `changes` stand to it as an entry does to `shared`. */
export function declarationOn(
  declaration: Declaration,
  platform: Platform,
  changes: JsonObject,
): Declaration {
  const { manifest, at } = declaration;
  const shared = omit(manifest as JsonObject, ['platforms']);
  const target = (changes.executionTarget ?? {}) as JsonObject;
  if (PROGRAMS.some((key) => key in target) && shared.executionTarget) {
    const others = PROGRAMS.filter((key) => !(key in target));
    shared.executionTarget = omit(
      shared.executionTarget as JsonObject,
      'command' in target ? [...others, 'launcher'] : others,
    );
  }
  for (const key of ['argMap', 'defaults'])
    if (shared[key])
      shared[key] = omit(shared[key] as JsonObject, (changes.without ?? []) as string[]);
  const merged = entryIn({ shared }, omit(changes, ['without'])) as Declaration['manifest'];
  const here: Locator = (...path) => {
    const [field = '', key = ''] = path;
    const isChanged = field === 'executionTarget' ? key in target : field in changes;
    return isChanged ? at('platforms', platform, ...path) : at(...path);
  };
  // A flow is a flow everywhere, so that its callers get the same kind of result.
  if (!isFlow(manifest) || isFlow(merged) || !(merged.run ?? merged.script))
    return { ...declaration, manifest: merged, at: here };
  const { run, script, ...rest } = merged;
  return {
    ...declaration,
    manifest: { ...rest, steps: [run === undefined ? { script } : { run }] },
    at: (...path) => (path[0] === 'steps' ? here(...path.slice(2)) : here(...path)),
  };
}

/** The arguments that are left on a platform. */
export function schemaWithout(
  schema: JsonObject,
  names: string[] | undefined,
  at: Locator,
  report: Collector,
): JsonObject {
  if (!names) return schema;
  const properties = propertiesOf(schema) as JsonObject;
  for (const [index, name] of names.entries()) {
    if (!Object.hasOwn(properties, name))
      report.add('invalid-args', at(index), `\`${name}\` is not an argument`, {
        help: didYouMean(name, Object.keys(properties)) ?? 'remove it',
      });
    else if (requiredOf(schema).includes(name))
      report.add(
        'invalid-args',
        at(index),
        `\`${name}\` is required, so no call could leave it out`,
        { help: 'make it optional' },
      );
  }
  return { ...schema, properties: omit(properties, names) };
}
