// Changes single values of a JSON file and no other byte. jsonc-parser's own `modify` reformats the
// lines around an insertion, and moves a trailing comment to the new key.
import {
  applyEdits,
  createScanner,
  type Edit,
  findNodeAtLocation,
  type Node,
  parseTree,
} from 'jsonc-parser';
import type { Json, JsonObject } from '../../../runtime/base/api';
import { isObject, own } from '../../../runtime/base/json-value';
import type { JsonPath } from '../../diagnostics/place';
import { flatText, jsonText } from './json-text';

export interface ObjectEdit {
  /** An object that exists. */
  path: JsonPath;
  set?: JsonObject;
  /** Lays new members out over lines, as a person would write a large one. */
  asBlock?: boolean;
  /** New keys follow the first of these that is there, or else the last key. */
  after?: string[];
  remove?: string;
}

interface Token {
  text: string;
  offset: number;
  end: number;
}

export function editJson(original: string, edits: ObjectEdit[]): string {
  // In two passes, since a new key may go beside one that is removed.
  return applyPlan(applyPlan(original, edits, planRemoval), edits, planValues);
}

/** Adds `items` at the end of the array at `path`, laid out like the item before them. */
export function appendJsonItems(original: string, path: JsonPath, items: Json[]): string {
  return applyPlan(original, [{ path }], (text, array) => {
    const last = array.children?.at(-1);
    if (!last) return [insertion(array.offset + 1, flatText(items).slice(1, -1))];
    return [
      insertionAfter(text, last, (lineStart = ' ') =>
        items.map((item) => lineStart + flatText(item)).join(','),
      ),
    ];
  });
}

function applyPlan<Request extends { path: JsonPath }>(
  original: string,
  requests: Request[],
  plan: (text: string, node: Node, request: Request) => Edit[],
): string {
  const [bom = ''] = /^\uFEFF/.exec(original) ?? [];
  const text = original.slice(bom.length);
  const root = parseTree(text, [], { allowTrailingComma: true }) as Node;
  const planned = requests.flatMap((request) =>
    plan(text, findNodeAtLocation(root, [...request.path]) as Node, request),
  );
  return bom + applyEdits(text, planned);
}

function propertyOf(object: Node, key: string | undefined): Node | undefined {
  return object.children?.find(({ children }) => children?.[0]?.value === key);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function* tokensFrom(text: string, offset: number): Generator<Token> {
  const scanner = createScanner(text, false);
  for (scanner.setPosition(offset); scanner.getPosition() < text.length;) {
    scanner.scan();
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    yield { text: text.slice(start, end), offset: start, end };
  }
}

/** The next token that is neither a comment nor one of these spaces. */
function nextToken(text: string, offset: number, spaces: RegExp): Token {
  for (const token of tokensFrom(text, offset))
    if (!token.text.startsWith('/') && !spaces.test(token.text)) return token;
  return { text: '', offset: text.length, end: text.length };
}

function commaAfter(text: string, node: Node): Token | undefined {
  const token = nextToken(text, endOf(node), /^\s/);
  return token.text === ',' ? token : undefined;
}

/** The line break and indentation before a node that starts its line. */
function lineStartOf(text: string, { offset }: Node): string | undefined {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  const [lineBreak] = /(\r\n|\r|\n)$/.exec(text.slice(Math.max(0, start - 2), start)) ?? [];
  return lineBreak && lineBreak + text.slice(start, offset);
}

function insertion(offset: number, content: string): Edit {
  return { offset, length: 0, content };
}

function planValues(
  text: string,
  object: Node,
  { set = {}, after = [], asBlock }: ObjectEdit,
): Edit[] {
  const edits: Edit[] = [];
  const fresh: JsonObject = {};
  for (const [key, value] of Object.entries(set)) {
    const node = propertyOf(object, key)?.children?.[1];
    if (node) edits.push({ offset: node.offset, length: node.length, content: flatText(value) });
    else fresh[key] = value;
  }
  if (Object.keys(fresh).length === 0) return edits;

  const lineBreak = /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  // `lineStart` is absent for members that share a line with others.
  const members = (lineStart?: string): string =>
    Object.entries(fresh)
      .map(([key, value]) => {
        const block =
          asBlock &&
          lineStart &&
          jsonText(
            value,
            indent,
            '',
            Array.isArray(value) ? lineStart.length : undefined,
          ).replaceAll('\n', lineStart);
        return `${lineStart ?? ' '}${JSON.stringify(key)}: ${block || flatText(value)}`;
      })
      .join(',');

  const anchor =
    after.map((key) => propertyOf(object, key)).find(Boolean) ?? object.children?.at(-1);
  if (!anchor) {
    if (!asBlock)
      return [insertion(object.offset + 1, members() + (object.length === 2 ? ' ' : ''))];
    const outer =
      lineBreak +
      (/([ \t]*).*$/.exec(
        text
          .slice(0, object.offset)
          .split(/[\r\n]/)
          .at(-1) ?? '',
      )?.[1] ?? '');
    const next = nextToken(text, object.offset + 1, /^[ \t]/);
    return [insertion(next.offset, members(outer + indent) + (next.text === '}' ? outer : ''))];
  }
  return [...edits, insertionAfter(text, anchor, members)];
}

/** New members after `anchor` and its comment: on lines of their own, if it has one to itself. */
function insertionAfter(text: string, anchor: Node, members: (lineStart?: string) => string): Edit {
  const comma = commaAfter(text, anchor);
  const lineStart = lineStartOf(text, anchor);
  const lineEnd = nextToken(text, comma?.end ?? endOf(anchor), /^[ \t]/);
  if (!lineStart || !/^[\r\n]/.test(lineEnd.text)) return insertion(endOf(anchor), `,${members()}`);
  const lines = members(lineStart);
  if (comma) return insertion(lineEnd.offset, `${lines},`);
  const trailing = text.slice(endOf(anchor), lineEnd.offset);
  return { offset: endOf(anchor), length: trailing.length, content: `,${trailing}${lines}` };
}

function planRemoval(text: string, object: Node, { remove }: ObjectEdit): Edit[] {
  const property = remove === undefined ? undefined : propertyOf(object, remove);
  if (!property) return [];
  const siblings = object.children as Node[];
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));
  const end = Math.max(endOf(property), comma?.end ?? 0);
  const lineStart = lineStartOf(text, property);

  const comments = [...tokensFrom(text.slice(0, end), property.offset)].filter((token) =>
    token.text.startsWith('/'),
  );
  const endsLine = /^[ \t]*[\r\n]/.test(text.slice(end));
  const lineBreak = lineStart ?? /\r\n|\r|\n/.exec(text)?.[0] ?? ' ';
  let content = comments.map((token) => token.text).join(lineBreak);
  if (content !== '' && !endsLine) content += lineBreak;
  // The space that led up to the key goes with it, unless something is left to stand there.
  const space = lineStart
    ? endsLine
      ? lineStart.length
      : 0
    : Number(text[property.offset - 1] === ' ');
  const offset = property.offset - (content === '' ? space : 0);
  const edits = [{ offset, length: end - offset, content }];
  return comma && comma.offset < offset
    ? [...edits, { offset: comma.offset, length: 1, content: '' }]
    : edits;
}

/** Turns the object at `path` from `before` into `after`, and touches only the values that differ. */
export function editToward(
  text: string,
  path: JsonPath,
  before: JsonObject,
  after: JsonObject,
): string {
  const keys = Object.keys(after).filter((key) => after[key] !== undefined);
  let edited = text;
  for (const [index, key] of keys.entries()) {
    const [from, to] = [own(before, key), after[key] as Json];
    if (JSON.stringify(from) === JSON.stringify(to)) continue;
    edited =
      isObject(from) && isObject(to)
        ? editToward(edited, [...path, key], from, to)
        : editJson(edited, [{ path, set: { [key]: to }, after: keys.slice(0, index).reverse() }]);
  }
  for (const key of Object.keys(before))
    if (!keys.includes(key)) edited = editJson(edited, [{ path, remove: key }]);
  return edited;
}
