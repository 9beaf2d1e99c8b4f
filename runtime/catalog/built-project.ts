// Reading one capability of a built project, at a cost that does not grow with the catalog.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../base/disk';
import { CapabilityError, refusal } from '../base/errors';
import { type Capability, type Entry, prefixesOf, SCOPES } from './capability';
import { openEntry } from './entry';
import { checkCallee, checkFresh } from './freshness';
import { entryFile, outDirOf } from './layout';
import { SourceFiles } from './sources/source-files';

/** A project's generated files, and the sources that they must still agree with. */
export class BuiltProject {
  readonly sources: SourceFiles;
  /** An entry stays the same object while its file does, so that a server need not check it all again. */
  readonly #entries = new Map<string, { text: string | undefined; entry: Entry }>();
  readonly #ownTheirPaths = new WeakSet<Capability>();

  constructor(readonly root: string) {
    this.sources = new SourceFiles(root);
  }

  get outDir(): string {
    return outDirOf(this.sources.settings());
  }

  /** An entry as it was built, fresh or not. */
  entryAsBuilt(id: string): Entry | undefined {
    const name = `${this.outDir}/${entryFile(id)}`;
    const path = join(this.root, name);
    if (!existsSync(path)) return undefined;
    const text = readText(path);
    const known = this.#entries.get(id);
    const entry =
      known && known.text === text
        ? known.entry
        : openEntry(name, () => (text === undefined ? readJson(path) : JSON.parse(text)));
    this.#entries.set(id, { text, entry });
    this.#ownTheirPaths.delete(entry.capability);
    return entry;
  }

  /**
   * Refuses with `stale_catalog` unless a build would now give this capability, under this path.
   * `longerPath` is its path with the words that were typed after it, which may name another.
   */
  checkFresh(capability: Capability, longerPath?: string): void {
    checkFresh(capability, this.sources);
    // A process that lives on keeps the paths that it first read, so each entry is checked once.
    if (!this.#ownTheirPaths.has(capability)) this.#checkPathIsItsOwn(capability, longerPath);
    this.#ownTheirPaths.add(capability);
  }

  /** The entry of a capability that a fresh flow calls. */
  freshEntry(id: string): Entry {
    const entry = this.entryAsBuilt(id);
    if (!entry) throw mixedBuilds(this.outDir);
    // It is called by its ID, so whether its path is its own does not matter.
    checkFresh(entry.capability, this.sources);
    return entry;
  }

  /** Every capability that a flow calls, at any depth, by ID. Refuses unless all are fresh. */
  calleesOf(capability: Capability): Map<string, Capability> {
    const callees = new Map<string, Capability>();
    const queue = [capability];
    for (const caller of queue) {
      for (const id of Object.keys(caller.flow?.callees ?? {})) {
        const callee = callees.get(id) ?? this.freshEntry(id).capability;
        if (!callees.has(id)) queue.push(callee);
        callees.set(id, callee);
        checkCallee(caller, callee);
      }
    }
    return callees;
  }

  isFresh(capability: Capability): boolean {
    try {
      this.checkFresh(capability);
      this.calleesOf(capability);
      return true;
    } catch (error) {
      if (error instanceof CapabilityError) return false;
      throw error;
    }
  }

  /** Two branches can each give one short path to an ID of their own, and still merge cleanly. */
  #checkPathIsItsOwn({ id, scope, path }: Capability, longerPath = path): void {
    if (path === null || this.sources.settings().prefer?.includes(id)) return;
    const folder = join(this.root, this.outDir);
    const paths = [...prefixesOf(longerPath ?? path), longerPath];
    const hasEntry = (other: string): boolean =>
      paths.some((one) => existsSync(`${folder}/${entryFile(`${other}.${one}`)}`));
    if (SCOPES.some((other) => other !== scope && hasEntry(other))) throw mixedBuilds(this.outDir);
  }
}

export function mixedBuilds(outDir: string): CapabilityError {
  return refusal('stale_catalog', `${outDir}/ mixes the files of two builds, as after a merge`, {
    kind: 'stale',
    file: outDir,
  });
}

export function readJson(path: string): unknown {
  return JSON.parse(readFileSync(path, 'utf8'));
}
