import {
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import type { Json } from '../../../runtime/api';
import { jsonText } from '../../init/json-text';
import { type Format, lineEndOf } from './format';

export const JSONC: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return value === undefined ? {} : value;
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Error(`it is not JSON: ${printParseErrorCode(first.error)} on line ${line}`);
  },
  set(text, key, server, fields) {
    const eol = lineEndOf(text);
    let edited = parseTree(text) ? text : `${text.trimEnd()}${text.trim() && eol}{}${eol}`;
    if (!nodeAt(edited, [key])) edited = setMember(edited, [key], {});
    if (!nodeAt(edited, [key, server])) return setMember(edited, [key, server], fields);
    for (const [field, value] of Object.entries(fields))
      edited = setMember(edited, [key, server, field], value);
    return countComments(edited) === countComments(text) ? edited : undefined;
  },
};

function nodeAt(text: string, path: string[]): Node | undefined {
  return findNodeAtLocation(parseTree(text) as Node, path);
}

/**
 * jsonc-parser's `modify` would lay out the neighbouring member anew, and part it from its
 * comment. A new member that goes first touches nothing.
 */
function setMember(text: string, path: string[], value: Json): string {
  const eol = lineEndOf(text);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const margin = indent.repeat(path.length);
  const used = Array.isArray(value) ? 0 : undefined;
  const written = jsonText(value, indent, margin, used).replaceAll('\n', eol);
  const old = nodeAt(text, path);
  if (old) return text.slice(0, old.offset) + written + text.slice(old.offset + old.length);

  const { offset, children = [] } = nodeAt(text, path.slice(0, -1)) as Node;
  const lineComment = /^[ \t]*\/\/.*/.exec(text.slice(offset + 1))?.[0] ?? '';
  const at = offset + 1 + lineComment.length;
  const comma = children.length > 0 ? ',' : '';
  const member = `${eol}${margin}${JSON.stringify(path.at(-1))}: ${written}${comma}`;
  const nextLine = eol + (comma ? margin : indent.repeat(path.length - 1));
  return text.slice(0, at) + member + text.slice(at).replace(/^[ \t]*(?=\S)/, nextLine);
}

function countComments(text: string): number {
  let count = 0;
  visit(text, { onComment: () => void count++ });
  return count;
}
