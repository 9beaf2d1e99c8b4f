// Keeps V8's compiled code for each chunk in dist/cache, as Python does in __pycache__. Node 20 has
// no such cache of its own.
import {
  accessSync,
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readvSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { Script } from 'node:vm';

/** A hash of all chunks, from scripts/bundle.ts. V8 would take any source of the same length. */
const BUILD = 'AXF_BUILD_HASH';
const folder = `${__dirname}/cache`;
// A cache holds only the functions that have run, so each command has its own.
const command = /^[a-z]{1,12}$/.test(process.argv[2] ?? '') ? process.argv[2] : 'help';

const unsaved = new Map<string, Script>();

/** Compiles `source` from its cache. Without a sound one, a run that succeeds saves a new one. */
export function compileCached(source: string, filename: string): Script {
  const cacheFile = `${folder}/${BUILD}-${process.version}-${process.arch}-${command}-${filename.slice(__dirname.length + 1)}.bin`;
  const cachedData = attempt(() => readCache(cacheFile, source.length * 16 + 65_536));
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    if (unsaved.size === 0) process.on('exit', saveCaches);
    unsaved.set(cacheFile, script);
  }
  return script;
}

/**
 * V8 does not check the bytes, and crashes on damaged ones. So the file holds them twice, and
 * counts only when its halves are equal. That takes microseconds; a checksum would need
 * node:crypto or node:zlib, which take longer to load than the cache saves.
 */
function readCache(cacheFile: string, mostBytes: number): Uint8Array | undefined {
  // The first readFileSync of bytes in a process takes three times as long as these calls.
  const descriptor = openSync(cacheFile, 'r');
  const bytes = new Uint8Array(mostBytes);
  const length = readvSync(descriptor, [bytes]);
  closeSync(descriptor);
  const first = bytes.subarray(0, length / 2);
  const isSound = length > 0 && Buffer.compare(first, bytes.subarray(length / 2, length)) === 0;
  return isSound ? first : undefined;
}

function saveCaches(exitCode: number): void {
  if (exitCode === 0)
    for (const [cacheFile, script] of unsaved) attempt(() => saveCache(cacheFile, script));
}

function saveCache(cacheFile: string, script: Script): void {
  attempt(() => mkdirSync(folder));
  accessSync(folder, constants.W_OK);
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
