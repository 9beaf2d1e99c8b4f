// The bin. It loads the chunks of dist/ through V8's code cache, since parsing them would cost more
// than all else that `axf run` does.
import { readFileSync } from 'node:fs';
import { engines } from '../../package.json';
import { compileCached } from './code-cache';

const { node } = process.versions;
const major = Number.parseInt(node, 10);
const minor = Number.parseInt(node.slice(node.indexOf('.') + 1), 10);
// `engines.node`, spelled out: a library that reads ranges would slow every start.
const isSupported = major === 20 ? minor >= 19 : major === 22 ? minor >= 12 : major > 22;
if (!isSupported) {
  console.error(`axf needs Node ${engines.node}, and this is ${node}: upgrade Node`);
  // `axf run` leaves the lower codes to the command that it runs.
  process.exit(process.argv[2] === 'run' ? 125 : 1);
}

const chunks = new Map<string, { exports?: unknown }>();

/** Stands in for `require` inside a chunk. */
function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  let chunk = chunks.get(name);
  if (!chunk) {
    const filename = __dirname + name.slice(1);
    const source = `(function(module,require,__dirname,__filename){${readFileSync(filename, 'utf8')}\n})`;
    chunk = {};
    chunks.set(name, chunk);
    compileCached(source, filename).runInThisContext()(chunk, load, __dirname, filename);
  }
  return chunk.exports;
}
// `import()` works only in code that Node's own loader compiled, so chunks borrow this file's.
load.importModule = (url: string): Promise<unknown> => import(url);

const start = load('./start.js') as { 'compiler/cli/main.ts'(): typeof import('./main') };
start['compiler/cli/main.ts']()
  .main(process.argv.slice(2))
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
