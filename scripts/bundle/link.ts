// How chunks reach each other. Each exports a function that gives any module which others need.
import { join, relative } from 'node:path';
import { buildSync, type Plugin } from 'esbuild';
import { type ChunkPlan, FLOWS, MAIN, RUNTIME } from './chunks';

/** The source of a chunk that offers `modules`. The code of each runs when it is first asked for. */
export function tableOf(modules: Iterable<string>): string {
  const rows = [...modules].map(
    (module) => `"${module}": () => require("${module.endsWith('.ts') ? './' : ''}${module}")`,
  );
  return `const table = { ${rows.join(', ')} }; module.exports = (name) => table[name]();`;
}

/**
 * The same for a chunk whose modules are all used at once. Without a `require`, esbuild joins them
 * in one scope, with no wrapper or getter to set up, which saves a twentieth of a whole run. The
 * table is a function of its own, which V8 leaves uncompiled while only `main` is asked for.
 */
export function eagerTableOf(root: string, modules: Iterable<string>): string {
  const all = [...modules];
  const imports = all.map((module, index) => `import * as m${index} from "./${module}";`);
  const rows = all.map((module, index) => {
    const members = exportsOf(join(root, module)).map((name) => `${name}: m${index}.${name}`);
    return `case "${module}": return { ${members.join(', ')} };`;
  });
  return `${imports.join('')}
    function table(name) { switch (name) { ${rows.join(' ')} } }
    module.exports = (name) => name === "${MAIN}" ? { main: m${all.indexOf(MAIN)}.main } : table(name);`;
}

function exportsOf(file: string): string[] {
  const { metafile } = buildSync({
    entryPoints: [file],
    format: 'esm',
    logLevel: 'error',
    metafile: true,
    write: false,
  });
  return Object.values(metafile.outputs).flatMap((output) => output.exports);
}

/** While `user` is bundled, turns each import of another chunk's module into a call to its table. */
export function linkChunks(root: string, user: string, plan: ChunkPlan): Plugin {
  return {
    name: 'link-chunks',
    setup(bundler) {
      bundler.onResolve({ filter: /./, namespace: 'link' }, ({ path }) => ({
        path,
        external: true,
      }));
      bundler.onResolve(
        { filter: /./ },
        async ({ path, importer, resolveDir, kind, pluginData }) => {
          if (pluginData || !importer.endsWith('.ts')) return undefined;
          // `pluginData` keeps this callback from answering its own question.
          const file =
            path.startsWith('.') &&
            (await bundler.resolve(path, { resolveDir, kind, pluginData: true })).path;
          const module = file ? relative(root, file).replaceAll('\\', '/') : path;
          if (module === RUNTIME) return { path: './runtime-core.js', external: true };
          if (module === FLOWS && user === 'runtime-core.js')
            return { path: './runtime-flows.js', external: true };
          return plan.homeOf(module, user) ? { path: module, namespace: 'link' } : undefined;
        },
      );
      bundler.onLoad({ filter: /./, namespace: 'link' }, ({ path }) => ({
        contents: `module.exports = require("./${plan.homeOf(path, user)}")("${path}");`,
      }));
    },
  };
}
