import * as fc from 'fast-check';
import { compile } from '../../compiler/build/compile';
import { resolveArgs } from '../../runtime/call/args';
import { POLICIES } from '../../runtime/catalog/capability';
import { memorySources } from '../support/memory-sources';
import { assert, manifest, test } from '../support/rig';

const KEYS = ['a', 'b', 'c'];
const value = fc.constantFrom(1, 7, 'x', true, ['x']);
const values = fc.dictionary(fc.constantFrom(...KEYS, 'other'), value, {
  maxKeys: 3,
  noNullPrototype: true,
});
const someKeys = fc.subarray(KEYS);
const schema = fc
  .record({
    properties: fc.tuple(
      ...KEYS.map(() =>
        fc.constantFrom({}, { type: 'integer', maximum: 5 }, { type: ['string', 'integer'] }),
      ),
    ),
    required: someKeys,
    additionalProperties: fc.boolean(),
    rule: fc.constantFrom(
      {},
      { dependentRequired: { a: ['b'] } },
      { not: { required: ['a', 'c'] } },
      { oneOf: [{ required: ['a'] }, { required: ['b'] }] },
    ),
  })
  .map(({ properties, rule, ...rest }) => ({
    properties: Object.fromEntries(KEYS.map((key, index) => [key, properties[index]])),
    ...rest,
    ...rule,
  }));
const policies = fc.subarray([...POLICIES]);

function attempt(entry, args) {
  try {
    return resolveArgs(entry, args);
  } catch (error) {
    assert.equal(error.code, 'invalid_args');
    return undefined;
  }
}

test('a mount never widens its source', async () => {
  let accepted = 0;
  const source = fc.record({
    argsSchema: schema,
    policies,
    sideEffects: fc.constantFrom('read', 'destructive'),
    lifecycleState: fc.constantFrom('draft', 'active'),
  });
  const mount = fc.record({ defaults: values, fixed: values, policies }, { requiredKeys: [] });
  await fc.assert(
    fc.property(
      source,
      mount,
      fc.array(values, { minLength: 20 }),
      async (fields, narrowing, calls) => {
        const { entries, files } = await compile(
          memorySources({
            'a.json': manifest('global.m.run', fields),
            'b.mount.json': {
              toolspace: 't',
              moduleMounts: { m: { source: 'global.m', capabilities: ['run'], ...narrowing } },
            },
          }),
        );
        fc.pre(files !== undefined);
        const [original, mounted] = [...entries.values()];
        for (const field of ['sideEffects', 'lifecycleState', 'executionTarget'])
          assert.deepEqual(mounted.capability[field], original.capability[field]);
        for (const policy of original.capability.policies)
          assert.ok(mounted.capability.policies.includes(policy));
        for (const args of calls) {
          const sent = attempt(mounted, args);
          if (!sent) continue;
          accepted++;
          assert.deepEqual(attempt(original, sent), sent);
          assert.deepEqual({ ...sent, ...narrowing.fixed }, sent);
        }
      },
    ),
    { seed: 4, numRuns: 120 },
  );
  assert.ok(accepted > 100);
});

test('the output is the same whatever the order of the files', async () => {
  const sources = memorySources({
    'a.json': manifest('workspace.repo.log', {
      argsSchema: { properties: { a: { pattern: 'a' } } },
    }),
    'b.json': manifest('global.repo.log', {
      argsSchema: { properties: { b: { format: 'date' } } },
    }),
    'c.json': manifest('toolspace.t.own'),
    'd.mount.json': {
      toolspace: 't',
      policies: ['require_read_only'],
      moduleMounts: { m: { source: 'global.repo', capabilities: ['log'] } },
    },
    'e.mount.json': { toolspace: 'empty' },
    'f.mount.json': { toolspace: 'void' },
    'g.module.json': {
      module: 'workspace.git',
      capabilities: { z: { ...manifest(''), id: undefined } },
    },
  });
  const expected = [...(await compile(sources)).files];
  await fc.assert(
    fc.property(
      fc.shuffledSubarray(sources.files, { minLength: sources.files.length }),
      async (files) => {
        assert.deepEqual([...(await compile({ ...sources, files })).files], expected);
      },
    ),
    { seed: 5, numRuns: 25 },
  );
});
