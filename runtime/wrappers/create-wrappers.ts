import { ambiguousPath } from '../base/errors';
import type { CapabilitiesOptions } from '../base/wrapper-types';
import { createContext } from '../call/context';
import { DEMANDED } from '../catalog/sandbox-demand';
import type { Setting } from './attempt';
import type { AnyWrapper, Build, PathTree } from './build';
import { checkCallOptions, checkCapabilitiesOptions } from './check-options';
import { entryReader } from './entries';
import { lazyObject } from './lazy-object';
import { wrapperHost } from './placement';
import { wrap } from './wrap';

export interface Wrappers {
  capabilities: object;
  byId: Record<string, AnyWrapper>;
}

/** Builds the wrapper objects. An entry is read when it is first called. */
export function createWrappers(build: Build, given?: CapabilitiesOptions): Wrappers {
  const options = given ?? {};
  checkCapabilitiesOptions(options);
  const host = wrapperHost(build, options);
  const contextFor: Setting['contextFor'] = (call) => {
    checkCallOptions(call);
    return createContext(host(call?.executionRoot), {
      ceilings: [options.maxSideEffects, call?.maxSideEffects],
      sandbox: options.sandbox || call?.sandbox ? DEMANDED : undefined,
      signal: call?.signal,
    });
  };

  const readEntry = entryReader(build, options.trustBuild === true);
  const setting: Setting = { readEntry, contextFor, intercept: options.intercept };
  const contested = (path: string, ids: string[]): AnyWrapper =>
    wrap(
      null,
      (projectRoot) => {
        // One of them may have gone since the build.
        for (const id of ids) readEntry(id, projectRoot);
        throw ambiguousPath(path, ids);
      },
      setting,
    );
  const wrappers = new Map<string, AnyWrapper>();
  const wrapId = (id: string): AnyWrapper =>
    wrappers.getOrInsertComputed(id, () =>
      wrap(id, (projectRoot) => readEntry(id, projectRoot), setting),
    );
  const wrapTree = (tree: PathTree, prefix: string): object =>
    lazyObject(() => {
      const members = Object.entries(tree).map(([name, node]) => {
        if (typeof node === 'string') return [name, wrapId(node)];
        if (Array.isArray(node)) return [name, contested(prefix + name, node)];
        return [name, wrapTree(node, `${prefix}${name}.`)];
      });
      return Object.fromEntries(members);
    });
  const byId = lazyObject(() =>
    Object.fromEntries([...idsUnder(build.paths), ...build.pathless].map((id) => [id, wrapId(id)])),
  );
  return { capabilities: wrapTree(build.paths, ''), byId: byId as Wrappers['byId'] };
}

function idsUnder(node: PathTree[string]): string[] {
  if (typeof node === 'string') return [node];
  return Array.isArray(node) ? [] : Object.values(node).flatMap(idsUnder);
}
