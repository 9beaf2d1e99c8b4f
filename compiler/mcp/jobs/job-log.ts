// The output of one job: in memory while it is short, then in private files, dropping the oldest.
import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MOST_IN_MEMORY = 64 * 1024;
/** A log has two of these files at most. */
const FILE_BYTES = 8 * 1024 * 1024;

let folder: string | undefined;
let fileCount = 0;

function newFile(): string {
  if (folder === undefined) {
    const made = mkdtempSync(join(tmpdir(), 'axf-jobs-'));
    process.on('exit', () => rmSync(made, { recursive: true, force: true }));
    folder = made;
  }
  return join(folder, `${++fileCount}.txt`);
}

interface Part {
  file: string;
  start: number;
  end: number;
}

/** A place in a log is the count of the bytes before it, with those that have been dropped. */
export class JobLog {
  end = 0;
  #parts: Part[] = [];
  /** What follows the files. It stays text, since buffers pile up for long before they are collected. */
  #recent = '';
  #recentStart = 0;

  /** The first place that can still be read. */
  get start(): number {
    return this.#parts[0]?.start ?? this.#recentStart;
  }

  append(text: string): void {
    this.#recent += text.toWellFormed();
    this.end += Buffer.byteLength(text);
    if (this.end - this.#recentStart > MOST_IN_MEMORY) this.save();
  }

  /** Moves what is in memory to the disk, and returns that file; null when it cannot be written. */
  save(): string | null {
    const [start, text] = [this.#recentStart, this.#recent];
    const last = this.#parts.at(-1);
    if (last && text === '') return last.file;
    try {
      const part =
        last && last.end - last.start < FILE_BYTES ? last : { file: newFile(), start, end: start };
      if (part !== last) this.#parts.push(part);
      for (const old of this.#parts.splice(0, Math.max(0, this.#parts.length - 2))) removeFile(old);
      writeFileSync(part.file, text, { flag: 'a', mode: 0o600 });
      part.end = this.end;
      [this.#recent, this.#recentStart] = ['', this.end];
      return part.file;
    } catch {
      // A full disk must not end the job, so only the latest output is kept.
      for (const old of this.#parts.splice(0)) removeFile(old);
      const latest = text.slice(-MOST_IN_MEMORY / 4).replace(/^[\uDC00-\uDFFF]/, '');
      [this.#recent, this.#recentStart] = [latest, this.end - Buffer.byteLength(latest)];
      return null;
    }
  }

  /** `from` and `to` lie between `start` and `end`. */
  read(from: number, to: number): Buffer {
    const bytes = Buffer.alloc(to - from);
    for (const { file, start, end } of this.#parts) {
      const [first, last] = [Math.max(from, start), Math.min(to, end)];
      if (first >= last) continue;
      const descriptor = openSync(file, 'r');
      try {
        readSync(descriptor, bytes, first - from, last - first, first - start);
      } finally {
        closeSync(descriptor);
      }
    }
    const first = Math.max(from, this.#recentStart);
    if (first < to) Buffer.from(this.#recent).copy(bytes, first - from, first - this.#recentStart);
    return bytes;
  }

  remove(): void {
    for (const part of this.#parts.splice(0)) removeFile(part);
    [this.#recent, this.#recentStart] = ['', this.end];
  }
}

function removeFile({ file }: Part): void {
  try {
    rmSync(file, { force: true });
  } catch {
    // Its folder goes when the server ends.
  }
}
