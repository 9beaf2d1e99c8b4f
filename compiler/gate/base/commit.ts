import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, parse, relative, resolve, sep } from 'node:path';
import { probe } from '../../../runtime/base/disk';
import { locate, type PathKind, packageFolderOf } from '../../../runtime/base/host';
import type { Git, GitEntry } from './git';

/** Where a path leads once every link in it is followed. */
export interface Spot {
  path: string;
  kind: 'file' | 'folder';
  /** The commit does not hold it, so today's disk stands in. */
  isOutside: boolean;
}

const MOST_LINKS = 40;

/** The files of a commit, addressed as if it were checked out in place of the work tree. */
export class Commit {
  readonly git: Git;
  readonly id: string;
  readonly projectRoot: string;
  readonly #entries = new Map<string, GitEntry>();
  readonly #folders = new Map<string, string[]>();
  readonly #blobs = new Map<string, Buffer>();
  readonly #packages = new Map<string, string>();

  constructor(git: Git, commit: string, projectRoot: string) {
    this.git = git;
    this.id = commit;
    this.projectRoot = realpathSync.native(projectRoot);
    this.#folders.set(git.top, []);
    const enter = (path: string): void => {
      const folder = dirname(path);
      if (!this.#folders.has(folder)) {
        this.#folders.set(folder, []);
        enter(folder);
      }
      this.#folders.get(folder)?.push(path.slice(path.lastIndexOf(sep) + 1));
    };
    for (const [name, entry] of git.entries(commit)) {
      const path = join(git.top, name);
      if (!this.#isInRepository(path)) continue;
      this.#entries.set(path, entry);
      enter(path);
    }
  }

  /** The path of a name that is relative to the project root. */
  pathOf(name: string): string {
    const folder = packageFolderOf(name);
    if (folder === undefined) return resolve(this.projectRoot, name);
    const path = this.#packages.getOrInsertComputed(folder, () => this.#packagePath(folder));
    return join(path, name.slice(folder.length));
  }

  follow(path: string, links = 0): Spot | undefined {
    if (this.#folders.has(path)) return { path, kind: 'folder', isOutside: false };
    if (this.#entries.get(path)?.kind === 'file') return { path, kind: 'file', isOutside: false };
    if (!this.#isInRepository(path)) return onDisk(path);
    let reached = path;
    while (!this.#entries.has(reached) && !this.#folders.has(reached)) reached = dirname(reached);
    const rest = relative(reached, path);
    const entry = this.#entries.get(reached);
    if (entry?.kind === 'submodule')
      return onDisk(path) ?? (rest ? undefined : { path, kind: 'folder', isOutside: true });
    if (!entry) return rest.split(sep).includes('node_modules') ? onDisk(path) : undefined;
    if (entry.kind === 'file' || links > MOST_LINKS) return undefined;
    if (!this.#blobs.has(entry.oid))
      this.#load([...this.#entries.values()].filter(({ kind }) => kind === 'link'));
    return this.follow(resolve(dirname(reached), `${this.#blobs.get(entry.oid)}`, rest), links + 1);
  }

  list({ path, isOutside }: Spot): string[] {
    if (!isOutside) return this.#folders.get(path) ?? [];
    return existsSync(path) ? readdirSync(path) : [];
  }

  entryAt(path: string): GitEntry | undefined {
    return this.#entries.get(path);
  }

  /** The paths of its entries of one kind. */
  pathsOf(kind: GitEntry['kind']): string[] {
    return [...this.#entries].filter(([, entry]) => entry.kind === kind).map(([path]) => path);
  }

  isOutside(name: string): boolean {
    return this.follow(this.pathOf(name))?.isOutside === true;
  }

  /** Gets many files with one process, ahead of `read`. */
  preload(names: string[]): void {
    const spots = names.flatMap((name) => this.follow(this.pathOf(name)) ?? []);
    this.#load(
      spots.flatMap(({ path, kind }) => (kind === 'file' && this.#entries.get(path)) || []),
    );
  }

  read(name: string): Buffer | undefined {
    const spot = this.follow(this.pathOf(name));
    if (spot?.kind !== 'file') return undefined;
    if (spot.isOutside) return readFileSync(spot.path);
    const entry = this.#entries.get(spot.path) as GitEntry;
    this.#load([entry]);
    return this.#blobs.get(entry.oid);
  }

  #load(entries: GitEntry[]): void {
    const wanted = new Set(entries.map(({ oid }) => oid).filter((oid) => !this.#blobs.has(oid)));
    for (const [oid, blob] of this.git.blobs([...wanted], this.id)) this.#blobs.set(oid, blob);
  }

  /** In a monorepo an installed package is often a link to a folder that the commit holds. */
  #packagePath(folder: string): string {
    const inCommit = (path: string): PathKind =>
      this.#entries.has(path) || this.#folders.has(path) ? 'directory' : probe(path);
    const path = locate(
      { platform: process.platform, projectRoot: this.projectRoot, probe: inCommit },
      folder,
    );
    const spot = this.follow(path);
    return spot?.path ?? path;
  }

  #isInRepository(path: string): boolean {
    const { top } = this.git;
    return path.startsWith(top === parse(top).root ? top : top + sep);
  }
}

function onDisk(path: string): Spot | undefined {
  if (!existsSync(path)) return undefined;
  const kind = statSync(path).isDirectory() ? 'folder' : 'file';
  return { path: realpathSync.native(path), kind, isOutside: true };
}
