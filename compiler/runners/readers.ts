import { justfile } from './just/justfile';
import { makefile } from './make/makefile';
import { mise } from './mise/mise';
import { packageJson } from './npm/package-json';
import type { ImportedFrom, Reader } from './reader';
import { taskfile } from './task/taskfile';

export const READERS: readonly Reader[] = [packageJson, justfile, taskfile, mise, makefile];

export function readerOf(runner: string): Reader | undefined {
  return READERS.find(({ runners }) => runners.includes(runner));
}

/** The same for all tasks that belong in one module, and after a change of package manager. */
export function sourceKey({ runner, file }: ImportedFrom): string {
  const reader = readerOf(runner);
  return `${reader?.runners[0] ?? runner}\0${reader?.mergesFiles ? '' : file}`;
}

export function taskKey(origin: ImportedFrom): string {
  return `${sourceKey(origin)}\0${origin.task}`;
}
