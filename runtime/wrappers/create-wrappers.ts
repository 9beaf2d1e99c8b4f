import type { CallOptions, CallPlan, CapabilitiesOptions, Outcome, Wrapper } from '../base/api';
import { ambiguousPath, toError, toFailure } from '../base/errors';
import { failureOf, type InvokeOptions, invoke } from '../call/invoke';
import { lowestCeiling } from '../call/permissions';
import { describeLaunch, prepareCall } from '../call/prepare';
import type { Entry } from '../catalog/capability';
import { checkFormatVersion, openEntry } from '../catalog/entry';
import { lazyObject } from './lazy-object';
import { forgetCachedFile, wrapperHost } from './wrapper-host';

/** A leaf is the ID that has the path, or the IDs that contend for it. */
export interface PathTree {
  [name: string]: PathTree | string | string[];
}

/** Where a generated index.mjs is now, and where it was built. */
export interface Placement {
  /** Its `import.meta.url`, which a CommonJS bundle leaves undefined. */
  url: string | undefined;
  outDir: string;
  /** The project had an axf.workspace.json. */
  marked: boolean;
}

/** What a generated index.mjs says about its build. */
export interface Build extends Placement {
  formatVersion: number;
  load(id: string): unknown;
  paths: PathTree;
  /** The capabilities that `paths` leaves out. */
  pathless: string[];
}

type AnyWrapper = Wrapper<Record<string, unknown>, unknown, CallPlan | null>;

export interface Wrappers {
  capabilities: object;
  byId: Record<string, AnyWrapper>;
}

/** Builds the wrapper objects. An entry is read when it is first called. */
export function createWrappers(build: Build, options: CapabilitiesOptions = {}): Wrappers {
  const host = wrapperHost(build, options);
  // Only the documented options pass, so a caller cannot grant itself more.
  const optionsFor = (call: CallOptions | undefined): InvokeOptions => {
    const { signal, timeoutMs, confirm, env, onStdout, onStderr, maxOutputBytes } = call ?? {};
    const maxSideEffects = lowestCeiling([options.maxSideEffects, call?.maxSideEffects]);
    return {
      host: host(),
      signal,
      timeoutMs,
      confirm,
      env,
      onStdout,
      onStderr,
      maxOutputBytes,
      maxSideEffects,
    };
  };

  const wrappers = new Map<string, AnyWrapper>();
  const wrapId = (id: string): AnyWrapper => {
    if (!wrappers.has(id))
      wrappers.set(
        id,
        wrap(id, () => loadEntry(build, id), optionsFor),
      );
    return wrappers.get(id) as AnyWrapper;
  };
  const wrapTree = (tree: PathTree, prefix: string): object =>
    lazyObject(() => {
      const members = Object.entries(tree).map(([name, node]) => {
        if (typeof node === 'string') return [name, wrapId(node)];
        if (Array.isArray(node)) return [name, wrap(null, refuse(prefix + name, node), optionsFor)];
        return [name, wrapTree(node, `${prefix}${name}.`)];
      });
      return Object.fromEntries(members);
    });
  const byId = lazyObject(() =>
    Object.fromEntries([...idsIn(build.paths), ...build.pathless].map((id) => [id, wrapId(id)])),
  );
  return { capabilities: wrapTree(build.paths, ''), byId: byId as Wrappers['byId'] };
}

function idsIn(node: PathTree[string]): string[] {
  if (typeof node === 'string') return [node];
  return Array.isArray(node) ? [] : Object.values(node).flatMap(idsIn);
}

function refuse(path: string, ids: string[]): () => never {
  return () => {
    throw ambiguousPath(path, ids);
  };
}

function loadEntry(build: Build, id: string): Entry {
  checkFormatVersion(`${build.outDir}/index.mjs`, build.formatVersion);
  forgetCachedFile(build, `axf/${id}.json`);
  return openEntry(`${build.outDir}/axf/${id}.json`, () => build.load(id));
}

function wrap(
  id: string | null,
  load: () => Entry,
  optionsFor: (call: CallOptions | undefined) => InvokeOptions,
): AnyWrapper {
  let entry: Entry | undefined;
  const attempt = async (args?: unknown, options?: CallOptions): Promise<Outcome> => {
    try {
      entry ??= load();
      return await invoke(entry, args, optionsFor(options));
    } catch (error) {
      return toFailure(error, id);
    }
  };
  const call = async (args?: unknown, options?: CallOptions): Promise<unknown> => {
    const outcome = await attempt(args, options);
    if (!outcome.ok) throw toError(outcome);
    return outcome.data;
  };
  const plan = (args?: unknown, options?: CallOptions): CallPlan | null => {
    entry ??= load();
    try {
      return describeLaunch(entry.capability, prepareCall(entry, args, optionsFor(options)));
    } catch (error) {
      throw toError(failureOf(error, entry.capability, args));
    }
  };
  call.attempt = attempt;
  call.plan = plan;
  return Object.freeze(call);
}
