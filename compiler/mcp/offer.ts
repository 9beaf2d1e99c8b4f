import { CapabilityError } from '../../runtime/base/errors';
import type { BuiltProject } from '../../runtime/catalog/built-project';
import {
  type Capability,
  commandPath,
  type Entry,
  restArgument,
} from '../../runtime/catalog/capability';
import { toolName } from '../build/resolve/tool-names';
import { findByPath } from '../catalog/call-syntax/find-by-path';
import { unknownCapability } from '../catalog/call-syntax/unknown-path';
import { findEntry } from '../catalog/find-entry';
import { checkAllFresh, readCatalogAsBuilt } from '../catalog/read-catalog';
import type { Search } from '../catalog/search/search';
import { catalogStamp } from './catalog-stamp';
import { agentView, type Fence, fencedStaleness, isInFence } from './fence';

/** What one build of the catalog offers inside a fence. Nothing else reaches a tool. */
export class Offer {
  readonly capabilities: Capability[];
  readonly #all: Capability[];
  readonly #byId = new Map<string, Capability>();
  #byToolName: Map<string, Capability> | undefined;
  #allById: Map<string, Capability> | undefined;
  #search: Search | undefined;

  constructor(
    readonly project: BuiltProject,
    readonly fence: Fence,
  ) {
    // As built: a stale manifest refuses its own calls, and leaves the others working.
    this.#all = readCatalogAsBuilt(project);
    const inside = this.#all.filter((one) => isInFence(one, fence));
    const ids = new Set(inside.map(({ id }) => id));
    this.capabilities = inside.map((one) => agentView(one, (id) => ids.has(id)));
    for (const one of this.capabilities) this.#byId.set(one.id, one);
  }

  /** Those of every capability, also outside the fence. */
  envFiles(): string[] {
    return [...new Set(this.#all.flatMap(({ envFiles = [] }) => envFiles))];
  }

  /** Whether its direct tool has the input `rerun`: some of its work may be skipped, and no argument can have that name. */
  takesRerun({ id, parameters, takesUndeclared }: Capability): boolean {
    this.#allById ??= new Map(this.#all.map((one) => [one.id, one]));
    if (takesUndeclared || parameters.some(({ name }) => name === 'rerun')) return false;
    const ids = new Set([id]);
    for (const one of ids) {
      const flow = this.#allById.get(one)?.flow;
      if (flow?.skipping) return true;
      for (const callee of Object.keys(flow?.callees ?? {})) ids.add(callee);
    }
    return false;
  }

  byToolName(name: string): Capability | undefined {
    this.#byToolName ??= new Map(this.capabilities.map((one) => [toolName(one), one]));
    return this.#byToolName.get(name);
  }

  /** By ID, short path or tool name. What is outside the fence is refused as if it did not exist. */
  find(name: string): Capability {
    const words = name.trim().split(/\s+/);
    const found = findByPath(words, (id) => {
      const capability = this.#byId.get(id);
      return capability && { capability };
    });
    const capability = found?.rest.length === 0 ? found.entry.capability : this.byToolName(name);
    if (capability) return capability;
    const { code, message, hint = '' } = unknownCapability(words, this.capabilities, '`search`');
    throw new CapabilityError(code, message, hint + this.staleNote());
  }

  /** Tells an agent why it cannot find what it has just declared. It names no file, which may be outside the fence. */
  staleNote(): string {
    try {
      checkAllFresh(this.project, this.#all);
      return '';
    } catch {
      return '\nThe manifests have changed since the last `axf build`.';
    }
  }

  /** Those that the sources still describe. The level or the arguments of any other may be wrong. */
  fresh(capabilities: readonly Capability[], most = capabilities.length): Capability[] {
    const found: Capability[] = [];
    for (const capability of capabilities) {
      if (found.length === most) break;
      if (this.project.isFresh(capability)) found.push(capability);
    }
    return found;
  }

  search(query: string, most: number): Capability[] {
    const { createSearch } =
      require('../catalog/search/search') as typeof import('../catalog/search/search');
    this.#search ??= createSearch(this.capabilities);
    return this.fresh(this.#search(query), most);
  }

  /** The fresh entry of a step, which may lie outside the fence. */
  openStep(id: string, flow: Capability): Entry {
    try {
      return this.project.freshEntry(id);
    } catch (error) {
      throw error instanceof CapabilityError ? fencedStaleness(error, flow, this.fence) : error;
    }
  }

  /** The fresh entry, read as `axf run` reads it, and the name of the `rest` argument it had. */
  open(listed: Capability): { entry: Entry; rest: string | undefined } {
    const gone = (): CapabilityError =>
      new CapabilityError(
        'unknown_capability',
        `there is no capability \`${commandPath(listed)}\``,
      );
    let entry: Entry;
    try {
      entry = findEntry(this.project, [listed.id]).entry;
      this.project.calleesOf(entry.capability);
    } catch (error) {
      if (!(error instanceof CapabilityError)) throw error;
      if (error.code === 'unknown_capability') throw gone();
      throw error.code === 'stale_catalog' ? fencedStaleness(error, listed, this.fence) : error;
    }
    // A build may have replaced the entry since the catalog was read.
    if (!isInFence(entry.capability, this.fence)) throw gone();
    const capability = agentView(entry.capability, (id) => this.#byId.has(id));
    return { entry: { ...entry, capability }, rest: restArgument(entry.capability) };
  }
}

/** Returns the offer of the latest build. It throws while there is no usable catalog. */
export function latestOffer(project: BuiltProject, fence: Fence): () => Offer {
  let latest: { stamp: string; offer: Offer } | undefined;
  return () => {
    const stamp = catalogStamp(project);
    if (latest?.stamp !== stamp) latest = { stamp, offer: new Offer(project, fence) };
    return latest.offer;
  };
}
