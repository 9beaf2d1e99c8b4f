import { plainText } from '../../runtime/base/fingerprint';
import { isObject } from '../../runtime/base/json-value';
import {
  type Catalog,
  FORMAT_VERSION,
  LIFECYCLE_STATES,
  SIDE_EFFECTS,
} from '../../runtime/catalog/capability';

const OBJECTS = ['executionTarget', 'argsSchema', 'defaults', 'fixed', 'origin'];
const LISTS = ['parameters', 'policies', 'outputModes', 'successExitCodes'];

/** The catalog in a catalog.json, or what is wrong with the file. */
export function parseCatalog(text: string): Catalog | string {
  let value: unknown;
  try {
    value = JSON.parse(plainText(text));
  } catch {
    return text.includes('\0') ? 'is UTF-16 or binary, not UTF-8' : 'is not JSON';
  }
  if (!isObject(value) || !isObject(value.capabilities) || value.formatVersion === undefined)
    return 'is not a catalog';
  if (value.formatVersion !== FORMAT_VERSION) return 'was built by another version of axf';
  return damageIn(value) ?? (value as unknown as Catalog);
}

/** What a merge or an edit has broken in a parsed catalog.json, as the rest of a sentence. */
export function damageIn({ capabilities }: { capabilities?: unknown }): string | undefined {
  if (!isObject(capabilities)) return 'is damaged';
  const damaged = Object.keys(capabilities).find((id) => !isWhole(id, capabilities[id]));
  return damaged === undefined ? undefined : `has a damaged entry for \`${damaged}\``;
}

function isWhole(id: string, capability: unknown): boolean {
  return (
    isObject(capability) &&
    capability.id === id &&
    (capability.path === null || typeof capability.path === 'string') &&
    LIFECYCLE_STATES.some((state) => state === capability.lifecycleState) &&
    SIDE_EFFECTS.some((level) => level === capability.sideEffects) &&
    OBJECTS.every((field) => isObject(capability[field])) &&
    LISTS.every((field) => Array.isArray(capability[field]))
  );
}
