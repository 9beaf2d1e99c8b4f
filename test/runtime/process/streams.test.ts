import { assertGone, isAlive, javascript, pidsIn, shell } from '../../support/processes';
import {
  AXF,
  assert,
  built,
  manifests,
  once,
  posixTest,
  start,
  succeeded,
  test,
} from '../../support/rig';

const project = once(() => built(manifests(shell(), javascript())));
const script = async (code, options) => succeeded((await project()).script(code, options));
const CAT = 'process.stdin.pipe(process.stdout)';

posixTest('a grandchild that holds the pipes does not hold up the result', async () => {
  const { data } = await (await project()).json(['run', 'sh', 'sleep 99 & echo pids $!']);
  const [sleeper] = pidsIn(data);
  // A command may start a daemon on purpose.
  assert.ok(isAlive(sleeper));
  process.kill(sleeper);
});

posixTest('a grandchild that never stops writing does not either', async () => {
  const code = '(while echo tick; do sleep 0.02; done) & echo ok';
  assert.match((await (await project()).json(['run', 'sh', code])).data, /ok/);
});

posixTest('no output is lost when the caller is busy as the child exits', async () => {
  await script(`
    const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
    const data = await capabilities.sh({ code: 'sleep 5 & head -c 300000 /dev/zero' }, { onStdout: block });
    assert.equal(data.length, 300000);`);
});

test("a captured child gets an empty stdin, not the caller's", async () => {
  await script(`assert.equal(await capabilities.js({ code: '${CAT}' }), '');`, { input: null });
  const result = await (await project()).json(['run', 'js', CAT], { input: 'not for the child' });
  assert.equal(result.data, '');
});

test('without --json the child owns all three streams', async () => {
  const result = await (await project()).axf(['run', 'js', `${CAT}; console.error("e")`], {
    input: 'piped',
  });
  assert.deepEqual(result, { code: 0, signal: null, stdout: 'piped', stderr: 'e\n' });
});

test('a large input arrives whole, and a child is free to ignore it', async () => {
  await script(`
    const input = 'é€😀\\0\\r\\n'.repeat(200000);
    assert.ok((await capabilities.js({ code: '${CAT}', input })) === input);
    assert.equal(await capabilities.js({ code: '0', input }), '');`);
});

test('25 MB of output all arrive', async () => {
  const code = 'process.stdout.write("x".repeat(25e6))';
  assert.equal((await (await project()).json(['run', 'js', code])).data.length, 25e6);
  assert.equal((await (await project()).axf(['run', 'js', code])).stdout.length, 25e6);
});

test('callbacks get the output while the child runs', async () => {
  // The child goes on only after its first words have been seen.
  const code = `console.log("one"); console.error("err");
    const timer = setInterval(() => fs.existsSync("seen") && (clearInterval(timer), process.stdout.write("two")), 20)`;
  await script(`
    const { writeFileSync } = await import('node:fs');
    const seen = { out: '', err: '' };
    const onStdout = (text) => { seen.out += text; writeFileSync('seen', ''); };
    const data = await capabilities.js({ code: ${JSON.stringify(code)} }, { onStdout, onStderr: (text) => { seen.err += text; } });
    assert.equal(data, 'one\\ntwo');
    assert.deepEqual(seen, { out: data, err: 'err\\n' });`);
});

test('a character that is split between two writes stays whole', async () => {
  const code =
    'b = Buffer.from("€"); fs.writeSync(1, b, 0, 1); setTimeout(() => fs.writeSync(1, b, 1), 100)';
  assert.equal((await (await project()).json(['run', 'js', code])).data, '€');
});

test('a callback that throws stops the child and fails the call', async () => {
  const { stdout } = await script(`
    const onStdout = () => { throw new Error('full'); };
    const code = 'console.log("pids " + process.pid); setTimeout(() => {}, 99000)';
    const outcome = await capabilities.js.attempt({ code }, { onStdout });
    assert.equal(outcome.error.message, 'onStdout threw: full');
    console.log(outcome.stdout);`);
  assertGone(pidsIn(stdout));
});

test('the output limit counts both streams, to the byte', async () => {
  const run = async (limit) =>
    (await project()).json([
      'run',
      '--max-output-bytes',
      limit,
      'js',
      'fs.writeSync(1, "é"); fs.writeSync(2, "abc")',
    ]);
  assert.equal((await run('5')).data, 'é');
  const { exit, error } = await run('4');
  assert.deepEqual([exit, error.code], [125, 'output_too_large']);
});

posixTest('endless output is stopped at the default limit', async () => {
  const { stdout } = await script(`
    const { error, stdout } = await capabilities.sh.attempt({ code: 'echo pids $$; exec yes' });
    assert.equal(error.code, 'output_too_large');
    assert.ok(stdout.length <= 2 ** 26 && stdout.length > 2 ** 25);
    console.log(stdout.slice(0, 30));`);
  assertGone(pidsIn(stdout));
});

posixTest('a closed pipe ends both axf and a child quietly', async () => {
  const longList = Array.from({ length: 400 }, (_, index) => shell(`workspace.n${index}`));
  const { root } = await built(manifests(shell(), ...longList));
  for (const words of ['list', 'list --json', 'run sh "exec yes"']) {
    const { stdout, stderr } = await start('sh', ['-c', `node "$0" ${words} | head -1`, AXF], {
      cwd: root,
    });
    assert.deepEqual([stdout.split('\n').length, stderr], [2, '']);
  }
});
