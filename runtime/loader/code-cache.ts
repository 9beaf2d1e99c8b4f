// Keeps V8's compiled code for each chunk in dist/cache, as Python does in __pycache__. Node's own
// cache has one entry for a file, whatever the command, and hashes the source on every start.
import { accessSync, constants, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { readBytes } from './read-bytes';

const scripts = new Map<string, Script>();
let willSave = false;

/** Compiles `source` from its cache. Without a sound one, a run that succeeds saves a new one. */
export function compileCached(source: string, filename: string, cacheFile: string): Script {
  const cachedData = attempt(() => readCache(cacheFile));
  const script = new Script(source, { filename, cachedData });
  scripts.set(cacheFile, script);
  if ((!cachedData || script.cachedDataRejected) && !willSave) {
    process.on('exit', saveCaches);
    willSave = true;
  }
  return script;
}

/**
 * V8 does not check the bytes, and crashes on damaged ones. So the file holds them twice, and
 * counts only when its halves are equal. That takes microseconds; a checksum would need
 * node:crypto or node:zlib, which take longer to load than the cache saves.
 */
function readCache(cacheFile: string): Uint8Array | undefined {
  const bytes = readBytes(cacheFile);
  const first = bytes.subarray(0, bytes.length / 2);
  return first.length > 0 && first.equals(bytes.subarray(first.length)) ? first : undefined;
}

/** All of them, since a run that needed a new chunk has also run more of the others. */
function saveCaches(exitCode: number): void {
  if (exitCode === 0)
    for (const [cacheFile, script] of scripts) attempt(() => saveCache(cacheFile, script));
}

function saveCache(cacheFile: string, script: Script): void {
  attempt(() => mkdirSync(dirname(cacheFile)));
  accessSync(dirname(cacheFile), constants.W_OK);
  const bytes = script.createCachedData();
  const staged = `${cacheFile}.${process.pid}`;
  writeFileSync(staged, Buffer.concat([bytes, bytes]));
  renameSync(staged, cacheFile);
}

/** Without a cache, as in a read-only install, axf is only slower. */
function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
