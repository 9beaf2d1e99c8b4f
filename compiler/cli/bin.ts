// The bin. It loads the chunks of dist/ through V8's code cache, as Python does with __pycache__:
// parsing them would cost more than all else that `axf run` does. Node 20 has no such cache itself.
import {
  accessSync,
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readFileSync,
  readvSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { Script } from 'node:vm';

/** A hash of all chunks, filled in by scripts/bundle.ts. V8 itself compares only their lengths. */
const BUILD = 'AXF_BUILD_HASH';
const folder = `${__dirname}/cache`;
// A cache holds the functions that have run, so each command has its own.
const command = /^[a-z]{1,12}$/.test(process.argv[2] ?? '') ? process.argv[2] : 'help';
const modules = new Map<string, { exports: unknown }>();

function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  const known = modules.get(name);
  if (known) return known.exports;
  const filename = __dirname + name.slice(1);
  const source = readFileSync(filename, 'utf8');
  // Only Node's own loader can serve a dynamic import.
  if (source.includes('import(')) return require(name);

  const cacheFile = `${folder}/${BUILD}-${process.version}-${process.arch}-${command}-${name.slice(2)}.bin`;
  const cachedData = attempt(() => readBytes(cacheFile, source.length * 8 + 65_536));
  const script = new Script(
    `(function(module,exports,require,__dirname,__filename){${source}\n})`,
    {
      filename,
      cachedData,
    },
  );
  if (!cachedData || script.cachedDataRejected) {
    process.on('exit', (exitCode) => exitCode === 0 && attempt(() => save(cacheFile, script)));
  }
  const module = { exports: {} };
  modules.set(name, module);
  script.runInThisContext()(module, module.exports, load, __dirname, filename);
  return module.exports;
}

/** A third of the cost of a first readFileSync of bytes. */
function readBytes(path: string, most: number): Uint8Array | undefined {
  const descriptor = openSync(path, 'r');
  const bytes = new Uint8Array(most);
  const length = readvSync(descriptor, [bytes]);
  closeSync(descriptor);
  return length < most ? bytes.subarray(0, length) : undefined;
}

/** V8 trusts the bytes, so they are whole and on the disk before they get their name. */
function save(cacheFile: string, script: Script): void {
  attempt(() => mkdirSync(folder));
  accessSync(folder, constants.W_OK);
  const staged = `${cacheFile}.${process.pid}`;
  writeFileSync(staged, script.createCachedData(), { flush: true });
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

load('./cli.main.js');
