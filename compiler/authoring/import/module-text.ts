// The text of a module file: a new one, or an existing one with more entries.
import { isDeepStrictEqual } from 'node:util';
import type { Json } from '../../../runtime/base/api';
import type { Fields } from '../../schemas/types';
import { editJson } from '../edit/json-edits';
import { jsonFile } from '../edit/json-text';

export type Entries = [key: string, fields: Fields][];

export function newModuleText(
  $schema: string | undefined,
  module: string,
  entries: Entries,
): string {
  const all = entries.map(([, fields]) => fields);
  const shared: Fields = {};
  for (const key of ['cwd', 'args', 'argMap'] as const) {
    const texts = all.map((fields) => JSON.stringify(fields[key]));
    const countOf = (text: string): number => texts.filter((one) => one === text).length;
    const [common] = [...new Set(texts)].sort((a, b) => countOf(b) - countOf(a));
    if (common && countOf(common) > 1 && all.every((fields) => key in fields))
      shared[key] = JSON.parse(common);
  }
  const capabilities = Object.fromEntries(
    entries.map(([key, fields]) => [key, beside(shared, fields)]),
  );
  return jsonFile({
    $schema,
    module,
    ...(Object.keys(shared).length > 0 && { shared }),
    capabilities,
  });
}

/** Only inserts, so every byte that was there stays. */
export function withEntries(text: string, shared: Fields, entries: Entries): string {
  const set = Object.fromEntries(
    entries.map(([key, fields]) => [key, beside(shared, fields) as Json]),
  );
  return editJson(text, [{ path: ['capabilities'], set, asBlock: true }]);
}

/** What an entry must say so that, with `shared`, it means `fields`. */
export function beside(shared: Fields, fields: Fields): Fields {
  const differing = <Value extends object>(own: Value, common: Value): Value =>
    Object.fromEntries(
      Object.entries(own).filter(
        ([key, value]) => !isDeepStrictEqual(value, common[key as keyof Value]),
      ),
    ) as Value;
  const takesNone = (shared.args ?? shared.argsSchema) && !(fields.args ?? fields.argsSchema);
  const whole: Fields = {
    ...fields,
    ...(fields.executionTarget && {
      executionTarget: differing(fields.executionTarget, shared.executionTarget ?? {}),
    }),
    ...(takesNone && { args: {} }),
    ...(shared.argMap && !fields.argMap && { argMap: {} }),
  };
  // The review state is always an entry's own, so that promoting the others does not promote it.
  return differing(whole, {
    ...shared,
    sideEffects: undefined,
    lifecycleState: undefined,
    executionTarget: undefined,
  });
}
