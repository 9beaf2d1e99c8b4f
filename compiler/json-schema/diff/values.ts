// Types, enums and the limits on single values.
import type { Json, JsonObject } from '../../../runtime/base/api';
import type { JsonType } from '../../../runtime/catalog/capability';
import { formats } from '../../../runtime/validation/formats';
import { isMultipleOf } from '../../../runtime/validation/multiple-of';
import { fromTo, shown } from '../../diagnostics/values';
import type { Comparison } from './change';
import { describeTypes, holds, typesOf, valuesOf } from './node';

export const CONFINED = 'workspace-path';
const MOST_LISTED = 8;

function listed(values: Json[]): string {
  const more = values.length > MOST_LISTED ? ` and ${values.length - MOST_LISTED} more` : '';
  return values.slice(0, MOST_LISTED).map(shown).join(', ') + more;
}

export function compareTypes({ before, after, note }: Comparison): void {
  const [oldValues, newValues] = [valuesOf(before), valuesOf(after)];
  if (oldValues && newValues) {
    const lost = oldValues.filter((value) => !holds(newValues, value));
    const gained = newValues.filter((value) => !holds(oldValues, value));
    if (lost.length > 0) note('narrowed', `can no longer be ${listed(lost)}`);
    if (gained.length > 0) note('widened', `can now be ${listed(gained)}`);
    return;
  }
  const [oldTypes, newTypes] = [typesOf(before), typesOf(after)];
  const shared = oldTypes.filter((type) => newTypes.includes(type));
  const change = `changed from ${describeTypes(oldTypes)} to ${describeTypes(newTypes)}`;
  if (shared.length < oldTypes.length) note('narrowed', change);
  else if (newValues) note('narrowed', `is now limited to ${listed(newValues)}`);
  if (shared.length < newTypes.length) note('widened', change);
  else if (oldValues) note('widened', `is no longer limited to ${listed(oldValues)}`);
}

/** A pair of keywords such as `minLength` and `maxLength`. */
export function compareSizes({ before, after, note }: Comparison, noun: string): void {
  for (const [keyword, sign, absent] of [
    [`min${noun}`, 1, 0],
    [`max${noun}`, -1, Infinity],
  ] as const) {
    const [from, to] = [before, after].map(
      (schema) => sign * Number(schema[keyword] ?? absent),
    ) as [number, number];
    if (from !== to)
      note(
        to > from ? 'narrowed' : 'widened',
        `changed its \`${keyword}\` ${fromTo(before[keyword], after[keyword])}`,
      );
  }
}

export function compareStrings(comparison: Comparison): void {
  compareSizes(comparison, 'Length');
  compareOpaque(comparison, 'pattern', comparison.before.pattern, comparison.after.pattern);
}

export function compareFormats(comparison: Comparison): void {
  const [from, to] = [comparison.before, comparison.after].map(({ format }) =>
    format === CONFINED || Object.hasOwn(formats, `${format}`) ? format : undefined,
  );
  if (from === CONFINED && to !== CONFINED)
    comparison.note('unconfined', 'is no longer confined to the execution root');
  if (from !== CONFINED || to !== undefined) compareOpaque(comparison, 'format', from, to);
}

/** A rule that can be seen to come or go, but not to grow or shrink. */
function compareOpaque({ note }: Comparison, keyword: string, from?: Json, to?: Json): void {
  if (from === to) return;
  const kind = from === undefined ? 'narrowed' : to === undefined ? 'widened' : 'unknown';
  note(
    kind,
    `changed its \`${keyword}\` ${fromTo(from, to)}`,
    undefined,
    kind === 'widened' ? keyword : undefined,
  );
}

export function compareNumbers(comparison: Comparison, shared: JsonType[]): void {
  const { before, after, note } = comparison;
  const isWhole = !shared.includes('number');
  for (const sign of [1, -1] as const) {
    const [from, to] = [before, after].map((schema) => boundOf(schema, sign, isWhole)) as [
      Bound,
      Bound,
    ];
    const order = tightness(to, from);
    if (order !== 0) {
      const side = sign === 1 ? 'lower' : 'upper';
      note(
        order > 0 ? 'narrowed' : 'widened',
        `changed its ${side} bound from ${from.text} to ${to.text}`,
      );
    }
  }
  const [from, to] = [before.multipleOf, after.multipleOf] as (number | undefined)[];
  // Whether every multiple of `step` is one of `other`. A whole number is a multiple of 1 as well.
  const implies = (step?: number, other?: number): boolean =>
    other === undefined ||
    (step !== undefined && isMultipleOf(step, other)) ||
    (isWhole && isMultipleOf(1, other));
  const change = `changed its \`multipleOf\` ${fromTo(from, to)}`;
  if (!implies(from, to)) note('narrowed', change);
  if (!implies(to, from)) note('widened', change);
}

/** Upper bounds are negated, so that a greater value is always the tighter one. */
interface Bound {
  value: number;
  isExclusive: boolean;
  text: string;
}

function tightness(a: Bound, b: Bound): number {
  return a.value === b.value ? Number(a.isExclusive) - Number(b.isExclusive) : a.value - b.value;
}

function boundOf(schema: JsonObject, sign: 1 | -1, isWhole: boolean): Bound {
  let tightest: Bound = { value: -Infinity, isExclusive: false, text: 'none' };
  const keywords = sign === 1 ? ['minimum', 'exclusiveMinimum'] : ['maximum', 'exclusiveMaximum'];
  for (const [index, keyword] of keywords.entries()) {
    const limit = schema[keyword];
    if (typeof limit !== 'number') continue;
    const [value, isExclusive] = [sign * limit, index === 1];
    const text = isExclusive ? `${limit} (exclusive)` : `${limit}`;
    const bound = isWhole
      ? { value: isExclusive ? Math.floor(value) + 1 : Math.ceil(value), isExclusive: false, text }
      : { value, isExclusive, text };
    if (tightness(bound, tightest) > 0) tightest = bound;
  }
  return tightest;
}
