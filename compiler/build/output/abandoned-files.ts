import { type Dirent, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning } from '../../../runtime/process/is-running';

/**
 * The paths of the temporary files that a killed axf left in a folder. The first group of
 * `stagedName` is the ID of the process that wrote one, which may still be at work.
 */
export function abandonedIn(folder: string, stagedName: RegExp): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const pid = stagedName.exec(entry.name)?.[1];
    const isAbandoned =
      pid !== undefined &&
      entry.isFile() &&
      (Number(pid) === process.pid || !isRunning(Number(pid)));
    return isAbandoned ? join(folder, entry.name) : [];
  });
}

export function removeAbandoned(folder: string, stagedName: RegExp): void {
  for (const path of abandonedIn(folder, stagedName)) rmSync(path, { force: true });
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
