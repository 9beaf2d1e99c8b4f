// What a source file says about one capability, as plain values. The build records a fingerprint of
// these, and a call compares it. So an entry goes stale only when its own declarations change.
import type { Json, JsonObject } from '../base/api';
import { fingerprint } from '../base/fingerprint';
import { isObject, own } from '../base/json-value';
import { camelCase } from '../base/text';
import type { Capability, Fingerprints, Origin } from './capability';
import { shortPathOf } from './capability';
import { WORKSPACE_FILE, type WorkspaceSettings } from './layout';

/** The parsed value of a source file. It has not been validated, so it may have any shape. */
export type ReadValue = (name: string) => JsonObject;

type Placed = Pick<Capability, 'id'> & { origin: Pick<Origin, 'manifest' | 'mount' | 'source'> };

export function kindOf(name: string): 'capability' | 'module' | 'mount' {
  const lowered = name.toLowerCase();
  if (lowered.endsWith('.module.json')) return 'module';
  return lowered.endsWith('.mount.json') ? 'mount' : 'capability';
}

export function toolspaceOf(id: string): string | undefined {
  return id.startsWith('toolspace.') ? id.split('.')[1] : undefined;
}

/** The toolspaces whose policies cover a capability: its own, and that of what it mounts. */
export function toolspacesOver(id: string, source = id): string[] {
  return [...new Set([id, source].flatMap((one) => toolspaceOf(one) ?? []))];
}

/** Each says what runs, so an entry that has one of them takes none of the others from `shared`. */
export const WAYS_TO_RUN = ['run', 'script', 'steps'];
export const PROGRAM_KEYS = ['command', 'target', 'launcher', 'args', 'handler', 'module'];

/**
 * An entry of a module, whole. Its fields replace the shared ones, but its target, `env` and `vars`
 * merge by key, and policies add up.
 */
export function entryIn(module: JsonObject, entry: JsonObject): JsonObject {
  const shared = { ...objectIn(module.shared) };
  const target = objectIn(entry.executionTarget);
  const isShort = WAYS_TO_RUN.some((key) => key in entry);
  if (isShort || PROGRAM_KEYS.some((key) => key in target))
    for (const key of WAYS_TO_RUN) delete shared[key];
  if (isShort && shared.executionTarget) {
    const settings = Object.entries(objectIn(shared.executionTarget)).filter(
      ([key]) => !PROGRAM_KEYS.includes(key),
    );
    shared.executionTarget = Object.fromEntries(settings);
  }
  if ('args' in entry) delete shared.argsSchema;
  if ('argsSchema' in entry) delete shared.args;

  const merged = { ...shared, ...entry };
  for (const key of ['executionTarget', 'env'])
    if (isObject(shared[key])) merged[key] = { ...shared[key], ...objectIn(entry[key]) };
  if (shared.policies) merged.policies = [shared.policies, entry.policies ?? []].flat();
  if (module.vars || shared.vars)
    merged.vars = { ...objectIn(module.vars), ...objectIn(shared.vars), ...objectIn(entry.vars) };
  return merged;
}

/** The IDs that a file declares or mounts. */
export function idsIn(name: string, file: JsonObject): string[] {
  const kind = kindOf(name);
  if (kind === 'capability') return [`${file.id}`];
  if (kind === 'module')
    return Object.keys(objectIn(file.capabilities)).map((key) => `${file.module}.${key}`);
  return mountedIn(file).map(({ id }) => id);
}

/**
 * For each file that bears on a capability, a fingerprint of what it says about it. `mountFiles`
 * are those of the toolspaces over it. A file that no longer declares it is left out.
 */
export function fingerprintsFor(
  { id, origin }: Placed,
  mountFiles: readonly string[],
  { prefer = [], envFile, sandbox }: WorkspaceSettings,
  read: ReadValue,
): Fingerprints {
  const fingerprints: Fingerprints = {};
  const note = (name: string, value: unknown): void => {
    if (value !== undefined) fingerprints[name] = fingerprint(JSON.stringify(value));
  };
  note(origin.manifest, declarationIn(origin.manifest, read(origin.manifest), origin.source ?? id));
  for (const name of mountFiles) {
    const { toolspace, policies = [] } = read(name);
    const narrowing = name === origin.mount ? narrowingIn(read(name), id) : null;
    note(name, narrowing === undefined ? undefined : [toolspace, policies, narrowing]);
  }
  const contenders = prefer.filter((other) => wantSamePath(other, id));
  if (contenders.length > 0 || envFile || sandbox)
    note(WORKSPACE_FILE, [[...new Set(contenders)].sort(), envFile, withoutExtensions(sandbox)]);
  return fingerprints;
}

function declarationIn(name: string, file: JsonObject, id: string): unknown {
  if (kindOf(name) !== 'module') return file.id === id ? withoutLayout(file) : undefined;
  const prefix = `${file.module}.`;
  const entry = id.startsWith(prefix) && own(objectIn(file.capabilities), id.slice(prefix.length));
  return isObject(entry) ? withoutLayout(entryIn(file, entry)) : undefined;
}

/** Without what decides nothing: the order of the fields, `$schema`, `x-*` keys and unused `vars`. */
function withoutLayout({ vars, ...fields }: JsonObject): unknown {
  const text = vars === undefined ? '' : JSON.stringify(fields);
  // A script gets every one as a variable.
  const used = Object.entries(objectIn(vars)).filter(
    ([name]) => text.includes(`{${name}}`) || text.includes('"script":'),
  );
  const kept = Object.keys(fields)
    .filter((key) => key !== '$schema' && !key.startsWith('x-'))
    .sort()
    .map((key) => [key, key === 'executionTarget' ? withoutExtensions(fields[key]) : fields[key]]);
  return [...kept, ...used];
}

/** Without authors' `x-*` keys, and sorted, so that a merged target equals one that was written out. */
export function withoutExtensions(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutExtensions);
  if (!isObject(value)) return value;
  const keys = Object.keys(value).filter((key) => !key.startsWith('x-'));
  return Object.fromEntries(
    keys.sort().map((key) => [key, key === 'env' ? value[key] : withoutExtensions(value[key])]),
  );
}

function mountedIn(file: JsonObject): { id: string; name: Json; mount: JsonObject }[] {
  return Object.entries(objectIn(file.moduleMounts)).flatMap(([localName, written]) => {
    const mount = objectIn(written);
    const names = Array.isArray(mount.capabilities) ? mount.capabilities : [];
    return names.map((name) => ({
      id: `toolspace.${file.toolspace}.${localName}.${name}`,
      name,
      mount,
    }));
  });
}

/** A large mount file is indexed once, not once for each of its capabilities. */
const narrowings = new WeakMap<JsonObject, Map<string, unknown>>();

function narrowingIn(file: JsonObject, id: string): unknown {
  const byId = narrowings.getOrInsertComputed(file, () => {
    const all = mountedIn(file).map(({ id, name, mount }): [string, unknown] => {
      const { source, defaults = {}, fixed = {}, policies = [] } = mount;
      return [id, [`${source}.${name}`, defaults, fixed, policies]];
    });
    return new Map(all);
  });
  return byId.get(id);
}

/** The short paths of the two IDs are the same, or one is a prefix of the other. */
function wantSamePath(one: string, other: string): boolean {
  const [first, second] = [one, other].map((id) => `${camelCase(shortPathOf(id))}.`) as [
    string,
    string,
  ];
  return first.startsWith(second) || second.startsWith(first);
}

function objectIn(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** Undefined for the default. While this stays the same, a file that was a source still is one. */
export function includeFingerprint({ include }: WorkspaceSettings): string | undefined {
  return include && fingerprint(JSON.stringify(include));
}
