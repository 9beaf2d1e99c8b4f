// The text of a module file: a new one, or an existing one with more entries.
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import stripJsonComments from 'strip-json-comments';
import type { Json } from '../../runtime/api';
import { jsonFile, jsonText } from '../init/json-text';
import type { Fields } from '../schemas/types';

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

/**
 * Only inserts, so every byte that was there stays. jsonc-parser's `modify` would put the new
 * entries between the last one and the comment at the end of its line.
 */
export function withEntries(text: string, shared: Fields, entries: Entries): string {
  // Every character keeps its offset.
  const blanked = stripJsonComments(text.replace(/^\uFEFF/, ' ').replaceAll('\r', '\n'));
  const table = findNodeAtLocation(parseTree(blanked) as Node, ['capabilities']) as Node;
  const marginAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  const outer = marginAt(table.offset);
  const indent = outer || (/^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ');
  const margin = outer + indent;
  const lines = entries.map(
    ([key, fields]) =>
      `\n${margin}"${key}": ${jsonText(beside(shared, fields) as Json, indent, margin)}`,
  );

  const close = table.offset + table.length - 1;
  const last = table.children?.at(-1);
  const hasTrailingComma = blanked.slice(0, close).trimEnd().endsWith(',');
  const end = text.slice(0, close).trimEnd().length;
  // Blanks after a line comment are part of it.
  const offset = text.slice(end, close).search(/[\r\n]|$/) + end;
  const added =
    lines.join(',') + (hasTrailingComma ? ',' : '') + (offset === close ? `\n${outer}` : '');
  const withAdded = applyEdits(text, [
    { offset, length: 0, content: text.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added },
  ]);
  if (!last || hasTrailingComma) return withAdded;
  return applyEdits(withAdded, [{ offset: last.offset + last.length, length: 0, content: ',' }]);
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
