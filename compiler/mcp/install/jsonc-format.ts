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
    throw new Error(
      `it is not JSON: ${printParseErrorCode(first.error)} on line ${lineAt(text, first.offset)}`,
    );
  },
  firstUse(text, features) {
    const errors: ParseError[] = [];
    parse(text, errors, {
      allowTrailingComma: !features.includes('trailing commas'),
      disallowComments: features.includes('comments'),
      allowEmptyContent: true,
    });
    const [first] = errors;
    if (!first) return undefined;
    return printParseErrorCode(first.error) === 'InvalidCommentToken'
      ? `a comment on line ${lineAt(text, first.offset)}`
      : `a trailing comma on line ${lineAt(text, text.lastIndexOf(',', first.offset))}`;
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

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function nodeAt(text: string, path: string[]): Node | undefined {
  return findNodeAtLocation(parseTree(text) as Node, path);
}

function countComments(text: string): number {
  let count = 0;
  visit(text, { onComment: () => void count++ });
  return count;
}
