// Parts of libraries that axf never uses, and that are slow to load.
import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';
import { ts } from 'ts-morph';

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

/**
 * ts-morph prints code without the TypeScript compiler that it carries, which takes half a second to
 * load. So the emitter has a copy with only the compiler's enums. All else uses the installed package.
 */
const printerWithoutCompiler: Plugin = {
  name: 'printer-without-compiler',
  setup(bundler) {
    bundler.onResolve({ filter: /^ts-morph$/ }, ({ importer }) =>
      /[\\/]build[\\/]emit[\\/]/.test(importer) ? { path: require.resolve('ts-morph') } : undefined,
    );
    bundler.onLoad({ filter: /@ts-morph.common.dist.typescript\.js$/ }, () => ({
      contents: compilerStandIn(),
    }));
    bundler.onLoad({ filter: /ts-morph-common\.js$/ }, ({ path }) => ({
      // The text of TypeScript's lib.d.ts files.
      contents: readFileSync(path, 'utf8').replace(/^\s*text: .{1000,}$/gm, 'text: ""'),
    }));
  },
};

/** A scanner is made at load, and used only for code that holds a comment. Then it is the real one. */
function compilerStandIn(): string {
  const enums = Object.entries(ts).filter(([name]) =>
    /^[A-Z]\w*(Kind|Flags|Target|Emit|Variant|Hint|Category)$/.test(name),
  );
  const data = JSON.stringify({ ...Object.fromEntries(enums), version: ts.version });
  return `module.exports = JSON.parse(${JSON.stringify(data)});
    module.exports.createScanner = (...settings) => {
      let real;
      return new Proxy({}, { get: (_, key) => (real ??= require('ts-morph').ts.createScanner(...settings))[key] });
    };`;
}

export const TRIM_LIBRARIES = [withoutSdkValidator, printerWithoutCompiler];
