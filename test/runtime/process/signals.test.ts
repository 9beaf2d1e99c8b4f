import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { assertGone, printed, printedPids, SHELL_TREE, shell } from '../../support/processes';
import {
  AXF,
  assert,
  built,
  manifests,
  once,
  posixTest,
  scratchFolder,
  start,
} from '../../support/rig';

const project = once(() => built(manifests(shell())));
const call = (code) =>
  `capabilities.sh.attempt({ code: ${JSON.stringify(code)} }, { onStdout: (text) => process.stdout.write(text) })`;
const SPIN = 'echo pids $$; while :; do sleep 0.05; done';

/** Sends the signal once the tree is up, and checks that none of it outlives the process. */
async function interrupt(running, signal, count = 2) {
  const pids = await printedPids(running, count);
  running.child.kill(signal);
  await new Promise((resolve) => running.child.once('exit', resolve));
  assertGone(pids);
  return running;
}

for (const [signal, exitCode] of [
  ['SIGTERM', 143],
  ['SIGHUP', 129],
  ['SIGINT', 130],
]) {
  posixTest(`${signal} to axf run leaves no survivors`, async () => {
    const { code } = await interrupt((await project()).axf(['run', 'sh', SHELL_TREE]), signal);
    assert.equal(code, exitCode);
  });

  posixTest(`a script that gets ${signal} leaves no children, and dies of it`, async () => {
    const script = `await Promise.all([${call(SHELL_TREE)}, ${call(SHELL_TREE)}]); console.log('went on');`;
    const result = await interrupt((await project()).script(script), signal, 4);
    assert.equal(result.signal, signal);
    assert.doesNotMatch(result.stdout, /went on/);
  });
}

posixTest('axf waits for the clean-up of its child', async () => {
  const code = `trap "sleep 0.3; echo cleaned; exit 0" TERM; ${SPIN}`;
  const result = await interrupt((await project()).axf(['run', 'sh', code]), 'SIGTERM', 1);
  assert.equal(result.code, 143);
  assert.match(result.stdout, /cleaned/);
});

posixTest('SIGINT is passed on as it is, and the child picks the exit code', async () => {
  const running = (await project()).axf(['run', 'sh', `trap "exit 7" INT; ${SPIN}`]);
  assert.equal((await interrupt(running, 'SIGINT', 1)).code, 7);
});

posixTest(
  "after SIGINT, a grandchild's clean-up is not cut short when its parent goes",
  async () => {
    const root = (await project()).write({
      'leader.cjs': `require('child_process').spawn('sh', ['-c', process.argv[2]], { stdio: 'inherit' });`,
    });
    const inner = `trap "sleep 0.3; echo cleaned; exit" INT; ${SPIN}`;
    const running = root.axf(['run', 'sh', `exec node leader.cjs '${inner}'`]);
    assert.match((await interrupt(running, 'SIGINT', 1)).stdout, /cleaned/);
  },
);

posixTest('--json still prints its one document after SIGTERM', async () => {
  const { exit, error, signal } = await (await project()).json([
    'run',
    'sh',
    'kill $PPID; exec sleep 99',
  ]);
  assert.deepEqual([exit, error.code, signal], [143, 'aborted', 'SIGTERM']);
});

posixTest('SIGTERM goes through an axf that runs axf', async () => {
  const inner = `node "${AXF}" run sh '${SHELL_TREE}'; :`;
  assert.equal((await interrupt((await project()).axf(['run', 'sh', inner]), 'SIGTERM')).code, 143);
});

posixTest('a command that removes axf itself, as `npm ci` does, can still be stopped', async () => {
  const copy = join(scratchFolder(), 'dist');
  cpSync(dirname(AXF), copy, { recursive: true });
  const words = [join(copy, 'axf.cjs'), 'run', 'sh', `sleep 1; rm -r "${copy}"; ${SHELL_TREE}`];
  const running = start(process.execPath, words, { cwd: (await project()).root });
  assert.equal((await interrupt(running, 'SIGTERM')).code, 143);
});

posixTest("a script's own listener decides what happens next", async () => {
  const script = `process.once('SIGTERM', () => {}); console.log((await ${call(SHELL_TREE)}).error.code);`;
  const { code, stdout } = await interrupt((await project()).script(script), 'SIGTERM');
  assert.equal(code, 0);
  assert.match(stdout, /aborted/);
});

posixTest(
  'with signal-exit loaded, its hooks run and the script still dies of the signal',
  async () => {
    const script = `
    const { onExit } = await import(${JSON.stringify(require.resolve('signal-exit'))});
    onExit((_, signal) => console.log('hook', signal));
    await ${call(SHELL_TREE)};`;
    const { signal, stdout } = await interrupt((await project()).script(script), 'SIGTERM');
    assert.equal(signal, 'SIGTERM');
    assert.match(stdout, /hook SIGTERM/);
  },
);

for (const [ending, exitCode] of [
  ['process.exit(3)', 3],
  ['throw new Error("crash")', 1],
]) {
  posixTest(`a script that ends by ${ending} takes its children with it`, async () => {
    const script = `process.on('SIGUSR2', () => { ${ending} }); await ${call(SHELL_TREE)};`;
    assert.equal((await interrupt((await project()).script(script), 'SIGUSR2')).code, exitCode);
  });
}

posixTest('at exit, every tree is told to stop before any is waited for', async () => {
  // Each can finish its clean-up only once the other has begun.
  const meet = (own, other) =>
    call(
      `exec 2>/dev/null; trap "touch ${own}; until [ -e ${other} ]; do sleep 0.02; done; touch ${own}.done; exit" TERM; ${SPIN}`,
    );
  const script = `process.on('SIGUSR2', () => process.exit()); await Promise.all([${meet('a', 'b')}, ${meet('b', 'a')}]);`;
  const root = await project();
  await interrupt(root.script(script), 'SIGUSR2');
  assert.deepEqual([root.has('a.done'), root.has('b.done')], [true, true]);
});

posixTest('a signal that arrives as the last call ends is not lost', async () => {
  const { signal, stdout } = await (await project()).script(`
    import { subscribe } from 'node:diagnostics_channel';
    subscribe('child_process', ({ process: child }) => child.once('close', () => process.kill(process.pid, 'SIGTERM')));
    await capabilities.sh({ code: ':' });
    console.log('went on');`);
  assert.deepEqual([signal, stdout], ['SIGTERM', '']);
});

posixTest("between calls a script has Node's own signal handling", async () => {
  const running = (await project()).script(
    `await ${call(':')}; (await import('node:fs')).writeSync(1, 'busy'); for (;;);`,
  );
  await printed(running, 'busy');
  running.child.kill('SIGTERM');
  assert.equal((await running).signal, 'SIGTERM');
});
