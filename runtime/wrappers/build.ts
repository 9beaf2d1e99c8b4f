// What a generated index.mjs hands to the runtime. Users' type checkers read this file, so it needs
// no @types/node.
import type { CallPlan } from '../base/api';
import type { Wrapper } from '../base/wrapper-types';

/** A leaf is the ID that has the path, or the IDs that contend for it. */
export interface PathTree {
  [name: string]: PathTree | string | string[];
}

/** Where a generated index.mjs is now, and where it was built. */
export interface Placement {
  /** Its `import.meta.url`, which a CommonJS bundle leaves undefined. */
  url: string | undefined;
  outDir: string;
  /** The project had an axf.workspace.json. */
  marked: boolean;
}

/** What a generated index.mjs says about its build. */
export interface Build extends Placement {
  formatVersion: number;
  load(id: string): unknown;
  paths: PathTree;
  /** The capabilities that `paths` leaves out. */
  pathless: string[];
}

export type AnyWrapper = Wrapper<Record<string, unknown>, unknown, CallPlan | null>;
