// What a placeholder can name, and putting `vars` into text.
import type { Json } from '../../../../runtime/base/api';
import { own } from '../../../../runtime/base/json-value';
import { didYouMean } from '../../../../runtime/base/suggest';
import type { ExecutionTarget, Shape } from '../../../../runtime/catalog/capability';
import type { Reference } from '../../../../runtime/catalog/flow';
import type { ArgMapEntry } from '../arg-map';
import { Mistake } from './mistake';
import { type Piece, PLACEHOLDER } from './run-line';

/** A value that is known only at the call: an argument, or the output of a step. */
export interface Slot {
  shape: Shape;
  reference: Reference;
  mayBeAbsent: boolean;
  isSecret: boolean;
  /** The variable in which `args` has a secret sent. */
  secretVariable?: string;
  default?: Json;
  /** Only one placeholder in the whole declaration names it. */
  isNamedOnce?: boolean;
  entry?: ArgMapEntry;
}

export interface Names {
  vars: Record<string, string | string[]>;
  /** The arguments, and the outputs that are known at this point. */
  slots: ReadonlyMap<string, Slot>;
  /** Gives a field of an output, or says why a name is not to be had here. */
  findOther?(name: string): Slot | undefined;
}

export const HOST_VARS = ['root', 'exe'];
/** Stands for a host variable until `finishTarget`. No manifest's text holds a NUL. */
const hostMark = (name: string): string => `\0${name}\0`;

export const MOST_VAR_CHARACTERS = 8 * 1024 * 1024;

/** How much text its placeholders stand for, counted before any is put in. */
export function sizeOfVarsIn({ vars, ...fields }: { vars?: Names['vars'] }): number {
  if (!vars) return 0;
  const sizes = new Map(Object.entries(vars).map(([name, value]) => [name, `${value}`.length]));
  return JSON.stringify(fields)
    .matchAll(new RegExp(PLACEHOLDER, 'g'))
    .reduce((size, [, name = '']) => size + (sizes.get(name) ?? 0), 0);
}

export function isDeclared({ vars, slots }: Names, name: string): boolean {
  const [first = ''] = name.split('.');
  return Object.hasOwn(vars, first) || slots.has(first);
}

/** A var's words, or else the slot. Throws for a name that is neither. */
export function lookUp(names: Names, name: string): string | string[] | Slot {
  const value = own(names.vars, name);
  if (value !== undefined)
    return typeof value === 'string'
      ? varText(names, value)
      : value.map((item) => varText(names, item));
  const slot = names.slots.get(name) ?? names.findOther?.(name);
  if (slot) return slot;
  if (HOST_VARS.includes(name)) return hostMark(name);
  const known = [...names.slots.keys(), ...Object.keys(names.vars), ...HOST_VARS];
  throw new Mistake(
    `\`{${name}}\` names no argument, var or earlier step`,
    didYouMean(name, known) ??
      'declare it in `args` or `vars`; in `run`, single quotes keep braces as text, and elsewhere `{{` and `}}` do',
  );
}

function varText(names: Names, text: string): string {
  return text.replace(new RegExp(PLACEHOLDER, 'g'), (written, name: string) => {
    if (isDeclared(names, name))
      throw new Mistake(
        `a var cannot hold \`{${name}}\``,
        'write both where they are used; only {root} and {exe} work inside a var',
      );
    return HOST_VARS.includes(name) ? hostMark(name) : written;
  });
}

/** The text and placeholders of a value outside `run`, where `{{` and `}}` are braces. */
export function piecesIn(text: string): Piece[] {
  const pieces: Piece[] = [];
  for (const [written, name] of text.matchAll(
    new RegExp(`\\{\\{|\\}\\}|${PLACEHOLDER}|[^{}]+|.`, 'gs'),
  )) {
    const literal = /^(\{\{|\}\})$/.test(written) ? written.slice(1) : written;
    if (name !== undefined) pieces.push({ name });
    else if (typeof pieces.at(-1) === 'string') pieces[pieces.length - 1] += literal;
    else pieces.push(literal);
  }
  return pieces;
}

export type Part = string | { name: string; slot: Slot };

/** Pieces with their vars put in. A list must stand alone, so it is the caller's to spread. */
export function partsOf(pieces: Piece[], names: Names): Part[] {
  const parts: Part[] = [];
  for (const piece of pieces) {
    const value = typeof piece === 'string' ? piece : lookUp(names, piece.name);
    const name = typeof piece === 'string' ? '' : piece.name;
    const isList =
      Array.isArray(value) ||
      (typeof value === 'object' && `${value.shape.types}` === 'array' && pieces.length > 1);
    if (isList)
      throw new Mistake(
        `\`{${name}}\` is a list, so it cannot be a part of a text`,
        'make it a word of its own in `run`, where it spreads',
      );
    if (typeof value !== 'string') parts.push({ name, slot: value as Slot });
    else if (typeof parts.at(-1) === 'string') parts[parts.length - 1] += value;
    else if (value !== '') parts.push(value);
  }
  return parts;
}

/** Text in which only vars may stand. */
export function withVars(text: string, names: Names, field: string): string {
  const parts = partsOf(piecesIn(text), names);
  const slot = parts.find((part) => typeof part !== 'string');
  if (slot)
    throw new Mistake(
      `\`{${slot.name}}\` is known only at the call, so it cannot be a part of ${field}`,
      'use a var, or give the value to the command as a word or as a whole variable',
    );
  return parts.join('');
}

/** Splits a text at its host variables. */
export function aroundHostVars(text: string): (string | Reference)[] {
  return text
    .split('\0')
    .flatMap((part, index): (string | Reference)[] =>
      index % 2 === 1 ? [{ from: 'host', keys: [part] }] : part ? [part] : [],
    );
}

/** Spells host variables as the runtime reads them. A target without any stays as the long form has it. */
export function finishTarget(target: ExecutionTarget): ExecutionTarget {
  const json = JSON.stringify(target);
  if (!json.includes('\\u0000')) return target;
  const spell = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replaceAll('{', '{{').replace(/\0(\w+)\0/g, '{$1}') : value;
  return { ...JSON.parse(json, spell), usesHostVars: true };
}
