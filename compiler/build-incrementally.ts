// `axf build`, with what earlier builds have saved. Its result is that of a build from nothing.
import { join, resolve } from 'node:path';
import { readText } from '../runtime/base/disk';
import { hashText } from '../runtime/base/hash';
import { CATALOG_FILE } from '../runtime/catalog/layout';
import { diskTree } from '../runtime/catalog/sources/disk-tree';
import { privateFiles } from './build/output/plan-output';
import { type Answers, answersAsBefore, notingTree } from './build/saved/noting-tree';
import { readSaved, writeSaved } from './build/saved/saved-file';
import { openSavedWork } from './build/saved/saved-work';
import type { BuildOptions, BuildResult } from './build-project';

interface LastBuild {
  settings: string;
  answers: Answers;
  /** A digest of each generated file, by its name. */
  output: [name: string, digest: string][];
  listing: string;
  result: Omit<BuildResult, 'catalog'>;
}

export async function buildIncrementally(options: BuildOptions): Promise<BuildResult> {
  const projectRoot = resolve(options.projectRoot);
  const { check, against, advisoryGate, minLifecycle, failOn } = options;
  const settings = JSON.stringify([projectRoot, advisoryGate, minLifecycle, failOn]);
  const unchanged = !check && against === undefined && resultIfUnchanged(projectRoot, settings);
  if (unchanged) return unchanged;

  const { buildWithFiles, buildProject } =
    require('./build-project') as typeof import('./build-project');
  // A check trusts nothing on disk.
  if (check) return buildProject(options);
  const work = openSavedWork(projectRoot);
  const answers: Answers = {};
  const { result, files, isRepeatable } = await buildWithFiles(
    options,
    work.cache,
    notingTree(diskTree(projectRoot), answers),
  );
  if (!result.isBuilt || !files) return result;
  work.save();
  if (isRepeatable) {
    const { catalog: _, ...rest } = result;
    writeSaved(projectRoot, 'last', {
      settings,
      answers,
      output: Array.from(files, ([name, text]) => [name, hashText(text)]),
      listing: listingOf(join(projectRoot, result.outDir)),
      result: { ...rest, updated: [] },
    } satisfies LastBuild);
  }
  return result;
}

function resultIfUnchanged(projectRoot: string, settings: string): BuildResult | undefined {
  const last = readSaved<LastBuild>(projectRoot, 'last');
  if (last?.settings !== settings || !answersAsBefore(diskTree(projectRoot), last.answers))
    return undefined;
  const folder = join(projectRoot, last.result.outDir);
  if (listingOf(folder) !== last.listing) return undefined;
  let catalog = '';
  for (const [name, digest] of last.output) {
    const text = readText(join(folder, name))?.replaceAll('\r\n', '\n') ?? '';
    if (hashText(text) !== digest) return undefined;
    if (name === CATALOG_FILE) catalog = text;
  }
  return { ...last.result, against: undefined, catalog: JSON.parse(catalog) };
}

function listingOf(folder: string): string {
  return hashText(privateFiles(folder).join('/'));
}
