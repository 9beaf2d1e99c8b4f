import type { JsonObject } from '../../runtime/base/api';
import { plainText } from '../../runtime/base/fingerprint';
import { isObject } from '../../runtime/base/json-value';
import {
  type Catalog,
  FORMAT_VERSION,
  LIFECYCLE_STATES,
  SIDE_EFFECTS,
} from '../../runtime/catalog/capability';

/** Format 1 lacks only fields that the gate does not compare. */
const COMPARABLE_FORMATS = [1, FORMAT_VERSION];
const OBJECTS = ['executionTarget', 'argsSchema', 'defaults', 'fixed', 'origin'];
const LISTS = ['parameters', 'policies', 'outputModes', 'successExitCodes'];

/** The catalog in a catalog.json that is to be compared with, or what is wrong with the file. */
export function parseCatalog(text: string): Catalog | string {
  let value: unknown;
  try {
    value = JSON.parse(plainText(text));
  } catch {
    return text.includes('\0') ? 'is UTF-16 or binary, not UTF-8' : 'is not JSON';
  }
  if (!isObject(value) || !isObject(value.capabilities) || value.formatVersion === undefined)
    return 'is not a catalog';
  if (!COMPARABLE_FORMATS.includes(value.formatVersion as number))
    return 'was built by another version of axf';
  return damageIn(value) ?? (value as unknown as Catalog);
}

/** What a merge or an edit has broken in a parsed catalog.json, as the rest of a sentence. */
export function damageIn({
  capabilities,
  formatVersion,
}: {
  capabilities?: unknown;
  formatVersion?: unknown;
}): string | undefined {
  if (!isObject(capabilities)) return 'is damaged';
  const damaged = Object.keys(capabilities).find(
    (id) => !isWhole(id, capabilities[id], formatVersion),
  );
  return damaged === undefined ? undefined : `has a damaged entry for \`${damaged}\``;
}

function isWhole(id: string, capability: unknown, formatVersion: unknown): boolean {
  return (
    isObject(capability) &&
    capability.id === id &&
    (capability.path === null || typeof capability.path === 'string') &&
    LIFECYCLE_STATES.some((state) => state === capability.lifecycleState) &&
    SIDE_EFFECTS.some((level) => level === capability.sideEffects) &&
    OBJECTS.every((field) => isObject(capability[field])) &&
    (formatVersion === 1 || isObject((capability.origin as JsonObject).fingerprints)) &&
    LISTS.every((field) => Array.isArray(capability[field]))
  );
}
