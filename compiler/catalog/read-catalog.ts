import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CapabilityError } from '../../runtime/base/errors';
import { isObject } from '../../runtime/base/json-value';
import type { Capability, Catalog, Fingerprints } from '../../runtime/catalog/capability';
import { readGenerated, unusableCatalog } from '../../runtime/catalog/entry';
import { CATALOG_FILE, outDirOf, SOURCES_FILE, WORKSPACE_FILE } from '../../runtime/catalog/layout';
import { damageIn } from './catalog-file';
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
  const catalog = readGenerated<Catalog>(name, () => readJson(join(projectRoot, name)));
  const damage = damageIn(catalog);
  if (damage) throw unusableCatalog(`${name} ${damage}`);
  return Object.values(catalog.capabilities);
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
  // Loaded on use: a call to one capability has no need of fast-glob.
  const { discoverSources } = require('./sources/discover') as typeof import('./sources/discover');
  const { diskTree } = require('./sources/disk-tree') as typeof import('./sources/disk-tree');
  const added = discoverSources(diskTree(projectRoot), workspace).find(
    (source) => !Object.hasOwn(sources, source.name),
  );
  if (added) throw staleCatalog(added.name, 'was added');
}
