// node:crypto is loaded on use, since a run in which nothing has changed hashes no file.
import { closeSync, openSync, readSync } from 'node:fs';

/** In base64url, which leaves 132 bits of SHA-256. */
export const HASH_LENGTH = 22;
const CHUNK_BYTES = 1024 * 1024;

let chunk: Buffer | undefined;

export function hashText(text: string | Uint8Array): string {
  return process
    .getBuiltinModule('node:crypto')
    .hash('sha256', text, 'base64url')
    .slice(0, HASH_LENGTH);
}

export function hashFile(path: string, isExecutable: boolean): string {
  const hash = process
    .getBuiltinModule('node:crypto')
    .createHash('sha256')
    .update(isExecutable ? 'x' : '-');
  chunk ??= Buffer.allocUnsafe(CHUNK_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    for (let size = readSync(descriptor, chunk); size > 0; size = readSync(descriptor, chunk))
      hash.update(chunk.subarray(0, size));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('base64url').slice(0, HASH_LENGTH);
}
