// Arguments with the format `workspace-path`.
import { isAbsolute, resolve } from 'node:path';
import type { Json, JsonObject } from '../base/api';
import { CapabilityError } from '../base/errors';
import { keysOfPointer } from '../base/json-value';
import type { Entry } from '../catalog/capability';
import { loadValidator } from '../validation/validator';
import type { ArgsSettings } from './args';
import { resolveArgs } from './args';
import type { PathGuard } from './options';
import { destinationWithin } from './workspace-path';

/** Git reads a leading `:` as magic, scp and rsync `host:`, awk and make `name=`; the rest are options to many. */
const NOT_PLAINLY_A_PATH = /^[-+@!^~]|^[^/]*[:=]/;

function isPlainPath(path: string): boolean {
  return isAbsolute(path) || !NOT_PLAINLY_A_PATH.test(path);
}

/** The same file, in a form that no program takes for anything else. */
export function asPlainPath(path: string): string {
  return isPlainPath(path) ? path : `./${path}`;
}

/**
 * A copy of `args` with each value that the schema takes only as a path replaced. Those are the
 * values that the validator complains of when it is told that no path is allowed.
 */
export function mapPaths(
  validator: string,
  args: JsonObject,
  replace: (path: string, argument: string) => string,
): JsonObject {
  const errors = loadValidator(validator)(args, () => false);
  const pointers = (errors === 'slow' ? [] : errors)
    .filter(
      ({ params, propertyName }) =>
        params.format === 'workspace-path' && propertyName === undefined,
    )
    .map(({ instancePath }) => instancePath);
  const copy = structuredClone(args);
  for (const pointer of new Set(pointers)) {
    const keys = keysOfPointer(pointer);
    const last = keys.at(-1) as string;
    const parent = keys
      .slice(0, -1)
      .reduce((value, key) => (value as JsonObject)[key] as Json, copy as Json) as JsonObject;
    parent[last] = replace(parent[last] as string, keys[0] as string);
  }
  return copy;
}

export interface PathSettings extends Omit<ArgsSettings, 'isConfined'> {
  root: string;
  cwd(): string;
  guard?: PathGuard;
}

/** The checked arguments of a call that runs in `cwd`, each path inside `root` and in a plain form. */
export function resolveArgsWithPaths(
  entry: Entry,
  given: unknown,
  { root, cwd, guard, ...settings }: PathSettings,
): JsonObject {
  const paths = new Map<string, string>();
  const isConfined = (path: string): boolean => {
    const destination = destinationWithin(root, cwd(), path);
    if (destination !== undefined) paths.set(path, destination);
    return destination !== undefined;
  };
  const args = resolveArgs(entry, given, { ...settings, isConfined });
  // A default or a fixed value is its author's choice, so only what the caller gave is guarded.
  const isCallers = (path: string): boolean =>
    JSON.stringify(given ?? {}).includes(JSON.stringify(path));
  for (const [path, destination] of guard ? paths : []) {
    const reason = isCallers(path) && guard?.([resolve(cwd(), path), destination]);
    if (reason)
      throw new CapabilityError('unsafe_argument', `${path} ${reason}, which an agent cannot name`);
  }
  return [...paths.keys()].every(isPlainPath)
    ? args
    : mapPaths(entry.validators.args as string, args, asPlainPath);
}
