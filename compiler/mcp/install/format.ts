import type { JsonObject } from '../../../runtime/base/api';
import type { JsonExtra } from './clients';

/** Reads a client's file, and edits it in a way that leaves the rest of its text alone. */
export interface ConfigSyntax {
  /** Throws the reason, in words. */
  parse(text: string): unknown;
  /** The first place where a text that parses uses one of these, in words. */
  firstUse?(text: string, features: JsonExtra[]): string | undefined;
  /** Sets fields of one server. Undefined when that would lose a comment, or has no place. */
  set(text: string, key: string, server: string, fields: JsonObject): string | undefined;
}
