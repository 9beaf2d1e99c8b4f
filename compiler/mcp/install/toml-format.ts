import { parse, stringify } from 'smol-toml';
import type { Json } from '../../../runtime/base/api';
import { messageOf } from '../../../runtime/base/errors';
import { lineEndOf } from '../../authoring/edit/line-end';
import type { ConfigSyntax } from './format';

export const TOML: ConfigSyntax = {
  parse(text) {
    try {
      return parse(text, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      const { line } = error as { line?: number };
      throw new Error(`${messageOf(error).split('\n')[0]}, on line ${line}`);
    }
  },
  set(text, key, server, fields) {
    const name = (word: string): string => `[ \\t]*["']?${word}["']?[ \\t]*`;
    const header = new RegExp(`^[ \\t]*\\[${name(key)}\\.${name(server)}\\].*`, 'm').exec(text);
    if (!header) {
      const gap = text.trim() === '' ? '' : '\n'.repeat(text.endsWith('\n') ? 1 : 2);
      const table = `${gap}[${key}.${server}]\n${stringify(fields).trim()}\n`;
      return text + table.replaceAll('\n', lineEndOf(text));
    }
    const start = header.index + header[0].length;
    const next = text.slice(start).search(/^[ \t]*\[\[?[\w."' -]+\]\]?[ \t]*(#.*)?$/m);
    const end = next === -1 ? text.length : start + next;
    let table: string | undefined = text.slice(start, end);
    for (const [field, value] of Object.entries(fields)) {
      const assignment = new RegExp(`^${name(field)}=[ \\t]*`, 'm');
      if (table === undefined) return undefined;
      table = assignment.test(table)
        ? replaceValue(table, assignment, value)
        : lineEndOf(text) + stringify({ [field]: value }).trim() + table;
    }
    return table && text.slice(0, start) + table + text.slice(end);
  },
};

function replaceValue(text: string, assignment: RegExp, value: Json): string | undefined {
  const found = assignment.exec(text);
  if (!found) return undefined;
  const from = found.index + found[0].length;
  const old = valueAtStart(text.slice(from));
  if (old === undefined || /#.*\r?\n/.test(old)) return undefined;
  const written = stringify({ value }).trim().slice('value = '.length);
  return text.slice(0, from) + written + text.slice(from + old.length);
}

/** The text of the string or array that `text` starts with: the shortest start that parses. */
function valueAtStart(text: string): string | undefined {
  for (const { index } of text.matchAll(/["'\]]/g)) {
    try {
      parse(`value = ${text.slice(0, index + 1)}`);
      return text.slice(0, index + 1);
    } catch {
      // It goes on.
    }
  }
  return undefined;
}
