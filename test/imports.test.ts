// Imports go one way: see docs/architecture.md.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { transformSync } from 'esbuild';
import fastGlob from 'fast-glob';
import { ts } from 'ts-morph';
import { assert, REPOSITORY, test } from './support/rig';

/** From the top. A file imports its own layer and those below it. */
const LAYERS = [
  'compiler/cli/',
  'compiler/mcp/',
  'compiler/authoring/',
  'compiler/(index|watch|build-project|build-incrementally).ts',
  'compiler/history/',
  'compiler/gate/',
  'compiler/runners/',
  'compiler/build/[^/]+(?<!cache).ts',
  'compiler/build/saved/',
  'compiler/build/output/',
  'compiler/build/emit/',
  'compiler/build/resolve/',
  'compiler/build/load/',
  'compiler/build/cache.ts',
  'compiler/catalog/',
  'compiler/json-schema/',
  'compiler/schemas/',
  'compiler/diagnostics/',
  'runtime/entry.ts',
  'runtime/index.ts',
  'runtime/wrappers/',
  'runtime/flow/',
  'runtime/call/',
  'runtime/handlers/',
  'runtime/process/',
  'runtime/plan/',
  'runtime/catalog/',
  'runtime/validation/',
  'runtime/base/',
  'runtime/loader/',
];
const RUNTIME_LIBRARIES =
  /^(node:|ajv|cross-spawn$|dotenv$|fast-glob$|strip-json-comments$|fastest-levenshtein$)/;
const IO = /^(node:(fs|child_process|net|http|worker_threads|readline)|fast-glob|chokidar)/;

const files = fastGlob.sync('{compiler,runtime}/**/*.ts', { cwd: REPOSITORY });
const read = (file) => readFileSync(join(REPOSITORY, file), 'utf8');
const layerOf = (file) => LAYERS.findIndex((layer) => new RegExp(`^${layer}`).test(file));

/** Files by their names in the repository, and packages as they were written. */
function importsIn(file, text) {
  const imported = ts.preProcessFile(text, true, true).importedFiles.map((one) => one.fileName);
  const builtIns = Array.from(text.matchAll(/getBuiltinModule\(["'](.*?)["']/g), (call) => call[1]);
  return [...imported, ...builtIns].map((name) => {
    if (!name.startsWith('.')) return name;
    const path = posix.join(posix.dirname(file), name);
    return [`${path}.ts`, `${path}/index.ts`].find((one) => files.includes(one)) ?? path;
  });
}

const withTypes = new Map(files.map((file) => [file, importsIn(file, read(file))]));
/** What is still imported when the code runs, be it at once or through a lazy `require`. */
const atRunTime = new Map(
  files.map((file) => [file, importsIn(file, transformSync(read(file), { loader: 'ts' }).code)]),
);
const edges = [...withTypes].flatMap(([from, all]) => all.map((to) => ({ from, to })));

/** The shortest chain of run-time imports from `start` to a name that `isGoal` accepts. */
function chainFrom(start, isGoal) {
  const chains = new Map([[start, start]]);
  for (const [file, chain] of chains) {
    for (const next of atRunTime.get(file) ?? []) {
      if (isGoal(next)) return `${chain} → ${next}`;
      if (!chains.has(next)) chains.set(next, `${chain} → ${next}`);
    }
  }
  return [];
}

test('every file is in a layer, and every layer has a file', () => {
  assert.deepEqual(
    files.filter((file) => layerOf(file) === -1),
    [],
  );
  assert.equal(new Set(files.map(layerOf)).size, LAYERS.length);
});

test('no file imports a layer above its own, not even for a type', () => {
  const inner = edges.filter(({ to }) => files.includes(to));
  assert.ok(inner.length > files.length);
  assert.deepEqual(
    inner.filter(({ from, to }) => layerOf(to) < layerOf(from)),
    [],
  );
});

test('no chain of imports leads back to its start', () => {
  assert.deepEqual(
    files.flatMap((file) => chainFrom(file, (next) => next === file)),
    [],
  );
});

for (const folder of [
  'compiler/build/resolve/',
  'compiler/build/emit/',
  'compiler/json-schema/',
  'compiler/runners/',
  'runtime/plan/',
]) {
  test(`${folder} reaches no I/O, through any chain of imports`, () => {
    const pure = files.filter((file) => file.startsWith(folder));
    assert.ok(pure.length > 0);
    assert.deepEqual(
      pure.flatMap((file) => chainFrom(file, (next) => IO.test(next))),
      [],
    );
  });
}

test('I/O is found where it is reached only through other files', () => {
  assert.match(
    chainFrom('compiler/index.ts', (next) => IO.test(next)),
    /^compiler\/index.ts → .* → node:/,
  );
});

test('the runtime imports few libraries, and no product code imports tests or output', () => {
  const outer = edges.filter(({ to }) => !files.includes(to));
  const isAllowed = ({ from, to }) =>
    from.startsWith('runtime/')
      ? RUNTIME_LIBRARIES.test(to)
      : !/^(generated|test|scripts)\//.test(to);
  assert.deepEqual(
    outer.filter((edge) => !isAllowed(edge)),
    [],
  );
});

test('generated code imports only the runtime', () => {
  const imported = fastGlob
    .sync('generated/**/*.{mjs,mts,cjs}', { cwd: REPOSITORY })
    .flatMap((file) => importsIn(file, read(file)));
  assert.deepEqual(
    [...new Set(imported.filter((name) => !name.startsWith('generated/')))],
    ['axf-compiler/runtime'],
  );
});
