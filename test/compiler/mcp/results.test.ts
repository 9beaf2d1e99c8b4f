// Results are written for a model.
import * as fc from 'fast-check';
import { readable } from '../../../compiler/mcp/results/readable';
import { Transcript } from '../../../compiler/mcp/results/transcript';
import { Mask } from '../../../runtime/call/mask';
import { withServer } from '../../support/mcp';
import { assert, once, test } from '../../support/rig';
import { builtModule, moduleOf } from '../../support/short-form';

const node = (code, fields = {}) => ({
  executionTarget: { command: 'node', args: ['-e', code, '--'] },
  ...fields,
});
const rows = (type) => ({
  type: 'object',
  required: ['rows'],
  properties: { rows: { type: 'array', items: { type, minimum: 0 } } },
});
const CAPABILITIES = {
  colours: node(
    `process.stdout.write('\\x1b]0;title\\x07\\x1b[31mred\\x1b[0m\\r\\n10%\\r50%\\r100%\\n-\\x1b[2K\\x1b[1Gdone\\n'); console.error('\\x1b[1mbold\\x1b[0m')`,
  ),
  turns: node(
    `(async () => { for (const n of [1, 2, 3, 4]) { console[n % 2 ? 'log' : 'error'](n); await new Promise((go) => setTimeout(go, 150)); } })()`,
  ),
  escapes: node(`process.stdout.write('\\x01"'.repeat(14000))`),
  split: node(`console.log('s3cr3t\\x1b[0m-value')`, {
    args: { token: 'secret' },
    argMap: { token: { env: 'T' } },
  }),
  typed: node(`console.log(process.env.OUT); process.exitCode = Number(process.env.CODE ?? 0)`, {
    args: { out: 'string', 'code?': 'string', 'pin?': 'secret' },
    argMap: { out: { env: 'OUT' }, code: { env: 'CODE' }, pin: { env: 'PIN' } },
    outputSchema: rows('integer'),
  }),
  nulls: {
    run: 'node say.js {count} [{note}] [{deep}]',
    args: {
      count: 'integer = 3',
      'note?': { type: ['string', 'null'], default: 'default' },
      'deep?': { type: 'object', properties: { a: { type: 'string' }, b: { type: 'null' } } },
    },
  },
  needed: { run: 'node say.js {name}', args: { name: 'string' } },
  missing: { run: 'no-such-program-anywhere' },
  asks: { run: 'node say.js', sideEffects: 'destructive' },
  one: { executionTarget: { handler: 'echo.say' }, args: { message: 'string' } },
  many: {
    steps: Array.from({ length: 1500 }, (_, at) => ({ call: 'one', args: { message: `${at}` } })),
  },
};
const project = once(() => builtModule(CAPABILITIES));

test('a result has no terminal codes, the last frame of a bar, and both streams in order', async () =>
  withServer(await project(), {}, async ({ call }) => {
    const { text, outcome } = await call('colours');
    assert.deepEqual([outcome.data, outcome.stderr], ['red\r\n100%\ndone\n', 'bold\n']);
    assert.equal(text.replace('bold\n', ''), outcome.data);
    assert.equal((await call('turns')).text, '1\n2\n3\n4\n');
    assert.doesNotMatch(JSON.stringify(await call('split', { token: 's3cr3t-value' })), /s3cr3t/);
  }));

test('however a stream is cut into reads, its transcript is the same', async () => {
  const piece = fc.constantFrom('a', 'bc', ' ', '\n', '\r\n', '\r', '\x1b[31m', '\x1b[G', '😀');
  await fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 30 }),
      fc.integer({ min: 1, max: 7 }),
      (pieces, size) => {
        const whole = `${pieces.join('')}\n`;
        let written = '';
        const transcript = new Transcript(new Mask(), (text) => (written += text));
        const characters = [...whole];
        for (let at = 0; at < characters.length; at += size)
          transcript.add('stdout', characters.slice(at, at + size).join(''));
        transcript.flush();
        assert.equal(written, readable(whole));
      },
    ),
    { seed: 20270104, numRuns: 500 },
  );
});

test('a reader who catches up gets an unfinished line once, and each later frame on a line of its own', () => {
  let written = '';
  const transcript = new Transcript(new Mask(), (text) => (written += text));
  for (const text of ['wait', 'ing\x1b[3', '2m...\n1%', '\r2%\r3%', '\r', '\nend']) {
    transcript.add('stdout', text);
    transcript.flush();
  }
  assert.equal(written, 'waiting...\n1%\n3%\r\nend');
});

test('the size limit holds for structuredContent too, and a job has the rest', async () =>
  withServer(await project(), {}, async ({ call }) => {
    for (const name of ['escapes', 'many']) {
      const { text, outcome } = await call(name);
      assert.ok(
        text.length <= 30_000 && JSON.stringify(outcome).length <= 30_000 && outcome.truncated,
        name,
      );
      let whole = '';
      for (let page = { since: 0, more: true }; page.more; whole += page.output) {
        page = (await call('job_output', { job: outcome.job, since: page.since })).outcome;
        assert.ok(JSON.stringify(page).length <= 30_000);
      }
      if (name === 'escapes') assert.equal(whole, '\x01"'.repeat(14_000));
      else assert.ok(whole.includes('[one] ok\n750\n'));
    }
  }));

test('null means absent only where a value cannot be null', async () =>
  withServer(await project(), {}, async ({ call }) => {
    assert.equal((await call('nulls', { count: null, note: null, deep: null })).text, '["3"]\n');
    assert.deepEqual(JSON.parse((await call('nulls', { deep: { a: null, b: null } })).text), [
      '3',
      'default',
      '{"b":null}',
    ]);
    assert.match((await call('needed', { name: null })).text, /`name` is required/);
  }));

for (const client of ['1.x', '2.x']) {
  test(`${client}: a client that checks the output schema accepts failures, and cut, masked or rebuilt results`, async () => {
    const here = await builtModule({ typed: CAPABILITIES.typed });
    await withServer(here, { client }, async ({ tools, call }) => {
      const [{ outputSchema }] = await tools();
      assert.deepEqual(outputSchema.properties.data.anyOf[0].properties, {
        rows: { type: 'array', items: { type: 'integer' } },
      });
      const data = async (value, more) =>
        (await call('typed', { out: JSON.stringify({ rows: value }), ...more })).outcome.data;
      assert.deepEqual(await data([1]), { rows: [1] });
      assert.equal(await data([1], { code: '3' }), undefined);
      assert.equal(await data(['text']), undefined);
      assert.equal(await data([12345678], { pin: '12345678' }), '{"rows":["***"]}');
      assert.match(await data(Array(20_000).fill(1)), /characters cut/);
      await here
        .write(moduleOf({ typed: { ...CAPABILITIES.typed, outputSchema: rows('string') } }))
        .build();
      assert.equal(await data(['text']), '{"rows":["text"]}');
    });
  });
}

test('a hint says when it is for a person, and never has --yes', async () =>
  withServer(await project(), {}, async ({ call }) => {
    assert.match((await call('missing')).outcome.error.hint, /^for a person to do: install/);
    const { hint } = (await call('asks')).outcome.error;
    assert.ok(/a person can/.test(hint) && !/--yes|-y /.test(hint), hint);
  }));
