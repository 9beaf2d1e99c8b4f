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
  const { executionTarget: { command, cwd } = {}, argsSchema, argMap } = all[0] ?? {};
  const sameArguments =
    all.length > 1 &&
    all.every((one) => isDeepStrictEqual([one.argsSchema, one.argMap], [argsSchema, argMap]));
  const shared: Fields = {
    executionTarget: { command, cwd },
    ...(sameArguments && { argsSchema, argMap }),
  };
  const capabilities = Object.fromEntries(
    entries.map(([key, fields]) => [key, beside(shared, fields)]),
  );
  return jsonFile({ $schema, module, shared, capabilities });
}

/** Only inserts, so every byte that was there stays. */
export function withEntries(text: string, shared: Fields, entries: Entries): string {
  const set = Object.fromEntries(
    entries.map(([key, fields]) => [key, beside(shared, fields) as Json]),
  );
  return editJson(text, [{ path: ['capabilities'], set, asBlock: true }]);
}

/** What an entry must say so that, with `shared`, it means `fields`. */
function beside(shared: Fields, fields: Fields): Fields {
  const differing = <Value extends object>(own: Value, common: Value): Value =>
    Object.fromEntries(
      Object.entries(own).filter(
        ([key, value]) => !isDeepStrictEqual(value, common[key as keyof Value]),
      ),
    ) as Value;
  const { argsSchema = shared.argsSchema && { type: 'object' }, argMap = shared.argMap && {} } =
    fields;
  const executionTarget = differing(fields.executionTarget ?? {}, shared.executionTarget ?? {});
  // The review state is always an entry's own, so that promoting the others does not promote it.
  const common = {
    ...shared,
    sideEffects: undefined,
    lifecycleState: undefined,
    executionTarget: undefined,
  };
  return differing<Fields>({ ...fields, executionTarget, argsSchema, argMap }, common);
}
