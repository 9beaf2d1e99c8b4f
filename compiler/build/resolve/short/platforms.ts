import type { JsonObject } from '../../../../runtime/base/api';
import type { Platform } from '../../../../runtime/catalog/capability';
import { entryIn } from '../../../../runtime/catalog/declarations';
import type { Locator } from '../../../diagnostics/place';
import { omit } from '../../../json-schema/walk';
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
  const merged = entryIn({ shared }, changes) as Declaration['manifest'];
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
