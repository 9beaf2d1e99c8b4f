// Which calls are confined, what they are granted, and what their errors say.
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { SANDBOX_KIND } from '../../support/has-sandbox';
import { withServer } from '../../support/mcp';
import {
  AXF,
  assert,
  built,
  once,
  Project,
  scratchFolder,
  succeeded,
  test,
} from '../../support/rig';
import { landlockTest, sandboxTest } from '../../support/sandbox';
import { moduleOf } from '../../support/short-form';

const sh = (fields = {}) => ({
  script: 'eval "$ARG_CODE"',
  args: { code: 'string = true' },
  ...fields,
});
const WRITE = { sideEffects: 'write' };
const run = (project, words, code, options) =>
  project.json(['run', ...words.split(' '), ...(code ? ['--code', code] : [])], options);
const writableOf = async (project, words, options) =>
  (await project.json(`run --dry-run ${words}`, options)).launchPlan.sandbox?.writable;

const KINDS = {
  none: sh({ sideEffects: 'none' }),
  read: sh(),
  write: sh(WRITE),
  declares: sh({ writes: ['.cache'] }),
  builds: sh({ ...WRITE, writes: ['.'] }),
  required: sh({ ...WRITE, policies: ['require_sandbox'] }),
  guarded: sh({ policies: ['require_read_only'] }),
  exempt: sh({ sandbox: false, policies: ['require_read_only'] }),
};
const project = once(() => built({ ...moduleOf(KINDS), 'node_modules/.keep': '' }));
const ALWAYS = ['declares', 'builds', 'required', 'guarded'];

async function confinedAmong(call) {
  const outcomes = await Promise.all(Object.keys(KINDS).map(call));
  return Object.keys(KINDS).filter((_, index) => outcomes[index].confined);
}

sandboxTest(
  'a call is confined where its label grants something, or its manifest asks for it',
  async () => {
    const here = await project();
    const readersToo = ['none', 'read', ...ALWAYS];
    assert.deepEqual(await confinedAmong((name) => run(here, name)), ALWAYS);
    assert.deepEqual(
      await confinedAmong((name) => run(here, `--max-side-effects write ${name}`)),
      ALWAYS,
    );
    assert.deepEqual(await confinedAmong((name) => run(here, `${name} --sandbox`)), readersToo);
    const env = { AXF_MAX_SIDE_EFFECTS: 'read' };
    assert.deepEqual(await confinedAmong((name) => run(here, name, '', { env })), [
      'none',
      'read',
      'declares',
      'guarded',
    ]);
    await withServer(here, {}, async ({ call }) =>
      assert.deepEqual(await confinedAmong(async (name) => (await call(name)).outcome), readersToo),
    );
    const always = await built({
      ...moduleOf(KINDS),
      'axf.workspace.json': { sandbox: { always: true } },
    });
    assert.deepEqual(await confinedAmong((name) => run(always, name)), readersToo);
    always.write({ 'axf.workspace.json': {} });
    assert.equal((await run(always, 'read')).error.code, 'stale_catalog');
  },
);

sandboxTest('--sandbox says so when it does not confine a call', async () => {
  const here = await project();
  assert.match(
    (await succeeded(here.axf('run --sandbox write'))).stderr,
    /`write` and no `writes`, so it is not/,
  );
  assert.match(
    (await succeeded(here.axf('run --sandbox exempt'))).stderr,
    /"sandbox": false, so it is not/,
  );
});

sandboxTest('inspect and --dry-run show the sandbox, and make no folder', async () => {
  const here = await built(moduleOf(KINDS));
  const { launchPlan } = await here.json('inspect declares');
  assert.deepEqual(Object.keys(launchPlan.sandbox), ['kind', 'writable']);
  assert.deepEqual([launchPlan.sandbox.kind, launchPlan.command], [SANDBOX_KIND, 'bash']);
  assert.deepEqual(await writableOf(here, 'declares'), launchPlan.sandbox.writable);
  assert.ok(launchPlan.sandbox.writable.includes(here.path('.cache')));
  assert.ok(!here.has('.cache') && !existsSync(launchPlan.sandbox.writable[0]));
  assert.equal((await here.json('inspect read')).launchPlan.sandbox, null);
  assert.equal((await here.json('inspect --sandbox read')).launchPlan.sandbox.kind, SANDBOX_KIND);
  assert.match((await here.axf('inspect exempt')).stdout, /confined +never/);
  assert.match(
    (await here.axf('run --dry-run declares')).stdout,
    /confined by .*\n(.*\n)* +\/.*\/\.cache\n/,
  );
});

sandboxTest(
  'the temporary folder is private, short, and the same for one project alone',
  async () => {
    const [here, other] = [await project(), await built(moduleOf(KINDS))];
    const temp = async (where, options) =>
      (await run(where, '--sandbox read', 'touch "$TMPDIR/a"; printf %s "$TMPDIR"', options)).data;
    const folder = await temp(here);
    assert.equal(statSync(folder).mode & 0o777, 0o700);
    assert.deepEqual([await temp(here), (await temp(other)) === folder], [folder, false]);
    const long = join(scratchFolder(), 'x'.repeat(80));
    mkdirSync(long);
    const [fallback] = await writableOf(here, '--sandbox read', { env: { TMPDIR: long } });
    assert.ok(fallback.length < 50, fallback);

    const shared = scratchFolder();
    symlinkSync(here.root, join(shared, `axf-${process.getuid()}`));
    const { error } = await run(here, '--sandbox read', '', { env: { TMPDIR: shared } });
    assert.match(error.message, /is not this user's alone/);
  },
);

sandboxTest(
  'devices, the caches of node_modules and declared folders can be written, and not removed',
  async () => {
    const here = await project();
    const code =
      'echo >/dev/null; touch node_modules/{.cache,.vite,.vite-temp}/a .cache/a; rm .cache/a';
    assert.equal((await run(here, 'declares', code)).ok, true);
    for (const denied of ['rmdir .cache', 'touch node_modules/a', 'mkdir node_modules/.bin'])
      assert.equal((await run(here, 'declares', denied)).error?.code, 'command_failed', denied);
    assert.equal((await run(here, 'builds', 'touch made; rm made')).ok, true);
    assert.equal((await run(here, 'builds', 'touch ../axf-made')).ok, false);
  },
);

landlockTest('a file that is its own stdout can be opened again', async () => {
  const here = await project();
  const file = join(scratchFolder(), 'log');
  const descriptor = openSync(file, 'a');
  const stdio = ['ignore', descriptor, descriptor];
  await succeeded(
    here.axf(['run', 'declares', '--code', 'echo a >>/dev/stdout; echo b >>/dev/stderr'], {
      stdio,
    }),
  );
  closeSync(descriptor);
  assert.equal(readFileSync(file, 'utf8'), 'a\nb\n');
});

sandboxTest(
  'a reader never gets a root, the home folder, .git or axf’s files, however they are named',
  async () => {
    const top = scratchFolder();
    const root = join(top, 'work/project');
    const links = {
      up: '..',
      self: '.',
      git: '.git/hooks',
      sources: 'manifests',
      made: 'generated/axf',
      away: '../../other',
      'node_modules/.cache': '../../../home/.cache',
    };
    const absolute = [
      top,
      join(top, 'work'),
      join(top, 'home'),
      join(top, 'repo'),
      join(top, 'main'),
      join(root, 'manifests/new'),
      join(root, 'tools'),
    ];
    const here = new Project(
      {
        ...moduleOf({
          read: sh({ writes: [...Object.keys(links), ...absolute, '~/.cache/tool', 'fine'] }),
          write: sh({ ...WRITE, writes: [] }),
        }),
        'axf.workspace.json': {
          include: ['manifests/*.json', '**/*.axf.json'],
          sandbox: { writes: ['.', 'shared'] },
        },
        'tools/a.axf.json': { id: 'workspace.a', private: true, run: 'true', sideEffects: 'none' },
        '.git/hooks/a': '',
        'node_modules/a': '',
        '../../home/.cache/a': '',
        '../../other/a': '',
        '../../repo/.git/HEAD': '',
        '../../main/store/HEAD': '',
        '../../tree/.git': `gitdir: ${join(top, 'main/store')}\n`,
      },
      root,
    );
    await here.build();
    for (const [name, target] of Object.entries(links)) symlinkSync(target, here.path(name));
    const env = { HOME: join(top, 'home') };
    const inTop = async (words) =>
      (await writableOf(here, words, { env }))
        .filter((folder) => folder.startsWith(top))
        .map((folder) => folder.slice(top.length + 1));
    const caches = [
      'work/project/node_modules/.vite',
      'work/project/node_modules/.vite-temp',
      'work/project/node_modules/.vitest',
    ];
    assert.deepEqual(await inTop('read'), [
      'main',
      'home/.cache/tool',
      'work/project/fine',
      'work/project/shared',
      ...caches,
    ]);
    assert.ok(!(await inTop(`--execution-root ${join(top, 'tree')} read`)).includes('main'));
    assert.deepEqual(await inTop('write'), ['work/project', 'work/project/shared', ...caches]);
    const { error } = await run(here, 'read', 'touch self/a', { env });
    assert.match(error.hint, /a reader gets no folder that is or holds the execution root/);
    assert.match(
      (await run(here, 'read', 'false', { env })).error.hint,
      /away leads out of the execution root/,
    );
  },
);

sandboxTest('a folder in `writes` that is a file is refused, and stays', async () => {
  const here = await built({ ...moduleOf(KINDS), '.cache': 'mine' });
  const { error, exit } = await run(here, 'declares', 'echo >.cache');
  assert.deepEqual([error.code, exit, here.read('.cache')], ['launch_failed', 126, 'mine']);
  assert.match(error.message, /is not a folder/);
  assert.deepEqual(
    (await here.json('doctor')).findings.map(({ message }) => message),
    [error.message],
  );
});

sandboxTest(
  'a mount inherits `writes`, and a nested call gets no more than its parent',
  async () => {
    const here = await built({
      ...moduleOf({
        'a.outer': sh({ ...WRITE, writes: ['out/part'] }),
        wide: sh({ ...WRITE, writes: ['out', 'other'] }),
        free: sh(WRITE),
        read: sh(),
      }),
      'manifests/box.mount.json': {
        toolspace: 'box',
        moduleMounts: { a: { source: 'workspace.a', capabilities: ['outer'] } },
      },
    });
    const nested = async (words) =>
      JSON.parse(
        (await run(here, 'box a outer', `node "${AXF}" run --json ${words} || true`)).data,
      );
    const inProject = async (name) =>
      (await nested(`--dry-run ${name}`)).launchPlan.sandbox.writable.filter((one) =>
        one.startsWith(here.root),
      );
    assert.deepEqual(
      [await inProject('wide'), await inProject('free'), await inProject('read')],
      [[here.path('out/part')], [here.path('out/part')], []],
    );
    for (const [name, file, isOk] of [
      ['wide', 'out/part/a', true],
      ['wide', 'out/a', false],
      ['free', 'a', false],
      ['read', 'out/part/b', false],
      ['read', '$TMPDIR/a', true],
    ]) {
      const { ok, confined } = await nested(`${name} --code 'touch ${file}'`);
      assert.deepEqual([ok, confined], [isOk, true], `${name} ${file}`);
    }
  },
);

sandboxTest('a variable that claims a parent widens nothing', async () => {
  const here = await project();
  const outside = scratchFolder();
  const calls = [
    {
      id: 'workspace.x',
      sideEffects: 'write',
      projectRoot: outside,
      writable: [outside, here.root],
    },
  ];
  const env = { AXF_CALLS: JSON.stringify(calls) };
  for (const name of ['guarded', 'required'])
    for (const folder of [outside, '.'])
      assert.equal(
        (await run(here, name, `touch ${folder}/a`, { env })).ok,
        false,
        `${name} ${folder}`,
      );
});

sandboxTest(
  'each step is confined by its own declaration, and by the policies of its flow',
  async () => {
    const touches = (name, file) => ({
      call: name,
      args: { code: `touch ${file}` },
      allowFailure: true,
    });
    const here = await built(
      moduleOf({
        ...KINDS,
        mixed: {
          steps: [touches('read', 'a'), touches('write', 'b'), touches('declares', '.cache/c')],
        },
        fenced: { policies: ['require_read_only'], steps: [touches('read', 'd')] },
        strict: { policies: ['require_sandbox'], steps: [touches('write', 'e')] },
        own: {
          ...WRITE,
          writes: ['out'],
          steps: [{ run: 'touch out/f' }, { run: 'touch g', allowFailure: true }],
        },
        inner: { steps: ['exempt'] },
        broken: { policies: ['require_sandbox'], steps: [touches('builds', 'h'), 'inner'] },
      }),
    );
    const outcomes = [];
    for (const words of ['--sandbox mixed', 'fenced', 'strict', 'own'])
      outcomes.push((await run(here, words)).confined);
    assert.deepEqual(outcomes, [undefined, true, true, true]);
    assert.equal((await run(here, 'broken')).error.code, 'policy_denied');
    assert.deepEqual(
      ['a', 'b', '.cache/c', 'd', 'e', 'out/f', 'g', 'h'].filter((file) => here.has(file)),
      ['b', '.cache/c', 'out/f'],
    );
  },
);

sandboxTest('a failure says that it was confined, and gives the line to add', async () => {
  const home = scratchFolder();
  const here = await built({ ...moduleOf(KINDS), 'logs/old': '' });
  for (const [code, folder] of [
    ['mkdir .tool', '.tool'],
    ['echo >logs/new', 'logs'],
    ['touch logs/new', 'logs'],
    [`node -e "fs.mkdirSync('.a b')"`, '.a b'],
    [`python3 -c "open('logs/old', 'w')"`, 'logs'],
    ['mkdir ~/.tool', '~/.tool'],
  ]) {
    const { error } = await run(here, '--sandbox read', code, { env: { HOME: home } });
    assert.match(error.hint, /^it ran confined/);
    assert.ok(error.hint.includes(`"writes": ["${folder}"]`), `${code}: ${error.hint}`);
  }
  const said = (line) => `echo "${line}" >&2; exit 1`;
  for (const [code, expected] of [
    [said('zsh:1: permission denied: logs/k'), /denied logs\/k: .*\["logs"\]/],
    [said('go: mkdir /var/tmp/gone: permission denied'), /\["\/var\/tmp\/gone"\]/],
    [said("Could not write file 'logs/new/a.js': permission denied"), /\["logs\/new"\]/],
    [said('git@example.com: Permission denied (publickey).'), /if it has to write/],
    [said('no temp file for here document: permission denied'), /if it has to write/],
    ['./logs/old', /if it has to write/],
    ['rm -r .cache', /can be emptied, but not removed/],
  ])
    assert.match((await run(here, 'declares', code)).error.hint, expected, code);
  const { code, stderr } = await here.axf(['run', '--sandbox', 'read', '--code', 'exit 3']);
  assert.equal(code, 3);
  assert.match(stderr, /help: it ran confined.*"writes"/);
});

sandboxTest(
  'a script with no #! line runs, and one whose interpreter is missing says so',
  async () => {
    const here = await built({
      ...moduleOf({
        plain: { run: './plain', writes: [] },
        lost: { run: './lost', writes: [] },
        own: sh({ writes: [] }),
      }),
      plain: '#!',
      lost: '#!/no/such/shell\n',
    });
    here.write({ plain: 'echo ran' });
    assert.equal((await run(here, 'plain')).data, 'ran\n');
    const { error, exit } = await run(here, 'lost');
    assert.deepEqual([error.code, exit], ['launch_failed', 126]);
    assert.match(error.message, /interpreter \/no\/such\/shell/);
    assert.equal((await run(here, 'own', 'exit 125')).error.code, 'command_failed');
  },
);

test('the build reports a step that a flow’s `writes` or policy cannot hold', async () => {
  const flow = (step) => ({ ...WRITE, writes: ['out'], steps: [step] });
  const { diagnostics } = await new Project(
    moduleOf({
      ...KINDS,
      a: flow('write'),
      b: flow('builds'),
      c: { policies: ['require_sandbox'], steps: ['exempt'] },
    }),
  ).json('build');
  assert.deepEqual(
    diagnostics.map(({ code }) => code),
    ['unconfined-step', 'invalid-sandbox'],
  );
});
