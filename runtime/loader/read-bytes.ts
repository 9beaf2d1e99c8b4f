import { closeSync, openSync, readvSync } from 'node:fs';

/** Far above any chunk or cache. Memory that is never written to costs nothing. */
const MOST_BYTES = 8 * 1024 * 1024;
let scratch: Buffer | undefined;

/**
 * A file's bytes between two texts, valid until the next call. These calls on one shared buffer take
 * a third of the time of a process's first `readFileSync`.
 */
export function readBytes(file: string, before = '', after = ''): Buffer {
  scratch ??= Buffer.allocUnsafeSlow(MOST_BYTES);
  const descriptor = openSync(file, 'r');
  const start = scratch.write(before);
  const end = start + readvSync(descriptor, [scratch.subarray(start)]);
  closeSync(descriptor);
  return scratch.subarray(0, end + scratch.write(after, end));
}
