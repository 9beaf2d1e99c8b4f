import type { Json, JsonObject } from './api';
import { CapabilityError } from './errors';

export const MAX_NESTING = 64;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `object[key]`, but never a member of Object.prototype: `constructor` is a fine name. */
export function own<Value>(
  object: Record<string, Value> | undefined,
  key: string,
): Value | undefined {
  return object && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Past 2^53 whatever parsed a number may already have rounded it, unless it is as short as 1e30. */
export function mayBeRounded(value: number): boolean {
  return Math.abs(value) > Number.MAX_SAFE_INTEGER && !/^-?\d(\.\d{1,14})?e/.test(String(value));
}

/** A plain copy of a caller's value. What JSON cannot carry exactly is refused. */
export function copyJson(value: unknown, name: string, depth = 1): Json {
  const refuse = (reason: string): CapabilityError =>
    new CapabilityError('invalid_args', `\`${name}\` ${reason}`);
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw refuse('must be a finite number');
    if (mayBeRounded(value)) throw refuse('is too large a number to carry exactly');
    return value;
  }
  if (depth >= MAX_NESTING) throw refuse(`is nested past the limit of ${MAX_NESTING} levels`);
  if (Array.isArray(value)) return Array.from(value, (item) => copyJson(item, name, depth + 1));
  if (!isPlainObject(value)) throw refuse('must hold only JSON values');
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, copyJson(item, name, depth + 1)]));
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/** Valid JSON text without the content of its strings, so that its other tokens can be searched. */
export function withoutStrings(json: string): string {
  return json.replace(/\\./g, '').replace(/"[^"]*"/g, '""');
}

/** The digits of a written number, without its sign, point, exponent and outer zeros. */
export function significantDigits(number: string): string {
  return number.replace(/e.*|[-.]/gi, '').replace(/^0+|0+$/g, '');
}

/** The keys that a JSON Pointer such as `/a/0` stands for. */
export function keysOfPointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'));
}
