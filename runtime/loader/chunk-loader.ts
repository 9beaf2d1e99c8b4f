// Loads the chunks of dist/ through V8's code cache, since parsing them would cost more than all
// else that a call does.
import { compileCached } from './code-cache';
import { readBytes } from './read-bytes';

/** A hash of all chunks, from scripts/bundle.ts. V8 would take any source of the same length. */
const BUILD = 'AXF_BUILD_HASH';

/** `import()` works only in code that Node's own loader compiled, so chunks borrow this file's. */
function importModule(url: string): Promise<unknown> {
  return import(url);
}

/**
 * Returns what stands in for `require` inside a chunk. A cache holds only the functions that have
 * run, so each `use` has its own.
 */
export function chunkLoader(
  use: string,
  loadPackage?: (name: string) => unknown,
): (name: string) => unknown {
  const chunks = new Map<string, { exports?: unknown; importModule: typeof importModule }>();
  const caches = `${__dirname}/cache/${BUILD}-${process.version}-${process.arch}-${use}`;
  return function load(name) {
    if (!name.startsWith('./')) return loadPackage?.(name);
    let chunk = chunks.get(name);
    if (!chunk) {
      const filename = __dirname + name.slice(1);
      const source = readBytes(filename, '(function(module,require,__dirname){', '\n})').toString();
      chunk = { importModule };
      chunks.set(name, chunk);
      const script = compileCached(source, filename, `${caches}-${name.slice(2)}.bin`);
      script.runInThisContext()(chunk, load, __dirname);
    }
    return chunk.exports;
  };
}
