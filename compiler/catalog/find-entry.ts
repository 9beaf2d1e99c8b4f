import type { CapabilityError } from '../../runtime/base/errors';
import type { Capability, Entry } from '../../runtime/catalog/capability';
import { unusableCatalog } from '../../runtime/catalog/entry';
import { entryFile, outDirOf } from '../../runtime/catalog/layout';
import type { Found } from './call-syntax/find-by-path';
import { findByPath } from './call-syntax/find-by-path';
import { unknownCapability } from './call-syntax/unknown-path';
import { readCatalog } from './read-catalog';
import { checkFresh, entryReader, readWorkspace } from './read-entry';

/** The capability that the leading words name, provided that its sources have not changed. */
export function findEntry(projectRoot: string, words: readonly string[]): Found<Entry> {
  const outDir = outDirOf(readWorkspace(projectRoot));
  const found = findByPath(words, entryReader(projectRoot, outDir), () => readCatalog(projectRoot));
  if (found) {
    checkFresh(projectRoot, found.entry.sources);
    return found;
  }
  const all = readCatalog(projectRoot);
  throw lostEntry(words, all, outDir) ?? unknownCapability(words, all);
}

/** The refusal for words that name a capability of the catalog whose own file has gone. */
function lostEntry(
  words: readonly string[],
  all: Capability[],
  outDir: string,
): CapabilityError | undefined {
  const byId = new Map(all.map((capability) => [capability.id, { capability }]));
  const id = findByPath(words, (wanted) => byId.get(wanted))?.entry.capability.id;
  return id === undefined ? undefined : unusableCatalog(`${outDir}/${entryFile(id)} is missing`);
}
