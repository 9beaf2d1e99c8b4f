import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import fastGlob from 'fast-glob';
import picomatch from 'picomatch';
import { usageError } from '../../../runtime/base/errors';
import { kindOf } from '../../../runtime/catalog/declarations';
import { DEFAULT_INCLUDE, outDirOf, WORKSPACE_FILE } from '../../../runtime/catalog/layout';
import type { FileTree } from '../../../runtime/catalog/sources/file-tree';
import { CompileCache } from '../../build/cache';
import { loadSources, type Sources } from '../../build/load/load-sources';
import { type Resolution, resolveCatalog } from '../../build/resolve/catalog';
import type { SourceKind } from '../../schemas';
import { saveFiles } from '../edit/save-files';
import { type Snapshot, snapshotOf } from '../edit/snapshot';
import { withUnsaved } from '../edit/unsaved-tree';
import { firstFree } from './names';
import { planToolSettings, type ToolSettings } from './tool-settings';
import { newWorkspaceFile } from './workspace-file';

/** The whole new text of each file, by its name in the project. */
export type Changes = Map<string, string>;

/** A project whose changes are compiled in memory before any of them is saved. */
export class ProjectEdit {
  readonly root: string;
  /** It has no axf.workspace.json yet, so `save` writes one. */
  readonly isNew: boolean;
  readonly snapshot: Snapshot;
  readonly sources: Sources;
  readonly before: Resolution;
  readonly #setup: Changes = new Map();
  readonly #cache = new CompileCache();
  #tools: ToolSettings = { files: [], warnings: [] };

  constructor(root: string) {
    this.root = root;
    this.snapshot = snapshotOf(root);
    this.isNew = !this.#exists(WORKSPACE_FILE);
    if (this.isNew) this.#setup.set(WORKSPACE_FILE, newWorkspaceFile(root));
    this.sources = loadSources(this.#treeWith(new Map()));
    this.before = resolveCatalog(this.sources, this.#cache);
    if (this.isNew) this.setUpTools();
  }

  /** Has `save` also tell git, Prettier and Biome which files are generated. */
  setUpTools(): void {
    this.#tools = planToolSettings(this.root, outDirOf(this.sources.workspace));
  }

  /** What `save` leaves for the user to do. */
  get warnings(): string[] {
    return this.#tools.warnings;
  }

  /** An unused name that the workspace's `include` finds. */
  newFile(
    stem: string,
    kind: Exclude<SourceKind, 'workspace'>,
    changes: Changes = new Map(),
  ): string {
    const include = this.sources.workspace.include ?? DEFAULT_INCLUDE;
    const tasks = fastGlob.generateTasks(include);
    const isIncluded = (name: string): boolean =>
      tasks.some(({ positive, negative }) =>
        picomatch(positive, { nocase: true, ignore: negative })(name),
      );
    const suffix = kind === 'capability' ? '' : `.${kind}`;
    const fitting = (base: string): string | undefined =>
      tasks
        .flatMap(({ positive }) =>
          positive.filter((pattern) => posix.basename(pattern).includes('*')),
        )
        .flatMap((pattern) =>
          [base + suffix, base, `${base}${suffix}.json`].map((star) => filledIn(pattern, star)),
        )
        .find((name) => name.endsWith('.json') && kindOf(name) === kind && isIncluded(name));
    const base = firstFree([stem], (candidate) => {
      const name = fitting(candidate);
      return name === undefined || !(changes.has(name) || this.#exists(name));
    });
    const name = fitting(base);
    if (name !== undefined) return name;
    throw usageError(
      `\`include\` in ${WORKSPACE_FILE} would find no new file named like ${stem}${suffix}.json`,
      `add a glob such as "manifests/**/*${suffix}.json" to it`,
    );
  }

  /** Why the project would be worse off: it would not build, or a path would stop working. */
  objectionTo(changes: Changes): string | undefined {
    const { catalog, diagnostics } = resolveCatalog(
      loadSources(this.#treeWith(changes)),
      this.#cache,
    );
    const error = diagnostics.find(({ severity }) => severity === 'error');
    if (error) return error.message;
    const loser = Object.values(this.before.catalog.capabilities).find(
      ({ id, path }) => path !== null && catalog.capabilities[id]?.path !== path,
    );
    return loser && `\`${loser.id}\` would lose its short path \`${loser.path}\``;
  }

  /** The names of the files that `save` writes. The settings come first, so each step leaves a whole project. */
  namesOf(changes: Changes): string[] {
    return [...this.#setup.keys(), ...changes.keys(), ...this.#tools.files.map(({ name }) => name)];
  }

  save(changes: Changes): void {
    const files = [...this.#setup, ...changes].map(([name, after]) => ({
      name,
      before: this.snapshot.textOf(name),
      after,
    }));
    saveFiles(this.root, [...files, ...this.#tools.files]);
  }

  #exists(name: string): boolean {
    try {
      return Boolean(lstatSync(join(this.root, name)));
    } catch {
      return false;
    }
  }

  #treeWith(changes: Changes): FileTree {
    return withUnsaved(this.snapshot, new Map([...this.#setup, ...changes]), changes.keys());
  }
}

/** A glob as one name that it matches, with `star` for the `*` in its last part. */
function filledIn(pattern: string, star: string): string {
  const folder = posix.dirname(pattern).replaceAll('**', '.').replaceAll('*', 'project');
  return posix.join(folder, posix.basename(pattern).replace(/\*+/, star));
}
