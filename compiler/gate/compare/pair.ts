import { isDeepStrictEqual } from 'node:util';
import type { Capability } from '../../../runtime/catalog/capability';
import { isReleased } from '../../../runtime/catalog/capability';
import type { JsonPath } from '../../diagnostics/place';
import type { RuleId } from '../../diagnostics/rules';
import type { CheckedImport } from '../../runners/fit/check-imports';

/** One capability on both sides of a comparison. */
export interface Pair {
  before: Capability;
  after: Capability;
  /** What the build found of the task that `after` was imported from. */
  imported?: CheckedImport;
  /** `text` follows the ID in the message, and `field` is the place in the manifest. */
  note(rule: RuleId, field: JsonPath, text: string): void;
}

export function differs(a: unknown, b: unknown): boolean {
  return !isDeepStrictEqual(a, b);
}

export function missingFrom<Item>(list: readonly Item[], items: readonly Item[]): Item[] {
  return items.filter((item) => !list.includes(item));
}

/** `options.tags[]` for ['options', 'tags', '[]']. */
export function describeValue(path: readonly string[]): string {
  return `\`${path.join('.').replaceAll('.[', '[')}\``;
}

/** Says whether a text was added, removed or changed. */
export function describeChange(before: string | undefined, after: string | undefined): string {
  if (before === undefined) return 'is new';
  return after === undefined ? 'is gone' : 'has changed';
}

export function isReleasedAfterReview(before: Capability, after: Capability): boolean {
  return before.lifecycleState === 'reviewed' && isReleased(after);
}
