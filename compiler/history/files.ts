// Where a project's history is, and how several processes add to it at once.
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  writeSync,
} from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { realPath } from '../../runtime/base/disk';
import { fingerprint } from '../../runtime/base/fingerprint';

/** A file that has reached this size is followed by the next. */
const FILE_BYTES = 2 * 1024 * 1024;
const MOST_FILES = 3;
const LINE_FEED = 10;

export function historyFolder(projectRoot: string): string {
  const { XDG_STATE_HOME = '' } = process.env;
  const state = isAbsolute(XDG_STATE_HOME)
    ? join(XDG_STATE_HOME, 'axf')
    : (require('env-paths') as typeof import('env-paths')).default('axf', { suffix: '' }).log;
  if (!isAbsolute(state)) throw new Error(`${state} is not an absolute path`);
  return join(state, 'history', fingerprint(realPath(projectRoot)));
}

/** The numbers of its files, the oldest first. */
export function fileNumbers(folder: string): number[] {
  return readdirSync(folder)
    .filter((name) => name === `${Number.parseInt(name, 10)}.jsonl`)
    .map((name) => Number.parseInt(name, 10))
    .sort((a, b) => a - b);
}

export function fileOf(folder: string, number: number): string {
  return join(folder, `${number}.jsonl`);
}

/**
 * One write in append mode, which the system never mixes with another. No file is ever renamed, so
 * writers need no lock: two that find a file full both go on to the same next one.
 */
export function appendLine(folder: string, line: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const numbers = fileNumbers(folder);
  let number = numbers.at(-1) ?? 1;
  while (!appendUnlessFull(fileOf(folder, number), line)) number++;
  for (const old of numbers)
    if (old <= number - MOST_FILES) rmSync(fileOf(folder, old), { force: true });
}

function appendUnlessFull(file: string, line: string): boolean {
  const descriptor = openSync(file, 'a+', 0o600);
  try {
    const { size } = fstatSync(descriptor);
    if (size >= FILE_BYTES) return false;
    const last = Buffer.alloc(1, LINE_FEED);
    if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
    // After a crash the last line may be torn, and must not take this one with it.
    writeSync(descriptor, `${last[0] === LINE_FEED ? '' : '\n'}${line}\n`);
    return true;
  } finally {
    closeSync(descriptor);
  }
}
