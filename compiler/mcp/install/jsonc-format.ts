import {
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import type { JsonObject } from '../../../runtime/base/api';
import { editJson } from '../../authoring/edit/json-edits';
import { lineEndOf } from '../../authoring/edit/line-end';
import type { ConfigSyntax } from './format';

export const JSONC: ConfigSyntax = {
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
    const put = (path: string[], set: JsonObject): void => {
      edited = editJson(edited, [{ path, set, asBlock: true }]);
    };
    if (!nodeAt(edited, [key])) put([], { [key]: {} });
    if (!nodeAt(edited, [key, server])) put([key], { [server]: fields });
    else put([key, server], fields);
    return countComments(edited) === countComments(text) ? edited : undefined;
  },
};

function nodeAt(text: string, path: string[]): Node | undefined {
  return findNodeAtLocation(parseTree(text) as Node, path);
}

function countComments(text: string): number {
  let count = 0;
  visit(text, { onComment: () => void count++ });
  return count;
}
