import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, resolve } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import fastGlob from 'fast-glob';
import { buildHash } from './bundle/build-hash';
import { ENTRY_POINTS, LOADERS, MAIN, planChunks } from './bundle/chunks';
import { precompiledValidators } from './bundle/file-validators';
import { eagerTableOf, linkChunks, tableOf } from './bundle/link';
import { TRIM_LIBRARIES } from './bundle/trim-libraries';
import { writeLicences } from './licences';
import { writeSchemas } from './schemas';

const root = resolve(__dirname, '..');
const dist = join(root, 'dist');
const PLUGINS = [...TRIM_LIBRARIES, precompiledValidators];
const OPTIONS = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node26',
  // Its UMD build hides its imports from a bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  // It carries a whole compiler. The other libraries are bundled, which loads far faster.
  external: ['ts-morph'],
  minify: true,
  legalComments: 'none',
  write: false,
  logLevel: 'warning',
  // start.js has both `import` and `module.exports`, which is meant.
  logOverride: { 'commonjs-variable-in-esm': 'silent' },
} satisfies BuildOptions;

/**
 * V8 keeps a string this long out of its young generation. With the text of these chunks in there, a
 * call would fill it and pay for a garbage collection, a tenth of all that axf adds to Node's start-up.
 */
const LARGE_STRING = 128 * 1024;
const CALL_CHUNKS = ['start.js', 'runtime-core.js'];

/** An old Node must get through the bin's syntax, to be told that it is too old. */
const BIN_OPTIONS = {
  target: 'node12.22',
  supported: { 'dynamic-import': true },
} satisfies BuildOptions;

/** A user's ES module bundle has no `require` for Node's own modules; this works everywhere. */
function withBuiltinLookups(code: string): string {
  return code.replace(/\brequire\("([\w:/]+)"\)/g, (call, name: string) =>
    isBuiltin(name) ? `process.getBuiltinModule("${name}")` : call,
  );
}

/** See `importModule` in runtime/loader/chunk-loader.ts. Minifying has dropped webpack's comment. */
function withImportCalls(code: string): string {
  return code
    .replace(
      /await import\(([^)]*)\)/g,
      'await(module.importModule?module.importModule($1):import($1))',
    )
    .replace(/(return |:)import\((\w+)\)/g, '$1import(/*webpackIgnore:true*/$2)');
}

/**
 * Node prints the source line of an uncaught error, as that of a wrapper may be, unless the line has
 * this mark. Without template literals, minified code is one line.
 */
const UNPRINTED_LINE = { supported: { 'template-literal': false } } satisfies BuildOptions;
const WRAPPER_CHUNKS = ['runtime-core.js', 'runtime-flows.js'];
const DO_NOT_PRINT = '//node-do-not-add-exception-line';

/** The text of each file of dist/, by its name. */
async function bundle(): Promise<Map<string, string>> {
  const { metafile } = await build({
    ...OPTIONS,
    entryPoints: [MAIN, ...Object.values(ENTRY_POINTS)],
    plugins: PLUGINS,
    metafile: true,
  });
  writeLicences(root, Object.keys(metafile.inputs));
  const plan = planChunks(metafile);
  const parts: [name: string, input: BuildOptions][] = [
    ...Object.entries(ENTRY_POINTS).map(([name, file]): [string, BuildOptions] => [
      name,
      {
        entryPoints: [file],
        ...(name === 'axf.cjs' && BIN_OPTIONS),
        ...(WRAPPER_CHUNKS.includes(name) && UNPRINTED_LINE),
      },
    ]),
    ...[...plan.offered].map(([name, modules]): [string, BuildOptions] => [
      name,
      {
        stdin: {
          contents: name === 'start.js' ? eagerTableOf(root, modules) : tableOf(modules),
          resolveDir: root,
        },
      },
    ]),
  ];
  const files = parts.map(async ([name, input]): Promise<[string, string]> => {
    const plugins = [linkChunks(root, name, plan), ...PLUGINS];
    const { outputFiles } = await build({ ...OPTIONS, ...input, plugins });
    const text = outputFiles?.[0]?.text as string;
    // The bin must load on a Node without `getBuiltinModule`, to refuse it.
    const code = name === 'axf.cjs' ? text : withBuiltinLookups(text);
    const laidOut = WRAPPER_CHUNKS.includes(name) ? code.replace(/\n$/, `${DO_NOT_PRINT}\n`) : code;
    return [name, withImportCalls(laidOut).padEnd(CALL_CHUNKS.includes(name) ? LARGE_STRING : 0)];
  });
  return new Map(await Promise.all(files));
}

async function main(): Promise<void> {
  for (const old of fastGlob.sync('*.{js,cjs}', { cwd: dist, absolute: true })) rmSync(old);
  rmSync(join(dist, 'cache'), { recursive: true, force: true });
  mkdirSync(join(dist, 'types'), { recursive: true });
  // MCP clients start the bin through this export, which has nothing to import.
  writeFileSync(join(dist, 'types/bin.d.ts'), 'export {};\n');
  await writeSchemas(root);
  const files = await bundle();
  const hash = buildHash(new Map([...files].filter(([name]) => !LOADERS.includes(name))));
  for (const [name, code] of files) {
    const text = code.replace('AXF_BUILD_HASH', hash);
    if (name !== 'axf.cjs') writeFileSync(join(dist, name), text);
    else writeFileSync(join(dist, name), `#!/usr/bin/env node\n${text}`, { mode: 0o755 });
  }
}

main();
