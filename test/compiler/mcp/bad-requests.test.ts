// What cannot be served gets an error, and the server goes on.
import { once as onceEmitted } from 'node:events';
import { CLIENTS, rawServer, withServer } from '../../support/mcp';
import { assert, built, manifest, manifests, once, test, until } from '../../support/rig';

const LIMIT = 10 * 2 ** 20;
const [PARSE_ERROR, INVALID_REQUEST] = [-32700, -32600];
const project = once(() =>
  built(
    manifests(manifest('workspace.a'), manifest('workspace.risky', { sideEffects: 'destructive' })),
  ),
);

/** Sends the pieces, then a good call. Returns the ID and error code of each reply before its own. */
async function repliesTo(pieces, env = {}) {
  const { running, call } = rawServer(await project(), [], env);
  const { stdin } = running.child;
  for (const piece of pieces) if (!stdin.write(piece)) await onceEmitted(stdin, 'drain');
  assert.equal((await call({ name: 'a' })).structuredContent.ok, true);
  stdin.end();
  const { code, stdout, stderr } = await running;
  assert.deepEqual([code, stderr], [0, '']);
  const replies = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  return replies.filter(({ id }) => id !== 1).map(({ id, error }) => [id, error?.code]);
}

test('a message of the wrong syntax or shape gets an error, unless it asks for no reply', async () => {
  const cases = [
    ['{"jsonrpc":"2.0","id":10,"method":"tools/list","params":null}', [10, INVALID_REQUEST]],
    ['{"jsonrpc":"2.0","id":"a","method":"tools/call","params":[]}', ['a', INVALID_REQUEST]],
    ['{"jsonrpc":"2.0","id":11,"method":"ping","params":{"_meta":1}}', [11, INVALID_REQUEST]],
    ['{"jsonrpc":"2.0","id":12,"method":"ping","result":{}}', [12, INVALID_REQUEST]],
    ['{"id":0,"method":"ping"}\r', [0, INVALID_REQUEST]],
    ['{"jsonrpc":"2.0","id":1.5,"method":"ping"}', [1.5, INVALID_REQUEST]],
    ['{"jsonrpc":"2.0","id":13}', [13, INVALID_REQUEST]],
    ['{"jsonrpc":"2.0","id":null,"method":"ping"}', [undefined, INVALID_REQUEST]],
    ['{"jsonrpc":"2.0","method":1}', [undefined, INVALID_REQUEST]],
    ['null', [undefined, INVALID_REQUEST]],
    ['[]', [undefined, INVALID_REQUEST]],
    [
      '[{"id":14,"method":"a"},{"method":"b"},{"id":15}]',
      [14, INVALID_REQUEST],
      [15, INVALID_REQUEST],
    ],
    ['{"jsonrpc":"2.0","id":16,"method":"ping","params":{"id":9,', [16, PARSE_ERROR]],
    ['{"params":{"a":oops,"id":9},"id":"b,}\\""}', ['b,}"', PARSE_ERROR]],
    ['{"method":"ping","params":{', [undefined, PARSE_ERROR]],
    ['hello', [undefined, PARSE_ERROR]],
    ['{"jsonrpc":"2.0","method":"notifications/initialized","params":null}'],
    ['{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"no"}}'],
    [' \r'],
  ];
  assert.deepEqual(
    await repliesTo(cases.map(([line]) => `${line}\n`)),
    cases.flatMap(([, ...replies]) => replies),
  );
});

test('the limit is 10 MiB, to the byte', async () => {
  const padded = (id, size) => `${`{"jsonrpc":"2.0","id":${id},"method":"nope"}`.padEnd(size)}\n`;
  const replies = new Map(await repliesTo([padded(7, LIMIT), padded(8, LIMIT + 1)]));
  assert.deepEqual([replies.get(7), replies.get(8)], [-32601, INVALID_REQUEST]);
});

test('a request of any size is skipped without being held, and its ID found at the end', async () => {
  const here = (await project()).write({
    'limit.cjs': `process.on('exit', () => {
      if (process.resourceUsage().maxRSS > 250_000) console.error('held in memory');
    });`,
  });
  const filler = Buffer.from('\\"id\\":9,}'.repeat(100_000));
  const pieces = [
    '{"method":"a","params":{"id":9,"b":"',
    ...Array(300).fill(filler),
    '"},"id":7}\n',
  ];
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(here.path('limit.cjs'))}` };
  assert.deepEqual(await repliesTo(pieces, env), [[7, INVALID_REQUEST]]);
});

for (const client of CLIENTS) {
  test(`the ${client} client is told the limit, and its next call works`, async () => {
    await withServer(await project(), { client }, async (session) => {
      await assert.rejects(session.call('a', { text: 'x'.repeat(11e6) }), /limit of 10 MiB/);
      assert.equal((await session.call('a')).outcome.ok, true);
    });
  });
}

test('an answer that is too large fails the call that waits for it', async () => {
  const answer = () => ({ action: 'accept', content: { confirm: true, more: 'x'.repeat(11e6) } });
  await withServer(await project(), { client: '1.x', answer }, async (session) => {
    assert.equal((await session.call('risky')).isError, true);
    assert.equal((await session.call('a')).outcome.ok, true);
  });
});

test('the server ends when its replies can no longer be read', async () => {
  const { running, send } = rawServer(await project());
  running.child.stdout.destroy();
  send({ name: 'a' });
  await until(() => running.child.exitCode !== null, 'the exit');
  assert.equal(running.output.stderr, '');
});
