import { fingerprint } from '../../../runtime/base/fingerprint';
import {
  type Capability,
  type Entry,
  FORMAT_VERSION,
  isOffered,
} from '../../../runtime/catalog/capability';
import { sealedText } from '../../../runtime/catalog/entry';
import {
  CATALOG_FILE,
  DECLARATIONS_FILE,
  entryFile,
  LOADER_FILE,
  PATHS_FILE,
  WRAPPERS_FILE,
} from '../../../runtime/catalog/layout';
import type { CompileCache } from '../cache';
import type { Resolution } from '../resolve/catalog';
import type { Member } from '../resolve/mounts';
import { emitDeclarations } from './declarations';
import { type Declared, declareCapability } from './declare-capability';
import { emitPathIndex } from './path-index';
import { pathTree } from './path-tree';
import { type BuildSettings, emitLoader, emitWrappers } from './wrappers';

/** File name, relative to `outDir`, to its text. */
export type OutputFiles = Map<string, string>;

export async function emitFiles(
  resolution: Resolution,
  settings: BuildSettings,
  cache: CompileCache,
): Promise<OutputFiles> {
  const { catalog, entries, members } = resolution;
  const capabilities = Object.values(catalog.capabilities);
  const released = capabilities.filter(isOffered);
  const paths = pathTree(released);

  // An entry that has not changed since the last build is the same object.
  const files: OutputFiles = new Map([[LOADER_FILE, emitLoader()]]);
  const declared = new Map<string, Declared>();
  for (const [id, entry] of entries) {
    const emitted = await cache.about(entry, 'emitted', () =>
      emitEntry(entry, members.get(id) as Member, cache),
    );
    declared.set(id, emitted.declared);
    files.set(entryFile(id), emitted.text);
  }
  files.set(WRAPPERS_FILE, emitWrappers(released, paths, settings));
  files.set(DECLARATIONS_FILE, emitDeclarations(declared, paths));
  files.set(PATHS_FILE, emitPathIndex(capabilities));
  files.set(CATALOG_FILE, emitCatalog(capabilities, cache));
  return files;
}

async function emitEntry(
  entry: Entry,
  member: Member,
  cache: CompileCache,
): Promise<{ text: string; declared: Declared }> {
  const content = JSON.stringify(entry);
  // A handler's type has the arguments that its entry leaves out.
  const received = entry.capability.executionTarget.module
    ? JSON.stringify(member.definition.signature?.schema)
    : '';
  const { checksum, declared } = await cache.keepAwaited('entry', content + received, async () => ({
    checksum: fingerprint(content),
    declared: await declareCapability(entry.capability, member, cache),
  }));
  return { text: sealedText(content, checksum), declared };
}

/** Indented JSON, from remembered pieces. */
function emitCatalog(capabilities: Capability[], cache: CompileCache): string {
  const members = capabilities.map((capability) =>
    cache.about(capability, 'json', () =>
      `\n"${capability.id}": ${JSON.stringify(capability, null, 2)}`.replaceAll('\n', '\n    '),
    ),
  );
  return `{\n  "formatVersion": ${FORMAT_VERSION},\n  "capabilities": {${members.join()}\n  }\n}\n`;
}
