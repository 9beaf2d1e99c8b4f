import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HAS_SANDBOX } from '../../support/has-sandbox';
import { APPROVE, withServer } from '../../support/mcp';
import { printedPids, SHELL_TREE } from '../../support/processes';
import { inTerminal } from '../../support/pseudo-terminal';
import {
  AXF,
  assert,
  posixTest,
  REPOSITORY,
  scratchFolder,
  start,
  succeeded,
  test,
  until,
} from '../../support/rig';
import { builtModule } from '../../support/short-form';

const WRITE = { sideEffects: 'write' };
const CAPABILITIES = {
  look: { run: 'node say.js' },
  save: { ...WRITE, run: 'node say.js [{note}]', args: { 'note?': 'string', 'token?': 'secret' } },
  fail: { ...WRITE, run: 'node log.js fail 3' },
  wipe: { run: 'node say.js', sideEffects: 'destructive' },
  held: { ...WRITE, run: 'node say.js', writes: ['out'] },
  both: { steps: ['look', 'save'] },
  hang: { ...WRITE, script: SHELL_TREE },
};

async function setUp(workspace = {}) {
  const project = await builtModule(CAPABILITIES, {}, { 'axf.workspace.json': workspace });
  const state = scratchFolder();
  const env = { XDG_STATE_HOME: state };
  const axf = (words, more = {}) => project.axf(words, { env: { ...env, ...more } });
  const calls = async (words = '') => (await project.json(`history ${words}`, { env })).calls;
  const files = () =>
    readdirSync(state, { recursive: true })
      .filter((name) => name.endsWith('.jsonl'))
      .map((name) => join(state, name));
  return { project, env, axf, calls, files };
}
const brief = (calls) =>
  calls.map(({ id, status, error }) => `${id.replace('workspace.', '')} ${error ?? status}`);

test('`axf run` above read is recorded, refusals too, the newest first', async () => {
  const { project, axf, calls, files } = await setUp();
  assert.deepEqual(await calls(), []);
  for (const words of [
    'look',
    '--dry-run save',
    'save --help',
    'save hello',
    'fail',
    'wipe',
    '--yes wipe',
    'save --nope',
    'held',
    'both',
  ])
    await axf(`run ${words}`);
  const all = await calls();
  assert.deepEqual(brief(all), [
    'both ok',
    'held ok',
    'save invalid_args',
    'wipe ok',
    'wipe confirmation_required',
    'fail command_failed',
    'save ok',
  ]);
  const { time, durationMs, ...first } = all.at(-1);
  assert.ok(Math.abs(Date.parse(time) - Date.now()) < 600_000 && durationMs >= 0);
  assert.deepEqual(first, {
    ...{
      via: 'cli',
      client: null,
      id: 'workspace.save',
      args: { note: 'hello' },
      executionRoot: project.root,
    },
    ...{ confirmed: null, confined: false, status: 'ok', error: null, exitCode: 0 },
  });
  assert.deepEqual(
    [all[1].confined, all[3].confirmed, all[4].confirmed, all[5].exitCode],
    [HAS_SANDBOX, 'flag', null, 3],
  );
  assert.deepEqual(
    (await calls('--failed')).map(({ status }) => status),
    ['refused', 'refused', 'failed'],
  );
  assert.deepEqual(brief(await calls('--limit 1')), ['both ok']);
  if (process.platform !== 'win32')
    for (const path of [files()[0], dirname(files()[0])])
      assert.equal(statSync(path).mode & 0o077, 0);
  assert.ok(
    readFileSync(files()[0], 'utf8')
      .trim()
      .split('\n')
      .every((line) => JSON.parse(line).version === 1),
  );
});

test('every MCP call is recorded, with how it was approved and no secret', async () => {
  const { project, env, axf, calls, files } = await setUp();
  const [secret, inherited] = ['s3cr3t-value', 'inherited-s3cr3t'];
  const options = {
    env: { ...env, API_TOKEN: inherited },
    args: ['--tools', 'router'],
    answer: () => APPROVE,
  };
  await withServer(project, options, async ({ call }) => {
    await call('run', { id: 'wipe' });
    await call('run', {
      id: 'save',
      args: { token: secret, note: `${'x'.repeat(495)}${secret}${inherited}` },
    });
    await call('run', { id: 'save', args: { tokn: secret } });
    await call('run', { id: 'svae', args: { token: secret } });
    await call('run', { id: 'save', token: secret });
    await call('run_read_only', { id: 'save', args: { token: secret } });
    await call('search', { query: inherited });
    await call('nothing', { token: secret }).catch(() => {});
  });
  await axf(`run save ${inherited} --token ${secret}`, { API_TOKEN: inherited });
  const all = (await calls()).toReversed();
  assert.deepEqual(brief(all), [
    ...['wipe ok', 'save ok', 'save invalid_args', 'svae unknown_capability', 'run invalid_args'],
    ...['save policy_denied', 'search ok', 'nothing unknown_capability', 'save ok'],
  ]);
  assert.deepEqual([all[0].confirmed, all[0].client, all[0].via], ['elicitation', 'test', 'mcp']);
  assert.doesNotMatch(readFileSync(files()[0], 'utf8'), /s3cr/);
});

posixTest(
  'a call that was killed shows as unfinished, and an answer at a terminal as such',
  async () => {
    const { project, env, axf, calls } = await setUp();
    const running = axf('run hang');
    const pids = await printedPids(running);
    for (const pid of [running.child.pid, ...pids]) process.kill(pid, 'SIGKILL');
    await running;
    const asked = inTerminal([process.execPath, AXF, 'run', 'wipe'], { cwd: project.root, env });
    await until(() => asked.output.stdout.includes('[y/N]'), 'the question');
    asked.type('y\n');
    await asked;
    assert.deepEqual(
      (await calls()).map(({ status, confirmed, durationMs }) => [
        status,
        confirmed,
        durationMs === null,
      ]),
      [
        ['ok', 'terminal', false],
        ['unfinished', null, true],
      ],
    );
  },
);

test('a torn line loses no other, and lines of a later version are counted', async () => {
  const { axf, calls, files } = await setUp();
  await axf('run save one');
  appendFileSync(files()[0], '{"version":2,"key":"a"}\nnull\n{"version":1,"key":"b","ti');
  assert.equal((await calls()).length, 1);
  await axf('run save two');
  assert.deepEqual(
    (await calls()).map(({ args }) => args.note),
    ['two', 'one'],
  );
  assert.equal(
    (await succeeded(axf('history'))).stderr,
    'warning: left out 1 line from a later axf\nwarning: left out 2 damaged lines\n',
  );
});

test('a line as version 1 wrote it is read', async () => {
  const { axf, calls, files } = await setUp();
  await axf('run save');
  appendFileSync(
    files()[0],
    '{"version":1,"key":"1-a","time":"2099-01-01T00:00:00.000Z","via":"mcp","client":"old\\u001b[2J","id":"workspace.x","args":{},"executionRoot":null,"confirmed":null,"confined":true,"status":"failed","error":"timed_out","exitCode":null,"durationMs":5}\n',
  );
  assert.deepEqual(brief(await calls('--limit 1')), ['x timed_out']);
  assert.match((await axf('history')).stdout, /old\\u001b\[2J +x \(timed_out\)/);
});

test('20 writers at once lose and mix no record, also as a file fills; the size is bounded', async () => {
  const { project, env, axf, calls, files } = await setUp();
  await axf('run save');
  const folder = dirname(files()[0]);
  const writer = `const { appendLine } = require(${JSON.stringify(join(REPOSITORY, 'compiler/history/files.ts'))});
    const [folder, name, count] = process.argv.slice(1);
    for (let n = 0; n < count; n++) appendLine(folder, JSON.stringify({ version: 1, key: name + '-' + n, time: '2001', id: name, via: 'cli', status: 'ok', args: { text: name.repeat(1000) } }));`;
  const write = (name, count) =>
    succeeded(start(process.execPath, ['--import', 'tsx', '-e', writer, folder, name, `${count}`]));
  const names = Array.from({ length: 20 }, (_, index) => `w${10 + index}`);
  await Promise.all(names.flatMap((name) => [write(name, 60), succeeded(axf(`run save ${name}`))]));
  const all = await calls();
  assert.equal(files().length, 2);
  assert.deepEqual(
    names.map(
      (name) => all.filter(({ id, args }) => id === name && args.text === name.repeat(1000)).length,
    ),
    names.map(() => 60),
  );
  assert.deepEqual(
    all.flatMap(({ args, status }) => (status === 'ok' && args.note) || []).sort(),
    names,
  );

  await write('w99', 4000);
  await succeeded(project.axf(['run', 'save', 'y'.repeat(20_000)], { env }));
  assert.ok(files().length === 3 && files().every((file) => statSync(file).size < 2.1 * 2 ** 20));
  assert.equal((await calls('--limit 1'))[0].args.note.length, 501);
});

test('it can be turned off; a folder that cannot be written costs one warning, and no call', async () => {
  const off = await setUp({ history: false });
  await succeeded(off.axf('run save'));
  await withServer(off.project, { env: off.env }, ({ call }) => call('look'));
  assert.deepEqual(off.files(), []);

  const { project, axf } = await setUp();
  const env = { XDG_STATE_HOME: project.path('say.js') };
  assert.match(
    (await succeeded(axf('run save', env))).stderr,
    /^warning: the history cannot be written: .*\n$/,
  );
  await withServer(project, { env }, async (session) => {
    for (const name of ['look', 'save']) assert.equal((await session.call(name)).outcome.ok, true);
    assert.equal(session.log.match(/warning/g).length, 1);
  });
});
