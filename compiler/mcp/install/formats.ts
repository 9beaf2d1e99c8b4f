// Edits to a client's file that leave the rest of its text alone.
import {
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse as parseJsonc,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import { parse as parseToml, stringify as toToml } from 'smol-toml';
import type { Json } from '../../../runtime/api';
import { messageOf } from '../../../runtime/errors';
import { jsonText } from '../../init/json-text';

export interface Format {
  /** A new field goes above the others. */
  addsFirst?: true;
  /** Throws the reason, in words. */
  parse(text: string): unknown;
  /** Undefined when the edit would lose a comment, or cannot be placed. */
  set(
    text: string,
    path: [key: string, server: string, field: string],
    value: Json,
  ): string | undefined;
}

function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function countComments(text: string): number {
  let count = 0;
  visit(text, { onComment: () => void count++ });
  return count;
}

export const JSONC: Format = {
  addsFirst: true,
  parse(text) {
    const errors: ParseError[] = [];
    const value = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return value === undefined ? {} : value;
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Error(`it is not JSON: ${printParseErrorCode(first.error)} on line ${line}`);
  },
  set(original, path, value) {
    const eol = lineEndOf(original);
    const isBlank = parseTree(original) === undefined;
    const text = isBlank ? `${original.trimEnd()}${original.trim() && eol}{}${eol}` : original;
    const root = parseTree(text) as Node;
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const layOut = (json: Json, depth: number): string =>
      jsonText(json, indent, indent.repeat(depth), Array.isArray(json) ? 0 : undefined).replaceAll(
        '\n',
        eol,
      );

    const old = findNodeAtLocation(root, path);
    if (old) {
      const edited =
        text.slice(0, old.offset) +
        layOut(value, path.length) +
        text.slice(old.offset + old.length);
      return countComments(edited) === countComments(text) ? edited : undefined;
    }
    // jsonc-parser's `modify` would lay out the neighbouring entry anew, and part it from its
    // comment. A new first member touches nothing.
    const depth = path.findIndex((_, at) => !findNodeAtLocation(root, path.slice(0, at + 1)));
    const parent = findNodeAtLocation(root, path.slice(0, depth)) as Node;
    const nested = path
      .slice(depth + 1)
      .reduceRight<Json>((inner, key) => ({ [key]: inner }), value);
    const member = `${eol}${indent.repeat(depth + 1)}${JSON.stringify(path[depth])}: ${layOut(nested, depth + 1)}`;
    const inside = text.slice(parent.offset + 1);
    const lineComment = /^[ \t]*\/\/.*/.exec(inside)?.[0] ?? '';
    const rest = inside.slice(lineComment.length);
    const closing = /^[ \t]*\r?\n/.test(rest) ? '' : eol + indent.repeat(depth);
    const comma = parent.children?.length ? ',' : '';
    return text.slice(0, parent.offset + 1) + lineComment + member + comma + closing + rest;
  },
};

export const TOML: Format = {
  parse(text) {
    try {
      return parseToml(text, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      const { line } = error as { line?: number };
      throw new Error(`${messageOf(error).split('\n')[0]}, on line ${line}`);
    }
  },
  set(text, [key, server, field], value) {
    const eol = lineEndOf(text);
    const statement = toToml({ [field]: value }).trim();
    const name = (word: string): string => `[ \\t]*["']?${word}["']?[ \\t]*`;
    const header = new RegExp(`^[ \\t]*\\[${name(key)}\\.${name(server)}\\].*`, 'm').exec(text);
    if (!header) {
      const gap = text.trim() === '' ? '' : eol.repeat(text.endsWith('\n') ? 1 : 2);
      return `${text}${gap}[${key}.${server}]${eol}${statement}${eol}`;
    }
    const start = header.index + header[0].length;
    const table = text.slice(start).split(/^[ \t]*\[/m)[0] as string;
    const old = new RegExp(`^${name(field)}=[ \\t]*`, 'm').exec(table);
    if (!old) {
      // Below the table's last statement, and above any comment about the next table.
      const end = start + table.replace(/(\r?\n[ \t]*(#.*)?)*$/, '').length;
      return `${text.slice(0, end)}${eol}${statement}${text.slice(end)}`;
    }
    const from = start + old.index + old[0].length;
    const written = valueAtStart(text.slice(from));
    if (written === undefined || /#.*\n/.test(written.replaceAll('\r', ''))) return undefined;
    return (
      text.slice(0, from) +
      statement.slice(`${field} = `.length) +
      text.slice(from + written.length)
    );
  },
};

/** The text of the string or array that `text` starts with: the shortest start that parses. */
function valueAtStart(text: string): string | undefined {
  for (const { index } of text.matchAll(/["'\]]/g)) {
    try {
      parseToml(`value = ${text.slice(0, index + 1)}`);
      return text.slice(0, index + 1);
    } catch {
      // It goes on.
    }
  }
  return undefined;
}
