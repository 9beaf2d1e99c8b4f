import type { SandboxPlan } from '../../base/api';

/** A sandbox that works on this host. It is a value, so any host can be planned for. */
export interface SandboxMachine {
  kind: SandboxPlan['kind'];
  /** The program that confines itself, and then becomes the command. */
  launcher: string;
  /** An old kernel holds less than the launcher knows of, which it says on stderr at each start. */
  isPartial: boolean;
  userId: number;
  home: string;
  /** Where a path leads through links. It need not exist yet. */
  destination(path: string): string;
  /** Whether this user's own rights allow a write there. */
  mayWrite(path: string): boolean;
}

/** What one confined call may write, and how it is held to that. */
export interface Confinement {
  machine: SandboxMachine;
  /** Real paths of folders, which may not exist yet. */
  writable: string[];
  /** Those of them that are granted only if they can be made, such as a cache in node_modules. */
  optional: string[];
  /** The private temporary folder. */
  temp: string | undefined;
  /** The variables that lead programs to it. */
  env: Record<string, string>;
  /** Says why a folder is never granted to this call; undefined for one that could be. */
  whyWithheld(folder: string): string | undefined;
  /** The declared folders that it does not get, each with the reason. */
  withheld: string[];
}

/** `isWithin` for real paths, which need no tidying, and of which a call compares hundreds. */
export function holds(folder: string, path: string): boolean {
  return folder === '/' || path === folder || path.startsWith(`${folder}/`);
}
