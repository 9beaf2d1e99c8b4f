// Builds dist/. Every `require('./file')` in the source is a split point: that file becomes a
// chunk of its own, which Node neither reads nor parses until the call is reached.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { build, type Metafile, type Plugin, transformSync } from 'esbuild';
import fastGlob from 'fast-glob';
import { writeLicences } from './licences';
import { writeSchemas } from './schemas';

const root = resolve(__dirname, '..');
const dist = join(root, 'dist');
const ENTRY_POINTS: Record<string, string> = {
  'compiler/cli/bin.ts': 'axf',
  'compiler/cli/main.ts': 'cli.main',
  'compiler/index.ts': 'compiler',
  'runtime/index.ts': 'runtime',
};
/** Dependencies that are loaded from node_modules. The rest are bundled, which loads far faster. */
const EXTERNAL = ['ts-morph'];

const sourceName = (path: string): string => relative(root, path).replaceAll('\\', '/');
const chunkName = (source: string): string =>
  ENTRY_POINTS[source] ?? source.replace(/^compiler\/|\.ts$/g, '').replaceAll('/', '.');

/** The lazily required files, and the `*.worker.ts` files that a thread starts from. */
function findChunks(): string[] {
  const sources = fastGlob.sync('{compiler,runtime}/**/*.ts', { cwd: root });
  const required = sources.flatMap((source) => {
    const calls = readFileSync(join(root, source), 'utf8').matchAll(
      /\brequire\(\s*'(\.[^']+)',?\s*\)/g,
    );
    return Array.from(calls, ([, path]) =>
      sourceName(resolve(root, dirname(source), `${path}.ts`)),
    );
  });
  return [
    ...new Set([
      ...Object.keys(ENTRY_POINTS),
      ...required,
      ...sources.filter((source) => source.endsWith('.worker.ts')),
    ]),
  ];
}

const splitAtRequire: Plugin = {
  name: 'split-at-require',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, importer, resolveDir }) => {
      if (kind !== 'require-call' || !importer.endsWith('.ts')) return undefined;
      return {
        path: `./${chunkName(sourceName(resolve(resolveDir, `${path}.ts`)))}.js`,
        external: true,
      };
    });
  },
};

/** json-schema-to-typescript imports Prettier even with `format: false`, which is all axf uses. */
const withoutPrettier: Plugin = {
  name: 'without-prettier',
  setup(bundler) {
    bundler.onResolve({ filter: /^prettier$/ }, ({ path }) => ({ path, namespace: 'unused' }));
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

/**
 * The MCP SDK loads its own copy of Ajv at start-up, a third of its size, for `elicitInput` and
 * its high-level server. axf uses neither.
 */
const withoutSdkValidator: Plugin = {
  name: 'without-sdk-validator',
  setup(bundler) {
    const filter = /^@modelcontextprotocol\/server\/_shims$/;
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'sdk-shims' }));
    bundler.onLoad({ filter, namespace: 'sdk-shims' }, () => ({
      contents: 'export const { process } = globalThis; export class DefaultJsonSchemaValidator {}',
    }));
  },
};

/** A user's ES module bundle has no `require` for Node's own modules; this works everywhere. */
function withBuiltinLookups(code: string): string {
  return code.replace(
    /\brequire\("(node:\w+|child_process|fs|path)"\)/g,
    'process.getBuiltinModule("$1")',
  );
}

/** Node prints the whole source line of an uncaught error, as a failed wrapper call may be. */
function inShortLines(code: string): string {
  // The dead code at the end tells Node the names of the exports, and would be dropped.
  const end = code.lastIndexOf('0&&(module.exports');
  return (
    transformSync(code.slice(0, end), { minifyWhitespace: true, lineLimit: 80 }).code +
    code.slice(end)
  );
}

async function bundle(): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: findChunks().map((source) => ({ in: source, out: chunkName(source) })),
    outdir: dist,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20.19',
    // Its UMD build hides its imports from a bundler.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    external: EXTERNAL,
    minify: true,
    legalComments: 'none',
    plugins: [splitAtRequire, withoutPrettier, withoutSdkValidator],
    metafile: true,
    write: false,
    logLevel: 'warning',
  });
  const hash = createHash('sha256')
    .update(outputFiles.map((file) => file.hash).join())
    .digest('hex');
  for (const { path, text } of outputFiles) {
    const code =
      path === join(dist, 'runtime.js')
        ? inShortLines(withBuiltinLookups(text))
        : withBuiltinLookups(text);
    if (path !== join(dist, 'axf.js')) writeFileSync(path, code);
    // Node reads no package.json to learn the format of a .cjs file.
    else
      writeFileSync(
        join(dist, 'axf.cjs'),
        `#!/usr/bin/env node\n${code.replace('AXF_BUILD_HASH', hash.slice(0, 12))}`,
        { mode: 0o755 },
      );
  }
  return metafile;
}

async function main(): Promise<void> {
  for (const old of fastGlob.sync('*.{js,cjs}', { cwd: dist, absolute: true })) rmSync(old);
  rmSync(join(dist, 'cache'), { recursive: true, force: true });
  mkdirSync(dist, { recursive: true });
  await writeSchemas(root);
  writeLicences(root, await bundle());
}

main();
