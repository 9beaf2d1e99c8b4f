// TypeScript finds Object.prototype's members on every object, even on `{}`.
import { argsSchema, built, manifest, manifests, succeeded, test } from '../../support/rig';

const NAMES = Object.getOwnPropertyNames(Object.prototype).filter((name) => name !== '__proto__');
const text = { type: 'string' };
const all = Object.fromEntries(NAMES.map((name) => [name, text]));

test("an optional property named like one of Object's may be left out, at any depth", async () => {
  const schema = {
    ...argsSchema({
      ...all,
      hasOwnProperty_: { type: 'number' },
      inner: argsSchema(all),
      list: { type: 'array', items: { $ref: '#/$defs/one' } },
      either: { anyOf: [argsSchema({ valueOf: { enum: [1, 2] } }), text] },
      open: { ...argsSchema({ toString: text }), additionalProperties: { type: 'number' } },
      banned: argsSchema({ constructor: false, a: text }),
    }),
    $defs: { one: argsSchema(all) },
  };
  const executionTarget = { module: 'h.mjs', handler: 'run' };
  const project = await built({
    'h.mjs': 'export const run = () => ({})',
    ...manifests(
      manifest('workspace.a', {
        argsSchema: schema,
        outputSchema: argsSchema(all),
        executionTarget,
      }),
      manifest('workspace.b', { argsSchema: argsSchema({ toString: text }, ['toString']) }),
    ),
  });
  await succeeded(
    project.typeCheck(`import { capabilities, type Handlers } from './generated/index.mjs';
      capabilities.a();
      capabilities.a({});
      capabilities.a({ hasOwnProperty: 'x', hasOwnProperty_: 1 });
      capabilities.a({ constructor: 'x', inner: {}, list: [{}, { valueOf: 'y' }], either: {} });
      capabilities.a.plan({ open: { n: 1 }, banned: { a: 'x' } });
      capabilities.b({ toString: 'x' });
      export const run: Handlers['workspace.a'] = () => ({});
      // @ts-expect-error
      capabilities.a({ constructor: 1 });
      // @ts-expect-error
      capabilities.a({ inner: { toString: 1 } });
      // @ts-expect-error
      capabilities.a({ open: { n: true } });
      // @ts-expect-error
      capabilities.b({});`),
  );
  await succeeded(project.script('await capabilities.a({ inner: {}, list: [{}], either: {} })'));
});
