import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { CLIENTS, rawServer, withServer } from '../../support/mcp';
import { cancelEndsTree, SLEEPING_TREE, treeEnds, WRITES_PIDS } from '../../support/mcp-processes';
import {
  argsSchema,
  assert,
  built,
  IS_WINDOWS,
  manifest,
  manifests,
  nodeScript,
  once,
  posixTest,
  test,
} from '../../support/rig';

const script = (name, code, fields = {}) =>
  manifest(`workspace.${name}`, { executionTarget: nodeScript(code), ...fields });
const project = once(() =>
  built(
    manifests(
      manifest('workspace.hello'),
      script('cat', 'process.stdin.pipe(process.stdout)'),
      { ...script('sleep', SLEEPING_TREE), ...WRITES_PIDS },
      script('late', 'console.log("so far"); setTimeout(() => {}, 60000)', { timeoutMs: 200 }),
      script('flood', 'process.stdout.write("HEAD" + "😀".repeat(2750000) + "TAIL")'),
      script('exact', 'process.stdout.write("x".repeat(30000))'),
      script('rows', 'console.log(JSON.stringify(Array(20000).fill("row")))', {
        outputModes: ['json'],
      }),
      script(
        'noisy',
        'console.log("x".repeat(99999)); console.error("the cause"); process.exitCode = 1',
      ),
      script(
        'steps',
        'console.log("one\\n\\x1b[32mtwo\\x1b[0m"); setInterval(() => fs.existsSync("go") && process.exit(), 20)',
      ),
      manifest('workspace.match', {
        argsSchema: argsSchema({ text: { type: 'string', pattern: '^(a+)+$' } }),
      }),
    ),
  ),
);

test('a capability that reads stdin does not take the next request', async () =>
  withServer(await project(), {}, async ({ call }) => {
    const [cat, hello] = await Promise.all([call('cat'), call('hello')]);
    assert.deepEqual([cat.text, hello.text], ['(done, with no output)', '[]\n']);
  }));

test('11 MB of output is cut to head and tail, and kept whole in a private file', async () => {
  const file = await withServer(await project(), { client: '1.x' }, async ({ call }) => {
    const { text, outcome } = await call('flood');
    assert.ok(text.length <= 30_000 && text.isWellFormed());
    assert.match(
      text,
      /^HEAD😀.*\n\[… \d+ characters cut; the whole output is in .*\]\n.*😀TAIL$/u,
    );
    assert.ok(text.includes(outcome.fullOutput));
    assert.match(outcome.data, /^HEAD😀.*\n\[… \d+ characters cut.*\n.*😀TAIL$/u);
    assert.ok(outcome.truncated && JSON.stringify(outcome).length <= 30_000);
    assert.ok(readFileSync(outcome.fullOutput, 'utf8') === `HEAD${'😀'.repeat(2_750_000)}TAIL`);
    if (!IS_WINDOWS)
      for (const path of [outcome.fullOutput, dirname(outcome.fullOutput)])
        assert.equal(statSync(path).mode & 0o077, 0);

    assert.equal((await call('exact')).text, 'x'.repeat(30_000));
    const rows = await call('rows');
    assert.equal(JSON.parse(readFileSync(rows.outcome.fullOutput, 'utf8')).length, 20_000);
    const noisy = await call('noisy');
    assert.ok(noisy.isError && noisy.text.length <= 30_000);
    assert.match(noisy.text, /^error\[command_failed\].*characters cut/s);
    assert.ok(noisy.text.includes('the cause\n'));
    assert.equal(noisy.outcome.stderr, 'the cause\n');
    return outcome.fullOutput;
  });
  assert.ok(!existsSync(dirname(file)));
});

for (const client of CLIENTS) {
  posixTest(`${client}: cancelling ends the process tree, and the server lives`, async () =>
    withServer(await project(), { client }, async ({ call }) => {
      await cancelEndsTree(await project(), call, 'sleep');
      assert.equal((await call('hello')).text, '[]\n');
    }),
  );

  test(`${client}: a long run sends progress with its latest line`, async () => {
    const made = (await project()).write({ go: null });
    await withServer(made, { client }, async ({ call }) => {
      const onprogress = ({ message, progress }) =>
        message === 'two' && progress > 0 && made.write({ go: '' });
      assert.equal((await call('steps', {}, { onprogress })).outcome.ok, true);
    });
  });
}

for (const [how, stop, code] of [
  ['a closed stdin', (child) => child.stdin.end(), 0],
  ['SIGTERM', (child) => child.kill('SIGTERM'), 143],
  ['SIGINT', (child) => child.kill('SIGINT'), 130],
]) {
  posixTest(`${how} ends the process tree and the server`, async () => {
    const { running, send } = rawServer(await project());
    await treeEnds(
      await project(),
      () => send({ name: 'sleep' }),
      () => stop(running.child),
    );
    assert.deepEqual(await running, { code, signal: null, stdout: '', stderr: '' });
  });
}

test("the manifest's timeout holds", async () =>
  withServer(await project(), {}, async ({ call }) =>
    assert.equal((await call('late')).code, 'timed_out'),
  ));

test('a pattern that backtracks without end is refused, and the server lives', async () =>
  withServer(await project(), {}, async ({ call }) => {
    const slow = await call('match', { text: `${'a'.repeat(80)}!` });
    assert.match(slow.text, /^error\[invalid_args\]: matching the arguments .* took over/);
    assert.equal((await call('match', { text: 'aaa' })).text, '["--text","aaa"]\n');
  }));

test('only the latest forty long results are kept on disk', async () =>
  withServer(await project(), {}, async ({ call }) => {
    const files = [];
    for (let count = 0; count < 42; count++) files.push((await call('rows')).outcome.fullOutput);
    assert.deepEqual(files.map(existsSync), [false, false, ...Array(40).fill(true)]);
  }));
