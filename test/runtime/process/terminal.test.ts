import { testWith } from '../../support/needs-program';
import {
  assertGone,
  isAlive,
  javascript,
  pidsIn,
  printed,
  printedPids,
  SHELL_TREE,
  shell,
} from '../../support/processes';
import { inTerminal } from '../../support/pseudo-terminal';
import { AXF, assert, built, IS_WINDOWS, manifests, once, until } from '../../support/rig';

const project = once(() =>
  built(manifests(shell(), javascript(), shell('workspace.wipe', { sideEffects: 'destructive' }))),
);
const terminalTest = (name, body) =>
  testWith('python3', name, async () => body(await project()), { skip: IS_WINDOWS });
const axf = ({ root }, ...words) =>
  inTerminal([process.execPath, AXF, 'run', ...words], { cwd: root, env: { NO_COLOR: '1' } });
const CTRL_C = '\x03';
const COUNTS_SIGINTS = `
  let count = 0;
  process.on('SIGINT', () => count++ || setTimeout(() => {
    fs.writeFileSync('count', String(count));
    process.exit(5);
  }, 400));
  setTimeout(() => {}, 99000);
  console.log('pids ' + process.pid);`;

terminalTest('the child has the terminal when axf has one', async (project) => {
  const { stdout, stderr } = await axf(
    project,
    'sh',
    'test -t 0 -a -t 1 -a -t 2 && echo yes >/dev/tty',
  );
  assert.deepEqual([stdout, stderr], ['yes\r\n', 'exit 0']);
});

terminalTest('a captured child can still prompt on /dev/tty, as sudo does', async (project) => {
  const running = axf(
    project,
    '--json',
    'sh',
    'echo Password: >/dev/tty; read x </dev/tty; echo "got $x"',
  );
  await printed(running, 'Password:');
  running.type('word\n');
  assert.match((await running).stdout, /"data": "got word\\n"/);
});

terminalTest('one Ctrl-C is one SIGINT, and axf waits for the child', async (project) => {
  const running = axf(project.write({ count: null }), 'js', COUNTS_SIGINTS);
  await printedPids(running, 1);
  running.type(CTRL_C);
  assert.deepEqual([(await running).stderr, project.read('count')], ['exit 5', '1']);
});

terminalTest('under a script too, which then dies of it', async (project) => {
  project.link().write({
    count: null,
    'attached.mjs': `import { capabilities } from './generated/index.mjs';
      await capabilities.js.attempt({ code: process.argv[2] }, { onStdout: console.log });
      console.log('went on');`,
  });
  const running = inTerminal([process.execPath, 'attached.mjs', COUNTS_SIGINTS], {
    cwd: project.root,
  });
  await printedPids(running, 1);
  running.type(CTRL_C);
  const { stdout, stderr } = await running;
  assert.deepEqual([stderr, project.read('count')], ['signal 2', '1']);
  assert.doesNotMatch(stdout, /went on/);
});

terminalTest('a child that dies of Ctrl-C gives 130, and axf adds no noise', async (project) => {
  const running = axf(project, 'sh', 'echo pids $$; exec sleep 99');
  const [pid] = await printedPids(running, 1);
  running.type(CTRL_C);
  const { stdout, stderr } = await running;
  assert.deepEqual([stdout.replace('^C', ''), stderr], [`pids ${pid}\r\n`, 'exit 130']);
});

terminalTest('a child that takes Ctrl-C as input, like a REPL, goes on', async (project) => {
  const code = `process.on('SIGINT', () => setTimeout(() => console.log('still here'), 2500));
    process.stdin.once('data', () => process.exit()); console.log('ready')`;
  const running = axf(project, 'js', code);
  await printed(running, 'ready');
  running.type(CTRL_C);
  await printed(running, 'still here');
  running.type('\n');
  assert.equal((await running).stderr, 'exit 0');
});

// The tree ignores HUP, or the terminal's closing would do axf's work for it.
const STUBBORN_TREE = `trap "" HUP; sh -c '${SHELL_TREE}'; :`;

terminalTest('a time limit ends an attached tree', async (project) => {
  const { stdout, stderr } = await axf(project, '--timeout', '700', 'sh', STUBBORN_TREE);
  assert.equal(stderr, 'exit 124');
  assertGone(pidsIn(stdout));
});

terminalTest('SIGTERM ends an attached tree', async (project) => {
  const running = axf(project, 'sh', `echo pids $PPID; ${STUBBORN_TREE}`);
  const pids = await printedPids(running, 3);
  process.kill(pids[0], 'SIGTERM');
  assert.equal((await running).stderr, 'exit 143');
  assertGone(pids);
});

terminalTest('closing the terminal ends the tree', async (project) => {
  const running = axf(project, 'sh', `echo pids $PPID; ${STUBBORN_TREE}`);
  const pids = await printedPids(running, 3);
  running.child.kill('SIGKILL');
  await until(() => !isAlive(pids[0]), 'axf to exit');
  assertGone(pids);
});

for (const [keys, ending, screen] of [
  ['y\n', 'exit 0', /^workspace.wipe: .*\r\n {2}sh -c 'touch wiped'\r\nSide effects: destructive/],
  [' YES \n', 'exit 0', /Run it\? \[y\/N\]/],
  ['n\n', 'exit 125', /confirmation_declined/],
  ['yep\n', 'exit 125', /confirmation_declined/],
  ['\n', 'exit 125', /confirmation_declined/],
  ['\x04', 'exit 125', /\r\nerror\[confirmation_declined/],
  [CTRL_C, 'signal 2', /Run it/],
]) {
  terminalTest(
    `the prompt answered ${JSON.stringify(keys)} ends with ${ending}`,
    async (project) => {
      const running = axf(project.write({ wiped: null }), 'wipe', 'touch wiped');
      await printed(running, '[y/N]');
      running.type(keys);
      const { stdout, stderr } = await running;
      assert.deepEqual([stderr, project.has('wiped')], [ending, ending === 'exit 0']);
      assert.match(stdout, screen);
    },
  );
}

terminalTest('after the prompt, all that is typed goes to the child', async (project) => {
  const running = axf(project, 'wipe', 'read a; echo "$a"ing; read b; echo "got $b"');
  await printed(running, '[y/N]');
  running.type('y\nwait\n');
  await printed(running, 'waiting');
  running.type('more\n');
  assert.match((await running).stdout, /got more/);
});

terminalTest('a piped yes is no answer, even on a terminal', async (project) => {
  const line = 'yes | node "$0" run wipe "touch piped"';
  const { stdout, stderr } = await inTerminal(['sh', '-c', line, AXF], { cwd: project.root });
  assert.deepEqual([stderr, project.has('piped')], ['exit 125', false]);
  assert.match(stdout, /confirmation_required/);
});
