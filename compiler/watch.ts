import { lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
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
const JSON_NAME = /\.jsonc?$/i;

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
  let hasLostFolder = false;
  const realPaths = new Map<string, string>();
  let otherFiles: string[] = [];
  let queue = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  return new Promise((_, reject) => {
    const projectRoot = realpathSync(options.projectRoot);
    const keepWatching = async (): Promise<void> => {
      const scope = withRealPaths(scopeOf(projectRoot, otherFiles), realPaths);
      const key = JSON.stringify(scope);
      if (key === watching?.key && !hasLostFolder) return;
      hasLostFolder = false;
      await watching?.watcher.close();
      const watcher = startWatcher(projectRoot, scope, schedule, startAgain).on('error', reject);
      watching = { key, watcher };
      await new Promise<void>((ready) => watcher.once('ready', ready));
    };
    // Watching starts before the sources are read, so that no edit falls between the two.
    const rebuild = async (): Promise<void> => {
      await keepWatching();
      const result = await buildProject(options, cache);
      otherFiles = [...result.handlerModules, ...result.taskFiles];
      await keepWatching();
      onBuild(result);
    };
    const schedule = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        queue = queue.then(rebuild).catch(reject);
      }, SETTLE_MS);
    };
    const startAgain = (): void => {
      hasLostFolder = true;
      schedule();
    };
    schedule();
  });
}

function scopeOf(projectRoot: string, otherFiles: string[]): Scope {
  const pathOf = (name: string): string => projectFile(projectRoot, name);
  const files = [WORKSPACE_FILE, ...otherFiles].map(pathOf);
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

/** Adds the places that links lead to. `known` remembers them, for while a link leads nowhere. */
function withRealPaths(scope: Scope, known: Map<string, string>): Scope {
  const withReal = (paths: string[]): string[] => {
    for (const path of paths) {
      const real = unlessGone(() => realpathSync(path));
      if (real !== undefined) known.set(path, real);
    }
    return [...new Set(paths.flatMap((path) => [path, known.get(path) ?? path]))];
  };
  return { ...scope, folders: withReal(scope.folders), files: withReal(scope.files) };
}

/**
 * Watches from the root, down only the folders that lead to a source, so new ones are seen.
 * When a folder is replaced, as by a checkout, chokidar goes on watching the one that is gone. So
 * whenever one comes or goes, `onLost` asks for a new watcher.
 */
function startWatcher(
  projectRoot: string,
  { folders, files, output }: Scope,
  onChange: () => void,
  onLost: () => void,
): FSWatcher {
  const wanted = [...folders, ...files];
  const leadsToSources = (path: string): boolean => wanted.some((one) => isWithin(path, one));
  const holdsSources = (path: string): boolean =>
    folders.some(
      (folder) =>
        isWithin(folder, path) &&
        !/[\\/](node_modules|\.[^\\/]+)([\\/]|$)/.test(path.slice(folder.length)),
    );
  const ignored = (given: string, stats?: Stats): boolean => {
    const path = resolve(given);
    if (leadsToSources(path)) return false;
    const isOutput =
      isWithin(join(output, PRIVATE_FOLDER), path) || path === join(output, CATALOG_FILE);
    return isOutput || !holdsSources(path) || (stats?.isFile() === true && !JSON_NAME.test(path));
  };
  const roots = new Set(wanted.map((path) => folderAboveBoth(projectRoot, path)));
  const watcher = watch([...roots], { ignoreInitial: true, ignored });

  // chokidar drops a change that follows another within 50 ms; its raw events have them all.
  watcher.on('raw', (event, name, details) => {
    const { watchedPath } = details as { watchedPath: string };
    const isWatchedFile = probe(watchedPath) !== 'directory';
    const path = isWatchedFile ? watchedPath : join(watchedPath, name ?? '');
    if (ignored(path)) return;
    const isPlainFile = unlessGone(() => lstatSync(path).isFile());
    if (event === 'rename' && (isPlainFile === false || leadsToSources(path))) onLost();
    else if (isWatchedFile || JSON_NAME.test(path) || files.includes(path)) onChange();
  });
  // chokidar lists a folder before it watches it, and so misses a folder that is made in between.
  watcher.once('ready', () => {
    const hasMissedOne = Object.entries(watcher.getWatched()).some(([folder, seen]) =>
      unlessGone(() => readdirSync(folder, { withFileTypes: true }))?.some(
        (entry) =>
          entry.isDirectory() && !seen.includes(entry.name) && !ignored(join(folder, entry.name)),
      ),
    );
    if (hasMissedOne) onLost();
  });
  return watcher.on('all', onChange);
}

function folderAboveBoth(projectRoot: string, path: string): string {
  const parent = dirname(path);
  return isWithin(path, projectRoot) || parent === path
    ? path
    : folderAboveBoth(projectRoot, parent);
}

/** A checkout may remove a path at any moment. */
function unlessGone<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
