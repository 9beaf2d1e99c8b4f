// The output modes `lines` and `jsonl`.
import { repository } from '../../compiler/gate/support';
import { withServer } from '../../support/mcp';
import { assert, once, Project, succeeded, test } from '../../support/rig';
import { builtModule, moduleOf } from '../../support/short-form';

const prints = (fields) => ({
  run: 'node print.js',
  args: { text: 'string' },
  env: { TEXT: '{text}' },
  ...fields,
});
const ROW = {
  $defs: { n: { type: 'integer' } },
  type: 'object',
  properties: { n: { $ref: '#/$defs/n' } },
  required: ['n'],
};
const project = once(() =>
  builtModule(
    {
      lines: prints({ outputModes: ['lines'] }),
      any: prints({ outputModes: ['jsonl'] }),
      rows: prints({ outputModes: ['jsonl'], outputSchema: ROW }),
      flow: {
        sideEffects: 'read',
        steps: [
          { call: 'lines', args: { text: 'a b\nc\n' }, as: 'files' },
          { run: 'node say.js {files}', as: 'said' },
        ],
      },
    },
    {},
    { 'print.js': 'process.stdout.write(process.env.TEXT)' },
  ),
);

/** The capability, what it prints, and its data or the message of its refusal. */
const CASES = [
  ['lines', 'a\r\n\nb\rc\nlast', ['a', '', 'b\rc', 'last']],
  ['lines', '\n', ['']],
  ['lines', '', []],
  ['any', '\uFEFF1\r\n\n"a"\n[null]', [1, 'a', [null]]],
  ['any', '', []],
  ['any', '1\n\n{\n', /line 3 .* is not JSON/],
  ['any', '1\n{"id":12345678901234567890}\n', /on line 2 .* would round/],
  ['rows', '{"n":1}\n{"n":2}\n', [{ n: 1 }, { n: 2 }]],
  ['rows', '{"n":1}\n{"n":"x"}\n', /\[1\]\.n` must be an integer/],
];

test('the CLI, wrappers and MCP give the same lines and JSON lines', async () => {
  const here = await project();
  const calls = JSON.stringify(CASES.map(([name, text]) => [name, { text }]));
  const { stdout } = await succeeded(
    here.script(
      `console.log(JSON.stringify(await Promise.all(${calls}.map(([name, args]) => capabilities[name].attempt(args)))));`,
    ),
  );
  await withServer(here, { client: '1.x' }, async ({ tools, call }) => {
    await tools();
    for (const [index, [name, text, expected]] of CASES.entries()) {
      const outcomes = [JSON.parse(stdout)[index], await here.json(['run', name, '--text', text])];
      // A lone CR is a progress bar to a model.
      if (!text.includes('b\rc')) outcomes.push((await call(name, { text })).outcome);
      for (const { data, error } of outcomes)
        if (expected instanceof RegExp)
          assert.match(
            `${error.code} ${error.message}`,
            new RegExp(`^invalid_output.*${expected.source}`),
          );
        else assert.deepEqual(data, expected, text);
    }
    assert.deepEqual((await call('lines', { text: '\x1b[31mred\x1b[0m\n' })).outcome.data, ['red']);
  });
});

test('a step’s lines are a list for the next', async () => {
  assert.equal((await (await project()).json('run flow')).data.said, '["a b","c"]');
});

test('they stand alone, and the gate knows them', async () => {
  const { diagnostics } = await new Project(
    moduleOf({
      a: prints({ outputModes: ['lines', 'text'] }),
      b: prints({ outputModes: ['lines'], outputSchema: ROW }),
      c: prints({ outputModes: ['jsonl', 'json'] }),
    }),
  ).json('build');
  assert.deepEqual(
    diagnostics.map(({ message }) => /goes with no other mode/.test(message)),
    [true, true, true],
  );

  const jsonl = (outputSchema) => prints({ outputModes: ['jsonl'], outputSchema });
  const base = await repository(
    moduleOf({ a: prints(), b: prints({ outputModes: ['lines'] }), c: jsonl(ROW) }),
  );
  const report = await base
    .write(
      moduleOf({
        a: prints({ outputModes: ['lines'] }),
        b: jsonl(),
        c: jsonl({ ...ROW, required: [] }),
      }),
    )
    .json('build --against main');
  assert.deepEqual(
    report.diagnostics.map(({ code }) => code),
    ['output-mode-lost', 'output-mode-lost', 'output-field-lost'],
  );
});
