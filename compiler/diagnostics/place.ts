// Places in source files, and their lines and columns.
import { type Node, parseTree } from 'jsonc-parser';
import type { Location } from './diagnostic';

export interface SourceFile {
  /** Relative to the project root, with `/`. */
  name: string;
  /** Without a BOM, and with LF line ends. */
  text: string;
  /** The folder of the pack that it comes from. */
  pack?: string;
}

export type JsonPath = readonly (string | number)[];

/** A value in a source file. Its line is worked out only when something is reported there. */
export interface Place {
  source: SourceFile;
  path: JsonPath;
  /** Points at the key, not its value. */
  onKey?: boolean;
}

/** Gives the place of a value below some object in a source file. */
export type Locator = (...path: JsonPath) => Place;

const EXCERPT_WIDTH = 120;

export function locator(source: SourceFile, ...base: JsonPath): Locator {
  return (...path) => ({ source, path: [...base, ...path] });
}

export function below(at: Locator, ...base: JsonPath): Locator {
  return (...path) => at(...base, ...path);
}

export function keyOf(place: Place): Place {
  return { ...place, onKey: true };
}

export function wholeFile(file: string): Location {
  return { file, line: 1, column: 1 };
}

/** The location of a place, or of the nearest enclosing value that exists. */
export function locationOf({ source, path, onKey }: Place): Location {
  let node = trees.getOrInsertComputed(source, () =>
    parseTree(source.text, [], { allowTrailingComma: true }),
  );
  let isExact = true;
  for (const step of path) {
    const child = node && childAt(node, `${step}`);
    isExact &&= child !== undefined;
    if (child && isExact) node = child;
  }
  const key = node?.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
  const shown = (onKey || !isExact ? key : undefined) ?? node;
  return locationAt(source, shown?.offset ?? 0, shown?.length ?? 1);
}

export function locationAt(source: SourceFile, offset: number, length: number): Location {
  const { name, text } = source;
  const starts = lineStarts.getOrInsertComputed(source, () => [
    0,
    ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1),
  ]);
  const index = starts.findLastIndex((start) => start <= offset);
  const lineStart = starts[index] ?? 0;
  const lineEnd = (starts[index + 1] ?? text.length + 1) - 1;
  const from = offset - lineStart > EXCERPT_WIDTH - 20 ? offset - 40 : lineStart;
  const to = Math.min(lineEnd, from + EXCERPT_WIDTH);
  const excerpt = {
    text: text.slice(from, to),
    start: offset - from,
    length: Math.max(1, Math.min(length, to - offset)),
  };
  return { file: name, line: index + 1, column: offset - lineStart + 1, excerpt };
}

const trees = new WeakMap<SourceFile, Node | undefined>();

const lineStarts = new WeakMap<SourceFile, number[]>();

const members = new WeakMap<Node, Map<string, Node | undefined>>();

function childAt(node: Node, step: string): Node | undefined {
  if (node.type === 'array') return node.children?.[Number(step)];
  const pairs = (): [string, Node | undefined][] =>
    (node.children ?? []).map(({ children = [] }) => [children[0]?.value, children[1]]);
  return members.getOrInsertComputed(node, () => new Map(pairs())).get(step);
}
