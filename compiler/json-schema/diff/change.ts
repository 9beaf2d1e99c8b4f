import type { JsonObject } from '../../../runtime/base/api';
import type { Schema } from '../walk';

/**
 * A difference between two schemas, with no verdict: that depends on whether they describe input
 * or output. Without `narrowed`, `required`, `removed`, `declared` or `unknown`, the later schema
 * accepts all that the earlier one did.
 */
export type ChangeKind =
  | 'narrowed'
  | 'widened'
  /** Widened by losing the `workspace-path` format. */
  | 'unconfined'
  | 'added'
  /** Added to an object that took any field. */
  | 'declared'
  | 'removed'
  | 'required'
  | 'optional'
  | 'unknown';

export interface SchemaChange {
  kind: ChangeKind;
  /** Where in the value; `[]` is any item, and `*` any other key. */
  path: string[];
  /** What follows the name of that value in a sentence. */
  text: string;
  /** The `pattern` or `format` whose loss has widened it. */
  dropped?: string;
}

/** One place in the two schemas. */
export interface Comparison {
  before: JsonObject;
  after: JsonObject;
  roots: [before: JsonObject, after: JsonObject];
  note(kind: ChangeKind, text: string, step?: string, dropped?: string): void;
  /** The changes between two subschemas, which count only once they are given to `keep`. */
  diff(before: Schema | undefined, after: Schema | undefined, step?: string): SchemaChange[];
  keep(changes: SchemaChange[]): void;
}
