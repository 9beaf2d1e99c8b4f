// Compiling the schemas of axf's own files would take a third of a small build, so it is done here.
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone';
import type { Plugin } from 'esbuild';
import { FILE_OPTIONS } from '../../compiler/build/load/schema-errors';
import { FILE_SCHEMAS } from '../../compiler/schemas';

const validators = Object.entries(FILE_SCHEMAS).map(([kind, schema]) => {
  const ajv = new Ajv({
    ...FILE_OPTIONS,
    inlineRefs: false,
    loopRequired: 4,
    loopEnum: 4,
    code: { source: true },
  });
  return `${kind}: (module) => { ${standaloneCode(ajv, ajv.compile(schema))}; return module.exports; }`;
});

export const precompiledValidators: Plugin = {
  name: 'precompiled-validators',
  setup(bundler) {
    bundler.onLoad({ filter: /fits-schema\.ts$/ }, () => ({
      contents: `const makers = { ${validators.join()} }, made = {};
        export const fitsSchema = (kind, value) => (made[kind] ??= makers[kind]({}))(value);`,
    }));
  },
};
