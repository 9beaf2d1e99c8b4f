import type { Stats } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import fastGlob from 'fast-glob';
import { probe, projectFile } from '../runtime/base/disk';
import { isWithin } from '../runtime/base/host';
import {
  CATALOG_FILE,
  DEFAULT_INCLUDE,
  outDirOf,
  PRIVATE_FOLDER,
  packFolder,
  WORKSPACE_FILE,
} from '../runtime/catalog/layout';
import { SourceFiles } from '../runtime/catalog/sources/source-files';
import { CompileCache } from './build/cache';
import { type BuildOptions, type BuildResult, buildProject } from './build-project';

/** An editor's save can be several events. */
const SETTLE_MS = 10;

interface Scope {
  /** Folders whose JSON files may be sources. */
  folders: string[];
  files: string[];
  output: string;
}

/** Builds now and after each change, reusing the work for unchanged files. It never resolves. */
export function watchProject(
  options: BuildOptions,
  onBuild: (result: BuildResult) => void,
): Promise<never> {
  const cache = new CompileCache();
  let watching: { key: string; watcher: FSWatcher } | undefined;
  let handlers: string[] = [];
  let queue = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  return new Promise((_, reject) => {
    const keepWatching = async (): Promise<void> => {
      const scope = scopeOf(options.projectRoot, handlers);
      const key = JSON.stringify(scope);
      if (key === watching?.key) return;
      await watching?.watcher.close();
      const watcher = startWatcher(options.projectRoot, scope, schedule).on('error', reject);
      watching = { key, watcher };
      await new Promise<void>((ready) => watcher.once('ready', ready));
    };
    // Watching starts before the sources are read, so that no edit falls between the two.
    const rebuild = async (): Promise<void> => {
      await keepWatching();
      const result = await buildProject(options, cache);
      handlers = result.handlerModules;
      await keepWatching();
      onBuild(result);
    };
    const schedule = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        queue = queue.then(rebuild).catch(reject);
      }, SETTLE_MS);
    };
    schedule();
  });
}

function scopeOf(projectRoot: string, handlers: string[]): Scope {
  const pathOf = (name: string): string => projectFile(projectRoot, name);
  const files = [WORKSPACE_FILE, ...handlers].map(pathOf);
  try {
    const workspace = new SourceFiles(projectRoot).settings();
    const bases = fastGlob
      .generateTasks(workspace.include ?? DEFAULT_INCLUDE)
      .map(({ base }) => base);
    const packs = (workspace.packs ?? []).map((pack) => `${packFolder(pack)}/manifests`);
    return {
      folders: [...bases, ...packs].map(pathOf),
      files,
      output: pathOf(outDirOf(workspace)),
    };
  } catch {
    // The build reports what is wrong with the workspace file; wait for that to be put right.
    return { folders: [], files, output: pathOf(outDirOf({})) };
  }
}

/** Watches from the root, down only the folders that lead to a source, so new ones are seen. */
function startWatcher(
  projectRoot: string,
  { folders, files, output }: Scope,
  onChange: () => void,
): FSWatcher {
  const holdsSources = (path: string): boolean =>
    folders.some(
      (folder) =>
        isWithin(folder, path) &&
        !/[\\/](node_modules|\.[^\\/]+)([\\/]|$)/.test(path.slice(folder.length)),
    );
  const outside = [...folders, ...files].filter((path) => !isWithin(projectRoot, path));
  const ignored = (given: string, stats?: Stats): boolean => {
    const path = resolve(given);
    if ([...folders, ...files].some((wanted) => isWithin(path, wanted))) return false;
    const isOutput =
      isWithin(join(output, PRIVATE_FOLDER), path) || path === join(output, CATALOG_FILE);
    return (
      isOutput || !holdsSources(path) || (stats?.isFile() === true && !/\.jsonc?$/i.test(path))
    );
  };
  const watcher = watch([projectRoot, ...outside.map((path) => dirname(path))], {
    ignoreInitial: true,
    ignored,
  });
  // chokidar drops a change that follows another within 50 ms; its raw events have them all.
  watcher.on('raw', (_event, name, details) => {
    const { watchedPath } = details as { watchedPath: string };
    const isWatchedFile = probe(watchedPath) !== 'directory';
    if (isWatchedFile || (/\.jsonc?$/i.test(name) && !ignored(join(watchedPath, name)))) onChange();
  });
  return watcher.on('all', onChange);
}
