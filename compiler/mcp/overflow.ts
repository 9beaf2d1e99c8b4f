import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../runtime/base/errors';

/** Clients cut a longer result themselves, and lose its end, where the verdict usually is. */
export const MOST_CHARACTERS = 30_000;
const MOST_FILES = 20;

export interface Overflow {
  /** Null when it could not be saved. */
  file: string | null;
  note: string;
}

const folders: string[] = [];

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}

process.on('exit', () => folders.forEach(remove));

/** Keeps the whole of a long result where only this user can read it, while the server runs. */
export function saveOverflow(whole: string): Overflow {
  try {
    const folder = mkdtempSync(join(tmpdir(), 'axf-output-'));
    if (folders.push(folder) > MOST_FILES) remove(folders.shift() as string);
    const file = join(folder, 'output.txt');
    writeFileSync(file, whole, { mode: 0o600 });
    return { file, note: `the whole output is in ${file}` };
  } catch (error) {
    return { file: null, note: `the whole output could not be saved: ${messageOf(error)}` };
  }
}

/** The head and the tail of `text`, with a line between them that says what is missing. */
export function cutToFit(text: string, room: number, { note }: Overflow): string {
  if (text.length <= room) return text;
  const marker = (count: number): string => `\n[… ${count} characters cut; ${note} …]\n`;
  const half = Math.max(1, Math.floor((room - marker(text.length).length) / 2));
  return (text.slice(0, half) + marker(text.length - 2 * half) + text.slice(-half)).toWellFormed();
}
