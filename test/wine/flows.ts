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
