import { withServer } from '../../support/mcp';
import { argsSchema, assert, built, manifest, manifests, once, test } from '../../support/rig';

const string = { type: 'string' };
const integer = { type: 'integer' };
const CASES = {
  nullable: [
    { type: ['string', 'null'], maxLength: 3 },
    { anyOf: [{ ...string, maxLength: 3 }, { type: 'null' }] },
  ],
  constant: [{ const: 'x' }, { ...string, enum: ['x'] }],
  mixed: [
    { enum: [1, 'a'] },
    {
      anyOf: [
        { type: 'number', enum: [1] },
        { ...string, enum: ['a'] },
      ],
    },
  ],
  either: [
    { oneOf: [string, integer], description: 'd' },
    { anyOf: [string, integer], description: 'd' },
  ],
  both: [{ allOf: [integer, { minimum: 1 }] }, { ...integer, minimum: 1 }],
  path: [
    { ...string, format: 'workspace-path' },
    { ...string, description: '(a path inside the workspace)' },
  ],
  tuple: [
    { type: 'array', prefixItems: [string, integer], items: false },
    { type: 'array', minItems: 1, items: { anyOf: [string, integer] } },
  ],
  tree: [
    { $ref: '#/$defs/node' },
    { type: 'object', properties: { kids: { type: 'array', items: { type: 'object' } } } },
  ],
};
const column = (index) =>
  Object.fromEntries(Object.entries(CASES).map(([name, pair]) => [name, pair[index]]));
const project = once(() =>
  built(
    manifests(
      manifest('workspace.shapes', {
        argsSchema: {
          $schema: 'https://json-schema.org/draft/2020-12/schema',
          ...argsSchema(column(0)),
          $defs: { node: argsSchema({ kids: { type: 'array', items: { $ref: '#/$defs/node' } } }) },
        },
      }),
      manifest('workspace.branches', {
        argsSchema: {
          oneOf: [argsSchema({ id: integer }, ['id']), argsSchema({ name: string }, ['name'])],
        },
      }),
      manifest('workspace.odd', {
        argsSchema: argsSchema({ größe: integer, plain: string }, ['größe']),
        argMap: { größe: '--size' },
      }),
      manifest(`workspace.${'long-'.repeat(15)}name`),
    ),
  ),
);

test('clients get a portable copy, and calls are checked against the original', async () =>
  withServer(await project(), { client: '1.x' }, async ({ tools, call }) => {
    const [branches, long, odd, shapes] = await tools();
    assert.deepEqual(shapes.inputSchema, { ...argsSchema(column(1)), additionalProperties: false });
    assert.equal((await call('shapes', { tuple: [1, 'a'] })).code, 'invalid_args');

    assert.deepEqual(branches.inputSchema, {
      ...argsSchema({ id: integer, name: string }),
      additionalProperties: false,
    });
    assert.equal((await call('branches', { id: 1, name: 'a' })).code, 'invalid_args');
    assert.equal((await call('branches', { id: 1 })).text, '["--id","1"]\n');

    assert.deepEqual(Object.keys(odd.inputSchema.properties), ['plain']);
    assert.match(odd.inputSchema.description, /"größe" \(required\)/);
    assert.equal((await call('odd', { größe: 2 })).text, '["--size","2"]\n');

    assert.match(long.name, /^[\w-]{54}$/);
    assert.equal((await call(long.name)).outcome.ok, true);
  }));
