import type { Json, JsonObject } from '../../runtime/base/api';
import { isObject, own } from '../../runtime/base/json-value';
import type { JsonPath } from '../diagnostics/place';
import { definitionName, IN_PLACE, type Schema, subschemas } from './walk';

export interface ReferenceTarget {
  schema: Schema;
  path: JsonPath;
}

const ROOT_URI = 'axf://schema/root';

/** Resolves `$ref` by pointer, `$id` or `$anchor`, inside one document and never beyond it. */
export function referenceResolver(
  root: JsonObject,
): (from: JsonObject) => ReferenceTarget | undefined {
  const bases = new Map<JsonObject, string>();
  const named = new Map<string, ReferenceTarget>([[ROOT_URI, { schema: root, path: [] }]]);
  const absolute = (reference: string, base: string): [uri: string, fragment: string] => {
    const [address = '', fragment = ''] = reference.split('#');
    return [
      address && URL.canParse(address, base) ? new URL(address, base).href : address || base,
      fragment,
    ];
  };
  const index = (schema: JsonObject, path: JsonPath, outer: string): void => {
    const [base, fragment] =
      typeof schema.$id === 'string' ? absolute(schema.$id, outer) : [outer, ''];
    bases.set(schema, base);
    for (const anchor of ['', fragment, schema.$anchor]) {
      const name = anchor ? `${base}#${anchor}` : base;
      if (!named.has(name)) named.set(name, { schema, path });
    }
    for (const sub of subschemas(schema)) index(sub.child, [...path, ...sub.path], base);
  };

  return (from) => {
    if (bases.size === 0) index(root, [], ROOT_URI);
    const [uri, fragment] = absolute(
      from.$ref as string,
      bases.get(from) ?? (bases.get(root) as string),
    );
    if (fragment !== '' && !fragment.startsWith('/')) return named.get(`${uri}#${fragment}`);
    const resource = named.get(uri);
    return resource && follow(resource, fragment);
  };
}

function follow(from: ReferenceTarget, pointer: string): ReferenceTarget | undefined {
  let steps: string[];
  try {
    steps = decodeURIComponent(pointer).split('/').slice(1);
  } catch {
    return undefined;
  }
  const keys = steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const schema = keys.reduce<Json | undefined>(
    (node, key) => (typeof node === 'object' && node ? own(node as JsonObject, key) : undefined),
    from.schema,
  );
  return isObject(schema) || typeof schema === 'boolean'
    ? { schema, path: [...from.path, ...keys] }
    : undefined;
}

/** A definition that comes back to itself without going into the value; checking it would not end. */
export function endlessDefinition(definitions: Record<string, Schema>): string | undefined {
  const state = new Map<string, 'open' | 'done'>();
  const inSchema = (schema: Schema | undefined): string | undefined => {
    if (!isObject(schema)) return undefined;
    const name = definitionName(schema);
    let found = name === undefined ? undefined : inDefinition(name);
    for (const { child, path } of subschemas(schema)) {
      if (IN_PLACE.includes(path[0] as string)) found ??= inSchema(child);
    }
    return found;
  };
  const inDefinition = (name: string): string | undefined => {
    if (state.has(name)) return state.get(name) === 'open' ? name : undefined;
    state.set(name, 'open');
    const found = inSchema(definitions[name]);
    state.set(name, 'done');
    return found;
  };
  return Object.keys(definitions).map(inDefinition).find(Boolean);
}
