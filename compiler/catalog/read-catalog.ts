import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CapabilityError } from '../../runtime/base/errors';
import { type BuiltProject, mixedBuilds, readJson } from '../../runtime/catalog/built-project';
import type { Capability, Catalog } from '../../runtime/catalog/capability';
import { idsIn } from '../../runtime/catalog/declarations';
import { readGenerated, unusableCatalog } from '../../runtime/catalog/entry';
import { checkCallee, checkFresh } from '../../runtime/catalog/freshness';
import { CATALOG_FILE, WORKSPACE_FILE } from '../../runtime/catalog/layout';
import { staleSource } from '../../runtime/catalog/sources/source-files';
import { damageIn } from './catalog-file';
import { rivalsAmong } from './short-paths';

/** Every capability, in ID order. Refuses unless a build would now give just these. */
export function readCatalog(project: BuiltProject): Capability[] {
  const capabilities = readCatalogAsBuilt(project);
  checkAllFresh(project, capabilities);
  return capabilities;
}

/** Every capability as the last build left it, whether or not the sources have changed since. */
export function readCatalogAsBuilt({ root, outDir }: BuiltProject): Capability[] {
  const name = `${outDir}/${CATALOG_FILE}`;
  if (!existsSync(join(root, name))) {
    const isMarked = existsSync(join(root, WORKSPACE_FILE));
    const hint = isMarked
      ? 'run `axf build`'
      : 'run `axf build`, or `axf init` to start a project here';
    throw new CapabilityError('missing_catalog', `there is no ${name} in ${root}`, hint);
  }
  const catalog = readGenerated<Catalog>(name, () => readJson(join(root, name)));
  const damage = damageIn(catalog);
  if (damage) throw unusableCatalog(`${name} ${damage}`);
  return Object.values(catalog.capabilities);
}

/** Refuses when a capability has changed, gone or appeared in the sources. */
export function checkAllFresh(
  { sources, outDir }: BuiltProject,
  capabilities: readonly Capability[],
): void {
  for (const capability of capabilities) checkFresh(capability, sources);
  const fileOf = new Map(
    capabilities.map(({ id, origin }) => [id, origin.mount ?? origin.manifest]),
  );
  for (const { name } of sources.names()) {
    if (idsIn(name, sources.value(name) ?? {}).some((id) => fileOf.get(id) !== name))
      throw staleSource(
        name,
        [...fileOf.values()].includes(name) ? 'has gained a capability' : 'was added',
      );
  }
  const byId = new Map(capabilities.map((capability) => [capability.id, capability]));
  for (const caller of capabilities) {
    for (const id of Object.keys(caller.flow?.callees ?? {})) {
      const callee = byId.get(id);
      if (!callee) throw mixedBuilds(outDir);
      checkCallee(caller, callee);
    }
  }
  const rivals = rivalsAmong([...fileOf.keys()]);
  const { prefer = [] } = sources.settings();
  for (const capability of capabilities) {
    const expected = prefer.includes(capability.id) ? undefined : rivals.get(capability.id);
    if (`${expected}` !== `${capability.rivals}`) throw mixedBuilds(outDir);
  }
}
