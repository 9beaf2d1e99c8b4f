// Where wrappers get their entries from, and whether they check them against the sources.
import { join } from 'node:path';
import { BuiltProject, mixedBuilds, readJson } from '../catalog/built-project';
import type { Entry } from '../catalog/capability';
import { isOffered } from '../catalog/capability';
import { checkFormatVersion, openEntry, unusableCatalog } from '../catalog/entry';
import { entryFile, WORKSPACE_FILE, WRAPPERS_FILE } from '../catalog/layout';
import { staleSource } from '../catalog/sources/source-files';
import type { Build } from './build';
import { outputFolderOf } from './placement';

export type ReadEntry = (id: string, projectRoot: string) => Entry;

/** A bundle has no sources to compare with, so it trusts its build, as do wrappers that are told to. */
export function entryReader(build: Build, trustBuild: boolean): ReadEntry {
  let read: ReadEntry | undefined;
  return (id, projectRoot) => {
    checkFormatVersion(`${build.outDir}/${WRAPPERS_FILE}`, build.formatVersion);
    if (!read) {
      const folder = outputFolderOf(build);
      read =
        folder === undefined || trustBuild
          ? trusting(build, folder)
          : checking(build, new BuiltProject(projectRoot));
    }
    return read(id, projectRoot);
  };
}

function trusting(build: Build, folder: string | undefined): ReadEntry {
  const entries = new Map<string, Entry>();
  return (id) => {
    // Not through `load`, outside a bundle: Node's cache would outlive a rebuild and a new import.
    const load = (): unknown =>
      folder === undefined ? build.load(id) : readJson(join(folder, entryFile(id)));
    return entries.getOrInsertComputed(id, () =>
      openEntry(`${build.outDir}/${entryFile(id)}`, load),
    );
  };
}

function checking(build: Build, project: BuiltProject): ReadEntry {
  const entries = new Map<string, Entry>();
  const { sources } = project;
  return (id) => {
    sources.lookAgain();
    if (
      project.outDir !== build.outDir ||
      build.marked !== (sources.value(WORKSPACE_FILE) !== undefined)
    )
      throw staleSource(WORKSPACE_FILE, 'has changed');
    const known = entries.get(id);
    // A flow may have been built again for a change in one of its steps, which its own sources do not show.
    if (known && !known.capability.flow && project.isFresh(known.capability)) return known;
    // It may have been built again since this process last read it.
    const entry = project.entryAsBuilt(id);
    if (!entry) {
      if (known) project.checkFresh(known.capability);
      throw unusableCatalog(`${build.outDir}/${entryFile(id)} is missing`);
    }
    project.checkFresh(entry.capability);
    if (
      entry.capability.path === null &&
      isOffered(entry.capability) &&
      !build.pathless.includes(id)
    )
      throw mixedBuilds(build.outDir);
    entries.set(id, entry);
    return entry;
  };
}
