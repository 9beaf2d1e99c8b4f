import type { CapabilityError } from '../../runtime/base/errors';
import type { BuiltProject } from '../../runtime/catalog/built-project';
import type { Capability, Entry } from '../../runtime/catalog/capability';
import { unusableCatalog } from '../../runtime/catalog/entry';
import { entryFile } from '../../runtime/catalog/layout';
import type { Found } from './call-syntax/find-by-path';
import { findByPath } from './call-syntax/find-by-path';

// Loaded on use: a path that names a capability needs only that one's entry.
function readCatalog(project: BuiltProject): Capability[] {
  return (require('./read-catalog') as typeof import('./read-catalog')).readCatalog(project);
}

/** The capability that the leading words name, provided that its sources still describe it. */
export function findEntry(project: BuiltProject, words: readonly string[]): Found<Entry> {
  const found = findByPath(
    words,
    (id) => project.entryAsBuilt(id),
    () => readCatalog(project),
  );
  if (found) {
    const { capability } = found.entry;
    project.checkFresh(capability, [capability.path, ...found.morePath].join('.'));
    return found;
  }
  const all = readCatalog(project);
  const { unknownCapability } =
    require('./call-syntax/unknown-path') as typeof import('./call-syntax/unknown-path');
  throw lostEntry(words, all, project.outDir) ?? unknownCapability(words, all);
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
