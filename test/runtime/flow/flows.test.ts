import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { assertGone, pidsIn, printed, SHELL_TREE } from '../../support/processes';
import { assert, once, posixTest, start, succeeded, test } from '../../support/rig';
import { builtModule, logs, statuses, takeLog } from '../../support/short-form';

const waitsFor = (file) => `until [ -e ${file} ]; do sleep 0.02; done`;
const inline = (steps, fields = {}) => ({ steps, sideEffects: 'write', ...fields });
const CAPABILITIES = {
  build: logs('build', { sideEffects: 'write' }),
  lint: logs('lint', { needs: ['build'], sideEffects: 'write' }),
  unit: logs('unit', { needs: ['build'], sideEffects: 'write' }),
  scan: logs('scan'),
  look: logs('look', { needs: ['scan'] }),
  peek: logs('peek', { needs: ['scan'] }),
  fails: logs('fails 7'),
  clean: logs('clean', { private: true }),
  removes: logs('removes', { sideEffects: 'destructive' }),
  setup: logs('setup', { unless: { exists: 'say.js' }, needs: ['scan'] }),
  count: {
    run: 'node say.js {n}',
    args: { n: { type: 'integer', minimum: 1 } },
    outputModes: ['json'],
  },
  pack: {
    run: `node -p 'JSON.stringify([{ file: "a b.tgz", size: 3 }])'`,
    outputSchema: {
      type: 'array',
      items: {
        type: 'object',
        properties: {
          file: { type: 'string' },
          size: { type: 'integer' },
          tag: { type: 'string' },
        },
      },
    },
  },
  check: { steps: [{ parallel: ['lint', 'unit'] }] },
  again: { steps: ['lint', 'unit'] },
  reads: { steps: ['look', 'peek'] },
  breaks: { steps: ['scan', 'fails', 'look'], finally: ['clean'] },
  lenient: { steps: [{ call: 'fails', allowFailure: true }, 'setup', 'scan'] },
  late: { steps: ['scan', { call: 'count', args: { n: '{n}' } }], args: { n: 'integer' } },
  risky: { steps: ['scan', 'removes'] },
  lines: { run: ['node log.js one', 'node log.js {name}'], args: { name: 'string' } },
  wired: inline(
    [
      { call: 'scan', as: 'text' },
      { call: 'pack', as: 'pack' },
      { call: 'count', args: { n: '{pack.0.size}' }, as: 'count' },
      { run: 'node say.js v{version} {text} {pack.0.file} [--note {note}]', as: 'said' },
    ],
    { args: { version: 'string', 'note?': 'string', unused: 'string = x' } },
  ),
  missing: inline([{ call: 'pack', as: 'pack' }, { run: 'node log.js {pack.0.tag}' }]),
  dashed: inline([{ run: 'printf %s --force', as: 'word' }, { run: 'node log.js {word}' }]),
  reader: {
    run: 'cat {file}',
    args: { file: 'path' },
    cwd: 'sub',
  },
  moved: {
    steps: [{ call: 'reader', args: { file: '{file}' }, as: 'text' }],
    args: { file: 'path' },
  },
  tree: {
    script: `(${SHELL_TREE.replace('; wait', ' > pids.txt; cat pids.txt; touch up; wait')})`,
  },
  spoils: { script: [waitsFor('up'), 'touch spoilt', 'exit 4'] },
  patient: { script: [waitsFor('spoilt'), 'sleep 0.3', 'node log.js patient'] },
  race: { steps: [{ parallel: ['tree', 'spoils'] }, 'scan'], finally: ['clean'] },
  stays: inline([{ script: 'touch up' }, { parallel: ['patient', 'spoils'] }, 'scan']),
  hangs: { steps: ['tree', 'scan'], finally: ['clean'] },
  configure: { script: 'echo TO=production > late.env', sideEffects: 'write' },
  ships: {
    script: 'node log.js "$ARG_TO-$TO"',
    args: { to: 'string = $TO ?? preview' },
    envFile: 'late.env',
    needs: ['configure'],
    sideEffects: 'write',
  },
  copy: {
    script: [
      'text=$(cat source)',
      'touch up',
      waitsFor('spoilt'),
      'sleep 0.3',
      'echo $text > copy',
    ],
  },
  change: { script: [waitsFor('up'), 'echo new > source', 'touch spoilt'], sideEffects: 'write' },
  show: { run: 'cat copy', needs: ['copy'] },
  changed: { steps: ['change', { call: 'show', as: 'text' }] },
  overlap: { steps: [{ parallel: ['copy', { call: 'changed', as: 'inner' }] }] },
  halves: inline([
    {
      parallel: [
        { script: 'printf a; sleep 0.1; echo b; printf end' },
        { script: 'sleep 0.05; echo c' },
      ],
    },
  ]),
};
const made = once(() => builtModule(CAPABILITIES, {}, { 'sub/keep': '', 'note.txt': 'top' }));
const project = async () => (await made()).write({ 'log.txt': null, up: null, spoilt: null });

async function run(line) {
  const here = await project();
  return { ...(await here.json(`run ${line}`)), log: takeLog(here) };
}

test('a need runs first, and once for steps side by side', async () => {
  const result = await run('check');
  assert.deepEqual([result.log[0], result.log.slice(1).sort()], ['build', ['lint', 'unit']]);
  assert.deepEqual(statuses(result), ['build ok', 'lint ok', 'unit ok']);
});

test('a need runs again after a step that writes, and not after one that reads', async () => {
  assert.deepEqual((await run('again')).log, ['build', 'lint', 'build', 'unit']);
  assert.deepEqual((await run('reads')).log, ['scan', 'look', 'peek']);
});

test('a failure gives its exit code and output, and only `finally` follows', async () => {
  const result = await run('breaks');
  assert.deepEqual(
    [result.exitCode, result.stdout, result.log],
    [7, 'fails\n', ['scan', 'fails', 'clean']],
  );
  assert.deepEqual(statuses(result), ['scan ok', 'fails failed', 'look not-run', 'clean ok']);
  const { code, stderr } = await (await project()).axf('run breaks');
  assert.equal(code, 7);
  assert.match(stderr, /failed +fails/);
});

test('`allowFailure` goes on, and `unless` skips a call with its needs', async () => {
  const result = await run('lenient');
  assert.deepEqual([result.ok, result.log], [true, ['fails', 'scan']]);
  assert.deepEqual(statuses(result), ['fails failed', 'setup skipped', 'scan ok']);
  assert.deepEqual((await run('setup')).skipped, true);
});

test('nothing starts when a later step would be refused', async () => {
  for (const [line, code] of [
    ['late --n 0', 'invalid_args'],
    ['risky', 'confirmation_required'],
    ['--max-side-effects read check', 'policy_denied'],
    ['lines --name=-x', 'unsafe_argument'],
  ]) {
    const { error, log } = await run(line);
    assert.deepEqual([error?.code, log], [code, []], line);
  }
  assert.deepEqual((await run('--yes risky')).log, ['scan', 'removes']);
  const rehearsed = await run('--dry-run risky');
  assert.deepEqual([rehearsed.error, rehearsed.log], [undefined, []]);
});

test('a private capability is for steps alone', async () => {
  const here = await project();
  const { ok, log } = await run('clean');
  assert.deepEqual([ok, log], [false, []]);
  assert.doesNotMatch((await here.axf('list')).stdout, /clean/);
  assert.match((await here.axf('list --all')).stdout, /clean/);
  await succeeded(
    here.script(`assert.ok(!('clean' in capabilities) && !('workspace.clean' in byId));`),
  );
});

test('outputs reach later steps with their types, and make up `data`', async () => {
  assert.deepEqual((await run('wired --version 1')).data, {
    text: 'scan',
    pack: [{ file: 'a b.tgz', size: 3 }],
    count: ['3'],
    said: '["v1","scan","a b.tgz"]',
  });
  assert.deepEqual((await run('lines --name two')).log, ['one', 'two']);
});

test('an output that is missing, or that would be an option, fails its step', async () => {
  for (const [line, code] of [
    ['missing', 'invalid_output'],
    ['dashed', 'unsafe_argument'],
  ]) {
    const { error, log } = await run(line);
    assert.deepEqual([error?.code, log], [code, []]);
  }
});

test('a path names the same file in a step with another folder', async () => {
  assert.deepEqual((await run('moved --file note.txt')).data, { text: 'top' });
});

posixTest(
  'a need that began before a write beside it runs again for the step after that write',
  async () => {
    (await project()).write({ source: 'old' });
    assert.deepEqual((await run('--jobs 2 overlap')).data, { inner: { text: 'new' } });
  },
);

posixTest(
  'a default from a variable stays as it was checked, while the env file is read anew',
  async () => {
    assert.deepEqual((await run('ships')).log, ['preview-production']);
  },
);

test('a flow takes the bare words that its lines take, and an error names its step', async () => {
  assert.deepEqual((await run('lines two')).log, ['one', 'two']);
  assert.match((await run('late --n 0')).error.message, /^in the step `count`: /);
});

posixTest('a failure ends the trees beside it', async () => {
  const result = await run('--jobs 2 race');
  assertGone(pidsIn((await made()).read('pids.txt')));
  assert.deepEqual([result.exitCode, result.log], [4, ['clean']]);
  assert.deepEqual(statuses(result), ['tree stopped', 'spoils failed', 'scan not-run', 'clean ok']);
});

posixTest('--keep-going lets them finish, and starts nothing more', async () => {
  const result = await run('--jobs 2 --keep-going stays');
  assert.deepEqual([result.exitCode, result.log], [4, ['patient']]);
});

posixTest('a timeout or SIGTERM ends the tree, and `finally` still runs', async () => {
  const late = await run('--timeout 500 hangs');
  assert.deepEqual([late.error.code, late.log], ['timed_out', ['clean']]);
  const here = await project();
  const running = here.axf('run hangs');
  await printed(running, 'pids');
  running.child.kill('SIGTERM');
  const { code, stdout } = await running;
  assertGone(pidsIn(stdout));
  assert.deepEqual([code, takeLog(here)], [143, ['clean']]);
});

posixTest('steps side by side print whole lines after their path', async () => {
  const { stdout } = await succeeded((await project()).axf('run --jobs 2 halves'));
  assert.deepEqual(stdout.trim().split('\n').sort(), [
    '[halves#1] ab',
    '[halves#1] end',
    '[halves#2] c',
  ]);
});

test('an edit to a step in another file is noticed before anything starts', async () => {
  const step = (name) => ({
    'manifests/step.json': {
      id: 'workspace.step',
      summary: 's',
      sideEffects: 'read',
      lifecycleState: 'active',
      ...logs(name),
    },
  });
  const here = await builtModule(
    { first: logs('first'), both: { steps: ['first', 'step'] } },
    {},
    step('old'),
  );
  const { stdout, stderr } = await here.write(step('new')).script('await capabilities.both();');
  assert.match(stdout + stderr, /stale_catalog/);
  assert.deepEqual(takeLog(here), []);
});

test('wrappers run a flow, also from a bundle, and type its arguments and data', async () => {
  const here = await project();
  const code = `const { said } = await capabilities.wired({ version: '2', note: 'n' });
    console.log(said);`;
  const expected = '["v2","scan","a b.tgz","--note","n"]\n';
  assert.equal((await succeeded(here.script(code))).stdout, expected);
  here.write({
    'app.mjs': `import { createCapabilities } from './generated/index.mjs';
    const capabilities = createCapabilities({ projectRoot: process.cwd() });
    ${code}`,
  });
  buildSync({
    entryPoints: [here.path('app.mjs')],
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile: here.path('out/app.mjs'),
  });
  assert.equal(
    (await succeeded(start(process.execPath, ['out/app.mjs'], { cwd: here.root }))).stdout,
    expected,
  );
  await succeeded(
    here.typeCheck(`import { capabilities } from './generated/index.mjs';
      const data = await capabilities.wired({ version: '1' });
      const known: [string, number | undefined] = [data.text, data.pack[0].size];
      // @ts-expect-error
      data.other;
      // @ts-expect-error
      await capabilities.wired({});
      // @ts-expect-error
      capabilities.clean;`),
  );
});

test('a wrapper of a plain command does not load the scheduler', async () => {
  const loads = async (name) => {
    const here = (await project()).write({
      'trace.cjs': `const fs = require('node:fs'), { openSync } = fs;
        fs.openSync = (file, ...rest) => (/flows\\./.test(file) && console.log('scheduler'), openSync(file, ...rest));`,
    });
    const env = { NODE_OPTIONS: '--require ./trace.cjs' };
    return /scheduler/.test(
      (await succeeded(here.script(`await capabilities.${name}();`, { env }))).stdout,
    );
  };
  assert.deepEqual([await loads('scan'), await loads('look')], [false, true]);
});

test('inspect shows a tree with the computed level, and docs draws it', async () => {
  const here = await project();
  const { stdout } = await succeeded(here.axf('inspect risky'));
  assert.match(stdout, /destructive/);
  assert.match(stdout, /├─ scan.*\n.*└─ removes/);
  assert.match((await succeeded(here.axf('docs'))).stdout, /```mermaid\nflowchart/);
});

for (const [signal, exitCode] of [
  ['SIGINT', 130],
  ['SIGTERM', 143],
]) {
  posixTest(`a first ${signal} lets a running \`finally\` end, and is not lost`, async () => {
    const script = `echo cleaning; ${waitsFor('go')}; echo cleaned`;
    const here = await builtModule({ a: { run: 'true', finally: [{ script }] } });
    const running = here.axf('run a');
    await printed(running, 'cleaning');
    running.child.kill(signal);
    await sleep(200);
    here.write({ go: '' });
    const { code, stdout } = await running;
    assert.deepEqual([code, stdout], [exitCode, 'cleaning\ncleaned\n']);
  });
}
