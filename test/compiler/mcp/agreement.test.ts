// Seeded properties across the three ways to call a capability.
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { APPROVE, withServer } from '../../support/mcp';
import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  succeeded,
  test,
} from '../../support/rig';

const SEED = 20270102;
const text = fc.oneof(
  { weight: 4, arbitrary: fc.string({ unit: 'grapheme', maxLength: 8 }) },
  { weight: 2, arbitrary: fc.constantFrom('', ' ', '007', '$HOME', '"a b"', 'a\\', 'a\nb', '*') },
  { weight: 1, arbitrary: fc.constantFrom('-x', '--', '--x=y', 'a\0b', '../out') },
);
const mostly = (valid) =>
  fc.oneof(
    { weight: 15, arbitrary: valid },
    { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 1 }) },
  );

test('the CLI, wrappers and MCP agree on the verdict and on argv', async () => {
  const project = await built(
    manifests(
      manifest('workspace.probe', {
        outputModes: ['json'],
        argsSchema: argsSchema({
          name: { type: 'string' },
          count: { type: 'integer', minimum: -2, default: 3 },
          color: { type: 'boolean', default: true },
          mode: { enum: ['fast', 'slow'] },
          tags: { type: 'array', items: { type: 'string' } },
          vars: { type: 'object', additionalProperties: { type: 'string' } },
          file: { type: 'string', format: 'workspace-path' },
        }),
        argMap: { count: '-n', vars: { flag: '-var', style: 'pairs' }, file: { position: 0 } },
      }),
    ),
  );
  const fields = {
    name: mostly(text),
    count: mostly(fc.integer({ min: -3, max: 20 })),
    color: mostly(fc.boolean()),
    mode: mostly(fc.constantFrom('fast', 'slow')),
    tags: mostly(fc.array(text, { maxLength: 3 })),
    vars: mostly(fc.dictionary(fc.constantFrom('a', 'b', 'c d'), text, { maxKeys: 2 })),
    file: mostly(text),
  };
  const samples = await fc.sample(fc.record(fields, { requiredKeys: [] }), {
    seed: SEED,
    numRuns: 40,
  });
  // Over MCP a null that is refused means absent, which has a test of its own.
  const withoutNulls = (_key, value) => value ?? undefined;
  const calls = JSON.parse(JSON.stringify([...samples, { stray: 1 }], withoutNulls));
  const verdict = (outcome) => (outcome.ok ? outcome.data : outcome.error.code);

  const { stdout } = await succeeded(
    project.script(`
      const outcomes = [];
      for (const args of JSON.parse(${JSON.stringify(JSON.stringify(calls))}))
        outcomes.push(await capabilities.probe.attempt(args));
      console.log(JSON.stringify(outcomes));`),
  );
  const expected = JSON.parse(stdout).map(verdict);
  assert.ok(expected.filter(Array.isArray).length >= 10);
  assert.ok(expected.includes('invalid_args') && expected.includes('unsafe_argument'));

  await withServer(project, { client: '1.x' }, (direct) =>
    withServer(project, { args: ['--tools', 'router'] }, async (router) => {
      for (const [index, args] of calls.entries()) {
        const outcomes = await Promise.all([
          project.json('run probe --args -', { input: JSON.stringify(args) }),
          direct.call('probe', args).then(({ outcome }) => outcome),
          router.call('run', { id: 'probe', args }).then(({ outcome }) => outcome),
        ]);
        for (const outcome of outcomes)
          assert.deepEqual(verdict(outcome), expected[index], JSON.stringify(args));
      }
    }),
  );
});

test('a secret is in nothing that is sent over MCP or saved for it', async () => {
  const secret = { type: 'string', writeOnly: true };
  const leaky = (name, code, fields = {}) =>
    manifest(`workspace.${name}`, {
      executionTarget: nodeScript(`const secret = process.env.TOKEN; ${code}`),
      argsSchema: argsSchema({ token: secret }),
      argMap: { token: { env: 'TOKEN' } },
      ...fields,
    });
  const tools = [
    leaky('prints', 'console.log(secret, encodeURIComponent(secret)); console.error(secret)'),
    leaky('json', 'console.log(JSON.stringify({ [secret]: [secret, JSON.stringify(secret)] }))', {
      outputModes: ['json'],
    }),
    leaky('fails', 'console.log(secret); throw new Error(secret)'),
    leaky('floods', 'console.log((secret + " ").repeat(20000))'),
    leaky('asks', 'console.log(process.argv)', { argMap: {}, sideEffects: 'destructive' }),
    leaky('refuses', '', { argsSchema: argsSchema({ token: { ...secret, enum: ['other'] } }) }),
    leaky('handles', '', {
      executionTarget: { module: 'tools.cjs', handler: 'leak' },
      argMap: undefined,
    }),
  ];
  const project = await built({
    'tools.cjs': `exports.leak = ({ token }) => {
      console.log(token);
      require('fs').writeSync(2, token);
      return { token };
    };`,
    ...manifests(
      ...tools,
      leaky('parsed', 'console.log(secret)', { outputModes: ['json'] }),
      // It prints its secret in two halves, either side of a progress report.
      leaky(
        'slow',
        'process.stdout.write(secret.slice(0, 9)); setTimeout(() => console.log(secret.slice(9)), 1300)',
      ),
    ),
  });
  await withServer(project, {}, async ({ call }) => {
    // A key file, which the capability's JSON output carries as an object.
    for (const token of ['{"key":"SECRET"}', '{\n  "key": "SECRET"\n}\n'])
      assert.doesNotMatch(JSON.stringify(await call('parsed', { token })), /SECRET/);
  });
  // However a secret is escaped or cut, one of its ends would show.
  const odd = fc.string({ unit: fc.constantFrom(...'"\'\\ \n\t/%&$é😀a-'), maxLength: 6 });
  const tokens = (await fc.sample(odd, { seed: SEED, numRuns: 6 })).map(
    (middle) => `SECRET${middle}SECRET`,
  );

  for (const [client, answer] of [['1.x', () => APPROVE], ['2026-07-28', () => APPROVE], ['2.x']]) {
    await withServer(project, { client, answer }, async (session) => {
      let progress = 0;
      const slow = session.call('slow', { token: tokens[0] }, { onprogress: () => progress++ });
      const saved = [];
      for (const token of tokens.splice(0, 2)) {
        for (const { id } of tools) {
          const { outcome, text } = await session.call(id.split('.')[1], { token });
          if (outcome.fullOutput) saved.push(readFileSync(outcome.fullOutput, 'utf8'));
          if (id !== 'workspace.refuses') assert.match(text, /\*\*\*/, id);
        }
      }
      assert.equal((await slow).text, '***\n(secrets in the output were masked as ***)');
      assert.deepEqual(
        [progress > 0, saved.length, session.questions.length],
        [true, 2, answer ? 2 : 0],
      );
      const everything = JSON.stringify([session.received, session.questions, session.log, saved]);
      assert.doesNotMatch(everything, /SECRET/);
    });
  }
});
