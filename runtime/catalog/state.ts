// Files in a root's .axf folder. Each only saves work, so one that cannot be read or written is no error.
// None is named *.json, so that formatters pass them by.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { STATE_FOLDER } from './layout';

export function statePath(root: string, name: string): string {
  return join(root, STATE_FOLDER, name);
}

export function readState<Value>(path: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Makes a folder of the state, which tells git to ignore all of itself. */
export function makeStateFolder(root: string, folder: string): void {
  mkdirSync(folder, { recursive: true });
  const ignore = statePath(root, '.gitignore');
  if (!existsSync(ignore)) writeFileSync(ignore, '*\n');
}

/** A reader finds the old file or the new one, never a part. */
export function writeState(root: string, path: string, content: string): void {
  const staged = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    makeStateFolder(root, dirname(path));
    writeFileSync(staged, content);
    renameSync(staged, path);
  } catch {
    if (existsSync(staged)) rmSync(staged, { force: true });
  }
}
