import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Capability, Catalog, Fingerprints } from '../../runtime/catalog';
import { readGenerated, unusableCatalog } from '../../runtime/entry';
import { CapabilityError } from '../../runtime/errors';
import { isObject } from '../../runtime/json-value';
import { findByPath } from '../command-line/find-by-path';
import { CATALOG_FILE, entryFile, outDirOf, SOURCES_FILE, WORKSPACE_FILE } from './layout';
import { checkFresh, readJson, readWorkspace, staleCatalog } from './read-entry';

export interface SourcesFile {
  generatedBy: 'axf';
  formatVersion: number;
  sources: Fingerprints;
}

/** Every capability, in ID order. Refuses when any source was changed, added or removed. */
export function readCatalog(projectRoot: string): Capability[] {
  const capabilities = readCatalogAsBuilt(projectRoot);
  checkAllFresh(projectRoot);
  return capabilities;
}

/** Every capability as the last build left it, whether or not the sources have changed since. */
export function readCatalogAsBuilt(projectRoot: string): Capability[] {
  const name = `${outDirOf(readWorkspace(projectRoot))}/${CATALOG_FILE}`;
  if (!existsSync(join(projectRoot, name))) {
    const isMarked = existsSync(join(projectRoot, WORKSPACE_FILE));
    const hint = isMarked
      ? 'run `axf build`'
      : 'run `axf build`, or `axf init` to start a project here';
    throw new CapabilityError('missing_catalog', `there is no ${name} in ${projectRoot}`, hint);
  }
  const { capabilities } = readGenerated<Catalog>(name, () => readJson(join(projectRoot, name)));
  const isWhole =
    isObject(capabilities) &&
    Object.entries(capabilities).every(([id, one]) => one?.id === id && one.parameters);
  if (!isWhole) throw unusableCatalog(`${name} is damaged`);
  return Object.values(capabilities as Catalog['capabilities']);
}

export function checkAllFresh(projectRoot: string): void {
  const workspace = readWorkspace(projectRoot);
  const name = `${outDirOf(workspace)}/${SOURCES_FILE}`;
  if (!existsSync(join(projectRoot, name)))
    throw unusableCatalog(`the last build did not finish: ${name} is missing`);
  const { sources } = readGenerated<SourcesFile>(name, () => readJson(join(projectRoot, name)));
  if (!isObject(sources) || !(WORKSPACE_FILE in sources))
    throw unusableCatalog(`${name} is damaged`);
  checkFresh(projectRoot, sources);
  // fast-glob is most of this file's weight, and the MCP server never gets here.
  const { discoverSources } = require('../load/discover') as typeof import('../load/discover');
  const { diskTree } = require('../load/file-tree') as typeof import('../load/file-tree');
  const added = discoverSources(diskTree(projectRoot), workspace).find(
    (source) => !Object.hasOwn(sources, source.name),
  );
  if (added) throw staleCatalog(added.name, 'was added');
}

/** The refusal for words that name a capability of the catalog whose own file has gone. */
export function lostEntry(
  words: readonly string[],
  all: Capability[],
  outDir: string,
): CapabilityError | undefined {
  const byId = new Map(all.map((capability) => [capability.id, { capability }]));
  const id = findByPath(words, (wanted) => byId.get(wanted))?.entry.capability.id;
  return id === undefined ? undefined : unusableCatalog(`${outDir}/${entryFile(id)} is missing`);
}
