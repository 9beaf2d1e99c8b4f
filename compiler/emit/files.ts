import {
  type Capability,
  type Fingerprints,
  FORMAT_VERSION,
  isReleased,
} from '../../runtime/catalog';
import { seal } from '../../runtime/entry';
import type { CompileCache } from '../cache';
import {
  CATALOG_FILE,
  DECLARATIONS_FILE,
  entryFile,
  LOADER_FILE,
  PATHS_FILE,
  SOURCES_FILE,
  WORKSPACE_FILE,
  WRAPPERS_FILE,
} from '../project/layout';
import type { SourcesFile } from '../project/read-catalog';
import type { Resolution } from '../resolve/catalog';
import type { Member } from '../resolve/mounts';
import { emitDeclarations } from './declarations';
import { emitPathIndex } from './path-index';
import { pathTree } from './path-tree';
import { type TypedCapability, typeCapability } from './signatures';
import { type BuildSettings, emitLoader, emitWrappers } from './wrappers';

/** File name, relative to `outDir`, to its text. */
export type OutputFiles = Map<string, string>;

export async function emitFiles(
  resolution: Resolution,
  settings: BuildSettings,
  cache: CompileCache,
): Promise<OutputFiles> {
  const { catalog, entries, members, fingerprints } = resolution;
  const capabilities = Object.values(catalog.capabilities);
  const released = capabilities.filter(isReleased);
  const paths = pathTree(released);
  const typed: TypedCapability[] = [];
  for (const capability of capabilities)
    typed.push(await typeCapability(capability, members.get(capability.id) as Member, cache));

  const files: OutputFiles = new Map([[LOADER_FILE, emitLoader()]]);
  for (const [id, entry] of entries) files.set(entryFile(id), `${JSON.stringify(seal(entry))}\n`);
  files.set(WRAPPERS_FILE, emitWrappers(released, paths, settings));
  files.set(DECLARATIONS_FILE, emitDeclarations(typed, paths));
  files.set(PATHS_FILE, emitPathIndex(capabilities));
  files.set(CATALOG_FILE, readableJson(catalog));
  const sources: SourcesFile = {
    generatedBy: 'axf',
    formatVersion: FORMAT_VERSION,
    sources: inCatalogOrder(fingerprints, capabilities),
  };
  files.set(SOURCES_FILE, readableJson(sources));
  return files;
}

/**
 * Changes that are apart in the catalog then are apart here too, so branches merge. The workspace
 * file, which is always listed, is the last line: the one without a comma.
 */
function inCatalogOrder(fingerprints: Fingerprints, capabilities: Capability[]): Fingerprints {
  const names = new Set([
    ...capabilities.map(({ origin }) => origin.mount ?? origin.manifest),
    ...Object.keys(fingerprints).sort(),
  ]);
  names.delete(WORKSPACE_FILE);
  return Object.fromEntries(
    [...names, WORKSPACE_FILE].map((name) => [name, fingerprints[name] ?? null]),
  );
}

function readableJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
