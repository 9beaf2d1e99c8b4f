import { chmodSync, readFileSync } from 'node:fs';
import {
  assertGone,
  javascript,
  NODE_TREE,
  pidsIn,
  SHELL_TREE,
  shell,
} from '../../support/processes';
import {
  AXF,
  assert,
  built,
  IS_WINDOWS,
  manifest,
  manifests,
  once,
  posixTest,
  start,
  succeeded,
  test,
} from '../../support/rig';

const target = (id, path) => manifest(`workspace.${id}`, { executionTarget: { target: { path } } });
const project = once(() =>
  built({
    ...manifests(
      shell(),
      javascript(),
      javascript('workspace.limited', { timeoutMs: 100 }),
      ...['crlf', 'crlf-env', 'no-interpreter', 'plain', 'exits'].map((id) =>
        target(id, `bin/${id}`),
      ),
      manifest('workspace.absent', { executionTarget: { command: 'axf-no-such-program' } }),
    ),
    'bin/crlf': '#!/bin/sh\r\necho hi\r\n',
    'bin/crlf-env': '#!/usr/bin/env node\r\nconsole.log(1)\r\n',
    'bin/no-interpreter': '#!/no/such/interpreter\n',
    'bin/plain': '#!/bin/sh\n',
    'bin/exits': '#!/usr/bin/env sh\nexit 127\n',
  }),
);

/** Aborts the call once the code has printed its IDs, and returns the result. */
async function abortWhenStarted(wrapper, code) {
  const { stdout } = await succeeded(
    (await project()).script(`
      const controller = new AbortController();
      const options = { signal: controller.signal, onStdout: () => controller.abort() };
      console.log(JSON.stringify(await capabilities.${wrapper}.attempt({ code: ${JSON.stringify(code)} }, options)));`),
  );
  const outcome = JSON.parse(stdout);
  assert.equal(outcome.error.code, 'aborted');
  assertGone(pidsIn(outcome.stdout));
  return outcome;
}

test('an aborted wrapper call leaves no child and no grandchild', async () => {
  await abortWhenStarted('js', NODE_TREE);
});

posixTest('an abort reaches a grandchild that has left the process group', async () => {
  await abortWhenStarted('js', NODE_TREE.replace("process.platform === 'win32'", 'true'));
});

posixTest('an abort reaches a grandchild whose parent has already gone', async () => {
  await abortWhenStarted(
    'sh',
    'orphan=$(sleep 99 >/dev/null & echo $!); echo pids $$ $orphan; sleep 99',
  );
});

posixTest('a grandchild that ignores TERM is killed, though the leader has gone', async () => {
  await abortWhenStarted('sh', `sh -c 'trap "" TERM; echo pids $PPID $$; exec sleep 99' & wait`);
});

posixTest('an abort waits for the clean-up, and keeps what it prints', async () => {
  const code =
    'trap "sleep 0.3; echo cleaned; exit 0" TERM; echo pids $$; while :; do sleep 0.05; done';
  assert.match((await abortWhenStarted('sh', code)).stdout, /cleaned/);
});

posixTest('a time limit ends a shell and its child', async () => {
  const result = await (await project()).json([
    'run',
    '--timeout',
    '700',
    'sh',
    `${SHELL_TREE}; echo late`,
  ]);
  assert.deepEqual([result.exit, result.error.code], [124, 'timed_out']);
  assert.doesNotMatch(result.stdout, /late/);
  assertGone(pidsIn(result.stdout));
});

test("the manifest's time limit holds without --json, and a caller's replaces it", async () => {
  const { code, stderr } = await (await project()).axf([
    'run',
    'limited',
    'setTimeout(() => {}, 99000)',
  ]);
  assert.equal(code, 124);
  assert.match(stderr, /timed_out.*100 ms/);
  await succeeded(
    (await project()).axf(['run', '--timeout', '99000', 'limited', 'setTimeout(() => {}, 300)']),
  );
});

test('a signal that is already aborted starts nothing', async () => {
  await succeeded(
    (await project()).script(`
      const call = capabilities.js({ code: 'fs.writeFileSync("started", "")' }, { signal: AbortSignal.abort() });
      await assert.rejects(call, { code: 'aborted' });`),
  );
  assert.equal((await project()).has('started'), false);
});

posixTest('a child that a signal kills gives 128 + n', async () => {
  const result = await (await project()).json(['run', 'sh', 'kill -KILL $$']);
  assert.deepEqual([result.exit, result.exitCode, result.signal], [137, null, 'SIGKILL']);
});

test('a command that is not installed exits 127', async () => {
  const { exit, error } = await (await project()).json('run absent');
  assert.deepEqual([exit, error.code], [127, 'command_not_found']);
});

for (const [id, cause] of [
  ['crlf', /#! line of .*crlf ends in CRLF/],
  ['crlf-env', /#! line of .*crlf-env ends in CRLF/],
  ['no-interpreter', /interpreter \/no\/such\/interpreter/],
  ['plain', /plain is not executable/],
]) {
  posixTest(`the real cause is named when the script ${id} cannot start`, async () => {
    chmodSync((await project()).path('bin/plain'), 0o644);
    const { exit, error } = await (await project()).json(['run', id]);
    assert.deepEqual([exit, error.code], [126, 'launch_failed']);
    assert.match(error.message, cause);
  });
}

posixTest("a sound script's own 127 stays its own", async () => {
  const { exit, error } = await (await project()).json('run exits');
  assert.deepEqual([exit, error.code], [127, 'command_failed']);
});

test('NUL and lone surrogates are refused', async () => {
  await succeeded(
    (await project()).script(`
      for (const [code, message] of [['a\\0b', /NUL/], ['\\ud800', /surrogate/]])
        await assert.rejects(capabilities.js({ code }), { code: 'unsafe_argument', message });`),
  );
});

test(
  'arguments too long for the system are refused, and leave no listener',
  async () => {
    await succeeded(
      (await project()).script(`
      await assert.rejects(capabilities.js({ code: '1'.repeat(3e6) }), { code: 'unsafe_argument', message: /longer than/ });
      assert.equal(process.listenerCount('SIGTERM'), 0);`),
    );
  },
  // Wine, unlike Windows, sets no limit.
  { skip: IS_WINDOWS && 'WINEPREFIX' in process.env },
);

posixTest(
  'out of descriptors, a call fails cleanly and a running one can still be stopped',
  async () => {
    const { root } = (await project()).link().write({
      'exhaust.mjs': `
      import assert from 'node:assert/strict';
      import { closeSync, openSync } from 'node:fs';
      import { capabilities } from './generated/index.mjs';
      await capabilities.sh.attempt({ code: 'exit 127' });
      await capabilities.sh.attempt({ code: 'sleep 9' }, { timeoutMs: 1 });
      const controller = new AbortController();
      const running = capabilities.sh.attempt({ code: 'sleep 999; :' }, { signal: controller.signal });
      const held = [];
      try { for (;;) held.push(openSync('/dev/null')); } catch {}
      const { error } = await capabilities.sh.attempt({ code: ':' });
      assert.equal(error.code, 'launch_failed');
      assert.match(error.message, /EMFILE/);
      controller.abort();
      assert.equal((await running).error.code, 'aborted');
      for (const descriptor of held) closeSync(descriptor);
      assert.equal(await capabilities.sh({ code: 'echo ok' }), 'ok\\n');`,
    });
    await succeeded(start('sh', ['-c', 'ulimit -n 64; node exhaust.mjs'], { cwd: root }));
  },
);

posixTest('POSIX never loads cross-spawn', async () => {
  const windowsCode = /windowsVerbatimArguments/;
  assert.match(readFileSync(AXF.replace(/axf\.cjs$/, 'lib.cross-spawn.js'), 'utf8'), windowsCode);
  const report = `const fs = require('node:fs'), { openSync, readFileSync } = fs, read = [];
    fs.openSync = (file, ...rest) => (read.push(file), openSync(file, ...rest));
    fs.readFileSync = (file, ...rest) => (read.push(file), readFileSync(file, ...rest));
    process.on('exit', () => console.error([...read, ...Object.keys(require.cache)].join('\\n')));`;
  const root = (await project()).write({ 'report.cjs': report });
  const env = { NODE_OPTIONS: '--require ./report.cjs' };
  const runs = await Promise.all([
    root.axf(['run', '--timeout', '100', 'sh', 'sleep 99'], { env }),
    root.axf('doctor', { env }),
    root.script(`await capabilities.sh.attempt({ code: 'sleep 99' }, { timeoutMs: 100 });`, {
      env,
    }),
  ]);
  for (const { stderr } of runs) {
    const files = stderr.match(/^\/.*\.c?js$/gm).filter((file) => !file.endsWith('report.cjs'));
    assert.ok(files.length >= 2, stderr);
    // The trace must see the chunks, which Node's own loader does not load.
    assert.match(files.join('\n'), /\/(start|runtime-core)\.js$/m);
    assert.deepEqual(
      files.filter((file) => windowsCode.test(readFileSync(file, 'utf8'))),
      [],
    );
  }
});
