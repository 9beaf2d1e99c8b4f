import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FOLDER } from '../../../runtime/catalog/layout';
import type { OutputFiles } from '../emit/files';
import { removeAbandoned } from './abandoned-files';
import type { OutputChanges } from './plan-output';

const STAGED_NAME = /^\.staged-(\d+)-\d+$/;

/**
 * Writes everything aside first, so that a full disk leaves the previous build whole, and then
 * renames each file into place. A build that is killed between two renames leaves old files beside
 * new ones. That is safe, since each is checked against the sources when it is read.
 */
export function writeOutput(folder: string, files: OutputFiles, changes: OutputChanges): void {
  removeAbandoned(join(folder, PRIVATE_FOLDER), STAGED_NAME);
  const differing = new Set([...changes.missing, ...changes.changed]);
  if (differing.size + changes.obsolete.length === 0) return;
  mkdirSync(join(folder, PRIVATE_FOLDER), { recursive: true });

  const names = [...files.keys()].filter((name) => differing.has(name));
  const staged = (index: number): string =>
    join(folder, PRIVATE_FOLDER, `.staged-${process.pid}-${index}`);
  try {
    for (const [index, name] of names.entries())
      writeFileSync(staged(index), files.get(name) as string);
    for (const name of changes.obsolete) rmSync(join(folder, name), { force: true });
    for (const [index, name] of names.entries()) renameSync(staged(index), join(folder, name));
  } catch (error) {
    for (const index of names.keys()) rmSync(staged(index), { force: true });
    throw error;
  }
}
