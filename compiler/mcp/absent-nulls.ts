import type { Json, JsonObject } from '../../runtime/base/api';
import { copyJson, isObject, keysOfPointer, MAX_NESTING } from '../../runtime/base/json-value';
import type { Entry } from '../../runtime/catalog/capability';
import { loadValidator } from '../../runtime/validation/validator';

function holdsNull(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || depth > MAX_NESTING) return false;
  return value === null || Object.values(value).some((child) => holdsNull(child, depth + 1));
}

/** Some models send null for what they leave out. So a field that cannot be null is taken as absent. */
export function withoutRefusedNulls({ validators }: Entry, given: JsonObject): JsonObject {
  if (validators.args === undefined || !holdsNull(given)) return given;
  const copy = Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name, copyJson(value, name)]),
  );
  const errors = loadValidator(validators.args)(copy);
  for (const { instancePath } of errors === 'slow' ? [] : errors) {
    const keys = keysOfPointer(instancePath);
    const last = keys.pop() as string;
    const parent = keys.reduce<Json | undefined>(
      (value, key) => (value as JsonObject)?.[key],
      copy,
    );
    if (isObject(parent) && parent[last] === null) delete parent[last];
  }
  return copy;
}
