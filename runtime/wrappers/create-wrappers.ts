import type { CapabilitiesOptions } from '../base/api';
import { ambiguousPath } from '../base/errors';
import { createContext } from '../call/context';
import type { Entry } from '../catalog/capability';
import { checkFormatVersion, openEntry } from '../catalog/entry';
import type { AnyWrapper, Build, PathTree } from './build';
import { lazyObject } from './lazy-object';
import { forgetCachedFile, wrapperHost } from './placement';
import type { ContextFor } from './wrap';
import { wrap } from './wrap';

export interface Wrappers {
  capabilities: object;
  byId: Record<string, AnyWrapper>;
}

/** Builds the wrapper objects. An entry is read when it is first called. */
export function createWrappers(build: Build, options: CapabilitiesOptions = {}): Wrappers {
  const host = wrapperHost(build, options);
  const contextFor: ContextFor = (call) =>
    createContext(host(), [options.maxSideEffects, call?.maxSideEffects], call?.signal);

  const wrappers = new Map<string, AnyWrapper>();
  const wrapId = (id: string): AnyWrapper => {
    if (!wrappers.has(id))
      wrappers.set(
        id,
        wrap(id, () => loadEntry(build, id), contextFor),
      );
    return wrappers.get(id) as AnyWrapper;
  };
  const wrapTree = (tree: PathTree, prefix: string): object =>
    lazyObject(() => {
      const members = Object.entries(tree).map(([name, node]) => {
        if (typeof node === 'string') return [name, wrapId(node)];
        if (Array.isArray(node)) return [name, wrap(null, refuse(prefix + name, node), contextFor)];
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
