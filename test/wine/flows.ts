// Flows and `platforms` with Windows' own processes. It runs under Wine, and on Windows itself with tsx.
import { assertGone, NODE_TREE, pidsIn } from '../support/processes';
import { assert, once, test } from '../support/rig';
import { builtModule, logs, statuses, takeLog } from '../support/short-form';

const project = once(() =>
  builtModule(
    {
      host: {
        run: 'node say.js other',
        platforms: { windows: { run: 'node{exe} say.js windows {exe}' } },
      },
      never: logs('never', { platforms: { windows: null } }),
      build: logs('build'),
      lint: logs('lint', { needs: ['build'] }),
      unit: logs('unit', { needs: ['build'] }),
      check: {
        sideEffects: 'read',
        args: { word: 'string' },
        steps: [
          { parallel: ['lint', 'unit'] },
          { call: 'build', as: 'text' },
          { run: 'node say.js {text} {word}', as: 'said' },
        ],
      },
      blocked: { steps: ['build', 'never'] },
      race: {
        sideEffects: 'write',
        steps: [{ parallel: [{ run: 'node tree.js' }, { run: 'node spoil.js' }] }, 'lint'],
        finally: ['build'],
      },
    },
    {},
    {
      'tree.js': `const child_process = require('child_process');
        console.log = (line) => require('fs').writeFileSync('pids.txt', line + '\\n');${NODE_TREE}`,
      'spoil.js': `setInterval(() => require('fs').existsSync('pids.txt') && process.exit(4), 50)`,
    },
  ),
);

test('`platforms` picks the Windows line, and `null` stops a flow before it starts', async () => {
  const made = await project();
  assert.deepEqual(JSON.parse((await made.json('run host')).data), ['windows', '.exe']);
  assert.deepEqual(
    [(await made.json('run blocked')).error.code, takeLog(made)],
    ['unsupported_platform', []],
  );
});

test('a flow runs a need once, and passes an output on', async () => {
  const made = await project();
  const { data } = await made.json(['run', 'check', '--word', 'a "b" & %c%']);
  assert.deepEqual(JSON.parse(data.said), ['build', 'a "b" & %c%']);
  assert.deepEqual(takeLog(made).sort(), ['build', 'build', 'lint', 'unit']);
});

test('a failure ends the tree beside it, and `finally` runs', async () => {
  const made = await project();
  const result = await made.json('run --jobs 2 race');
  assertGone(pidsIn(made.read('pids.txt')));
  assert.deepEqual([result.exitCode, takeLog(made)], [4, ['build']]);
  assert.deepEqual(statuses(result).slice(0, 2), ['race#1 stopped', 'race#2 failed']);
});

test('unchanged work is skipped, and a rebuild after an edit passes --check', async () => {
  const build = logs('build', { inputs: ['src/*', { env: 'mode' }], sideEffects: 'write' });
  const made = await builtModule({ build }, {}, { 'src/(a)/b.txt': 'one' });
  const runs = async (env = {}) => {
    assert.equal((await made.json('run build', { env })).data, 'build\n');
    return takeLog(made).length;
  };
  assert.deepEqual([await runs(), await runs()], [1, 0]);
  made.write({ 'src/(a)/b.txt': 'two' });
  assert.deepEqual([await runs(), await runs(), await runs({ MODE: 'x' })], [1, 0, 1]);
  const name = 'manifests/all.module.json';
  await made.write({ [name]: made.read(name).replace('Summary of', 'About') }).build();
  assert.equal((await made.json('build --check')).ok, true);
});
