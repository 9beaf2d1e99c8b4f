// Parts of libraries that axf never uses, and that are slow to load.
import type { Plugin } from 'esbuild';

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

export const TRIM_LIBRARIES = [withoutSdkValidator];
