import { printed } from '../../support/processes';
import { inTerminal } from '../../support/pseudo-terminal';
import { AXF, assert, once, posixTest, test } from '../../support/rig';
import { builtModule, logs, takeLog } from '../../support/short-form';

const DOWN = '\x1b[B';
const project = once(() =>
  builtModule({
    test: logs('test'),
    deploy: {
      summary: 'Ship the site',
      run: 'node log.js {target}-{count}',
      args: { target: 'preview | production', count: 'integer # How many', token: 'secret' },
    },
    imported: logs('imported', { lifecycleState: 'draft', sideEffects: 'unknown' }),
    tty: { run: `node -p "'tty ' + process.stdout.isTTY"` },
    other: { run: 'node -p 1' },
    mixed: { steps: ['tty', { parallel: ['tty', 'other'] }] },
  }),
);

/** Types each answer when its question shows. */
async function converse(words, dialogue) {
  const made = await project();
  const sized = ['sh', '-c', 'stty cols 100 rows 30; exec "$@"', 'sh'];
  const running = inTerminal([...sized, process.execPath, AXF, ...words], {
    cwd: made.root,
    env: { CI: '' },
  });
  for (const [question, keys] of dialogue) {
    await printed(running, question);
    running.type(keys);
  }
  const { stdout, stderr } = await running;
  return { screen: stdout, ending: stderr, log: takeLog(made) };
}

posixTest('`axf run` alone searches, then asks for what is missing', async () => {
  const { screen, ending, log } = await converse(
    ['run'],
    [
      ['Run which', 'site'],
      ['1 match', '\r'],
      ['production', `${DOWN}\r`],
      ['How many', 'x\r'],
      ['integer', '\x7f3\r'],
      ['token', 's3cr3t-value\r'],
    ],
  );
  assert.deepEqual([ending, log], ['exit 0', ['production-3']]);
  assert.doesNotMatch(screen, /s3cr3t/);
});

posixTest('Ctrl-C at a question runs nothing', async () => {
  const { ending, log } = await converse(['run', 'deploy'], [['production', '\x03']]);
  assert.match(ending, /^(signal 2|exit 130)$/);
  assert.deepEqual(log, []);
});

posixTest(
  'a step alone owns the terminal, and steps side by side print after their path',
  async () => {
    const { screen, ending } = await converse(['run', 'mixed'], []);
    assert.equal(ending, 'exit 0');
    assert.match(screen, /tty true.*\[tty\] \S*tty undefined/s);
  },
);

test('without a terminal nothing asks', async () => {
  const made = await project();
  for (const line of ['run', 'run deploy', 'promote imported']) {
    const { code, stderr } = await made.axf(line, { input: null });
    assert.notEqual(code, 0);
    assert.match(stderr, /^error/m);
  }
});

test('`axf test` suggests `axf run test`', async () => {
  assert.match((await (await project()).axf('test')).stderr, /axf run test/);
});

posixTest('`axf promote` asks for a level that is unknown', async () => {
  const { ending } = await converse(['promote', 'imported'], [['destructive', `${DOWN}\r`]]);
  const { capabilities } = JSON.parse((await project()).read('manifests/all.module.json'));
  assert.deepEqual([ending, capabilities.imported.sideEffects], ['exit 0', 'read']);
});
