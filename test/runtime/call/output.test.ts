// `ok: true` means that `data` is what the command wrote, and a stop is a stop.
import { withServer } from '../../support/mcp';
import { assertGone, isAlive, javascript, pidsIn, shell } from '../../support/processes';
import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  once,
  Project,
  posixTest,
  succeeded,
  test,
  until,
} from '../../support/rig';

const handler = (name) =>
  manifest(`workspace.${name}`, {
    executionTarget: { module: 'handlers.mjs', handler: name },
    argsSchema: argsSchema({ code: { type: 'string' } }),
  });
const project = once(async () => {
  const made = await built({
    ...manifests(
      javascript(),
      javascript('workspace.bytes', { outputModes: ['bytes'] }),
      javascript('workspace.json', { outputModes: ['json'] }),
      shell(),
      shell('workspace.bash', { executionTarget: { command: 'bash', args: ['-c'] } }),
      ...['inner', 'child', 'returns'].map(handler),
    ),
    'handlers.mjs': `
      import { execFile } from 'node:child_process';
      import { capabilities } from './generated/index.mjs';
      export const inner = ({ code }) => capabilities.js({ code });
      export const child = () => new Promise((done) => execFile('sh', ['-c', 'sleep 99 & echo pids $$ $! > pids; wait'], done));
      export const returns = ({ code }) => eval(code);`,
  });
  return made.link();
});
const WRITES_LATIN_1 = 'process.stdout.write(Buffer.from([0x63, 0xe9, 0, 0xff]))';

test('output that is not UTF-8 is refused as text, exact as bytes, and repaired for an agent', async () => {
  const made = await project();
  const { error } = await made.json(['run', 'js', WRITES_LATIN_1]);
  assert.deepEqual([error.code, error.hint.includes('["bytes"]')], ['invalid_output', true]);
  assert.equal((await made.json(['run', 'bytes', WRITES_LATIN_1])).data, 'Y+kA/w==');
  await succeeded(
    made.script(`const code = ${JSON.stringify(WRITES_LATIN_1)};
      await assert.rejects(capabilities.js({ code }), { code: 'invalid_output' });
      const bytes = await capabilities.bytes({ code });
      assert.deepEqual([bytes, bytes.buffer.byteLength], [Uint8Array.of(0x63, 0xe9, 0, 0xff), 4]);
      assert.equal(await capabilities.js({ code: 'process.stdout.write("\\\\uFEFFa\\\\uFFFD")' }), '\\uFEFFa\\uFFFD');`),
  );
  await succeeded(
    made.typeCheck(
      `import { capabilities } from './generated/index.mjs'; export const data: Uint8Array = await capabilities.bytes({ code: '' });`,
    ),
  );
  await withServer(made, {}, async ({ call }) => {
    const { outcome, text } = await call('js', { code: WRITES_LATIN_1 });
    assert.equal(outcome.data, 'c\uFFFD\0\uFFFD');
    for (const said of [outcome.warning, text]) assert.match(said, /not UTF-8.*replaced/);
    assert.equal((await call('bytes', { code: WRITES_LATIN_1 })).outcome.data, 'Y+kA/w==');
  });
});

test('`bytes` goes with no other mode, no schema and no handler', async () => {
  const { diagnostics } = await new Project(
    manifests(
      manifest('workspace.a', { outputModes: ['bytes', 'text'] }),
      manifest('workspace.b', { outputModes: ['bytes'], outputSchema: {} }),
      manifest('workspace.c', { outputModes: ['bytes'], executionTarget: { handler: 'echo.say' } }),
    ),
  ).json('build');
  assert.deepEqual(
    diagnostics.map(({ code }) => code),
    Array(3).fill('invalid-value'),
  );
});

posixTest(
  'output is read until the pipes close, and a result that was cut off says so',
  async () => {
    const made = await project();
    const slow = await made.json(['run', 'bash', 'exec > >(sleep 0.5; cat); echo RESULT']);
    assert.deepEqual([slow.data, slow.truncated], ['RESULT\n', undefined]);
    const { stdout, stderr } = await made.axf(['run', '--json', 'sh', 'sleep 99 & echo pids $!']);
    const held = JSON.parse(stdout);
    const [daemon] = pidsIn(held.data);
    assert.deepEqual([held.ok, held.truncated, isAlive(daemon)], [true, true, true]);
    assert.match(stderr, /^warning: .* was cut off/);
    process.kill(daemon);
  },
);

test('JSON that JavaScript would change is refused, and JSON that it keeps is not', async () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  const refused = [
    '12345678901234567890.0',
    '1.2345678901234567891e19',
    '9007199254740993.5',
    '[-1e999]',
    '1E-999',
    nested(1001),
    nested(9000),
  ];
  const kept = [
    '0.1234567890123456789',
    '1e21',
    '1.2345678901234567e+19',
    '6.0221407599999999e+23',
    '0e0',
    '-2.5E-3',
    '"1e999"',
    '9007199254740992.0',
    nested(1000),
  ];
  await succeeded(
    (await project()).script(`
      const call = (input) => capabilities.json({ code: 'process.stdin.pipe(process.stdout)', input });
      await Promise.all(${JSON.stringify(refused)}.map((text) => assert.rejects(call(text), { code: 'invalid_output' }, text.slice(0, 30))));
      await Promise.all(${JSON.stringify(kept)}.map(async (text) => assert.equal(JSON.stringify(await call(text)), JSON.stringify(JSON.parse(text)))));
      for (const code of ['[NaN]', '1 / 0', 'new Map([[1, 2]])', '({ a: new Set() })', '[Promise.resolve(1)]', 'JSON.parse("[".repeat(9000) + "]".repeat(9000))'])
        await assert.rejects(capabilities.returns({ code }), { code: 'invalid_output' }, code);`),
  );
});

test('a handler that fails with a wrapper’s error carries that command’s output', async () => {
  const made = await project();
  const code = 'console.log("out"); console.error("why"); process.exit(3)';
  const script = `console.log(JSON.stringify(await capabilities.inner.attempt({ code: ${JSON.stringify(code)} })))`;
  for (const { error, stdout, stderr } of [
    await made.json(['run', 'inner', '--code', code]),
    JSON.parse((await made.script(script)).stdout),
    await withServer(made, {}, async ({ call }) => (await call('inner', { code })).outcome),
  ])
    assert.deepEqual([error.code, stdout, stderr], ['handler_failed', 'out\n', 'why\n']);
  const plain = await made.axf(['run', 'inner', '--code', code]);
  assert.match(plain.stdout + plain.stderr, /^out\nwhy\nerror\[handler_failed]/);
});

const pidsOf = async (made) => {
  await until(() => made.read('pids').endsWith('\n'), 'the process IDs');
  return pidsIn(made.read('pids'));
};

posixTest('stopping a handler ends the processes and the calls that it started', async () => {
  const made = await project();
  const waits =
    'fs.writeFileSync("pids", "pids " + process.pid + "\\n"); setTimeout(() => {}, 99000)';
  for (const words of [['child'], ['inner', '--code', waits]]) {
    const timed = await made.write({ pids: '' }).axf(['run', '--timeout', '1500', ...words]);
    assert.equal(timed.code, 124);
    assertGone(await pidsOf(made));

    const running = made.write({ pids: '' }).axf(['run', ...words]);
    const pids = await pidsOf(made);
    running.child.kill('SIGTERM');
    assert.equal((await running).code, 143);
    assertGone(pids);

    // The script lives on, so it is the abort that ends them and not its exit.
    const script = made.write({ pids: '' }).script(`
      const controller = new AbortController();
      process.on('SIGUSR2', () => controller.abort());
      console.log((await capabilities.${words[0]}.attempt({ code: ${JSON.stringify(waits)} }, { signal: controller.signal })).error.code);
      setInterval(() => {}, 1000);`);
    const inScript = await pidsOf(made);
    script.child.kill('SIGUSR2');
    await until(() => script.output.stdout === 'aborted\n', 'the abort');
    assertGone(inScript);
    script.child.kill();
  }
});
