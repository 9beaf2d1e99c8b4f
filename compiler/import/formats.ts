import { justfile } from './justfile';
import { makefile } from './makefile';
import { mise } from './mise';
import { packageJson } from './package-json';
import type { Format, ImportedFrom } from './task';
import { taskfile } from './taskfile';

export const FORMATS: readonly Format[] = [packageJson, justfile, taskfile, mise, makefile];

export function formatOf(runner: string): Format | undefined {
  return FORMATS.find(({ runners }) => runners.includes(runner));
}

/** The same for all tasks that belong in one module, and after a change of package manager. */
export function sourceKey({ runner, file }: ImportedFrom): string {
  const format = formatOf(runner);
  return `${format?.runners[0] ?? runner}\0${format?.mergesFiles ? '' : file}`;
}

export function taskKey(origin: ImportedFrom): string {
  return `${sourceKey(origin)}\0${origin.task}`;
}
