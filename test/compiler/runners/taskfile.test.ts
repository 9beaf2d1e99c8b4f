import {
  AWKWARD,
  assertRefuses,
  assertShows,
  call,
  catalogOf,
  imported,
  skipsOf,
  toolTest,
} from '../../support/importing';
import { assert, once, test } from '../../support/rig';

const TASKFILE = `version: '3'
vars:
  STAMP: { sh: touch ran }
  FIXED: one
  TAG: '{{.TAG | default "latest"}}'
  IMAGE: 'app:{{.TAG}}'
includes:
  docs: { taskfile: ./docs, excludes: [left-out] }
  flat: { taskfile: flat.yml, flatten: true }
  absent: { taskfile: absent.yml, optional: true }
  system: { taskfile: './{{OS}}.yml', optional: true }
tasks:
  words:
    desc: Any words
    cmds: ['node show.js {{.CLI_ARGS}}']
  quoted-words: node show.js "{{.CLI_ARGS}}"
  deploy:
    requires:
      vars: [NOTE, API_TOKEN, { name: STAGE, enum: [dev, prod] }]
    cmd: node show.js {{shellQuote .NOTE}} {{.STAGE}} {{.FIXED}}
  image: ['node show.js {{.IMAGE}}']
  wipe:
    prompt: Really?
    aliases: [w]
    cmds: [node show.js wiped]
  reset:
    cmds: [{ task: w }, { task: helper, vars: { WHAT: x } }]
  helper: { internal: true, cmds: ['echo {{.WHAT}}'] }
  start:*: echo {{index .MATCH 0}}
  fail: exit 7
`;
const project = once(() =>
  imported({
    'Taskfile.yml': TASKFILE,
    'docs/Taskfile.yaml': "version: '3'\ntasks:\n  clean: { deps: [':wipe'] }\n  left-out: echo\n",
    'flat.yml': "version: '3'\ntasks:\n  level: echo\n",
  }),
);

test('descriptions, variables, enums and prompts carry over, and nothing runs', async () => {
  const catalog = catalogOf(await project());
  const { report } = await project();
  assert.equal((await project()).has('ran'), false);
  assert.deepEqual(
    report.added.map(({ task }) => task),
    ['words', 'quoted-words', 'deploy', 'image', 'wipe', 'reset', 'fail', 'docs:clean', 'level'],
  );
  assert.deepEqual(Object.keys(skipsOf(report)), ['helper', 'start:*', 'system:*']);
  assert.equal(catalog['workspace.task.words'].summary, 'Any words');
  const { properties, required } = catalog['workspace.task.deploy'].argsSchema;
  assert.deepEqual(
    [Object.keys(properties), required],
    [
      ['note', 'apiToken', 'stage'],
      ['note', 'apiToken', 'stage'],
    ],
  );
  assert.deepEqual([properties.stage.enum, properties.apiToken.writeOnly], [['dev', 'prod'], true]);
  assert.deepEqual(catalog['workspace.task.reset'].parameters, []);
  const confirming = Object.values(catalog).filter(({ origin }) =>
    origin.policies.require_confirmation.includes('manifest'),
  );
  assert.deepEqual(
    confirming.map(({ path }) => path),
    ['task.docs-clean', 'task.reset', 'task.wipe'],
  );
});

test('a value that Task or its shell would change is refused', async () => {
  await assertRefuses(await project(), 'task.words', { rest: ['a\n{{.TASK}}'] });
  await assertRefuses(await project(), 'task.quoted-words', { rest: ['$HOME'] });
  await assertRefuses(await project(), 'task.image', { tag: 'a;b' });
});

toolTest('task', 'values arrive exactly', async () => {
  const note = `${AWKWARD.join(' ')} {{.TASK}}`;
  await assertShows(await project(), 'task.words', { rest: ['--help', 'wipe', ...AWKWARD] }, [
    '--help',
    'wipe',
    ...AWKWARD,
  ]);
  await assertShows(await project(), 'task.deploy', { note, stage: 'dev', apiToken: 't0ken' }, [
    note,
    'dev',
    'one',
  ]);
  await assertShows(await project(), 'task.image', {}, ['app:latest']);
  await assertShows(await project(), 'task.image', { tag: '1.2' }, ['app:1.2']);
});

toolTest('task', 'Task does not ask again, and the exit code survives', async () => {
  await assertShows(await project(), 'task.docs-clean', {}, ['wiped']);
  assert.equal((await call(await project(), 'task.fail')).exit, 7);
});

toolTest('task', 'an argument beats a dotenv file, which holds without it', async () => {
  const withDotenv = await imported({
    '.env': 'NOTE=from-file\nKEY=from-file\n',
    'Taskfile.yml':
      "version: '3'\ndotenv: [.env]\ntasks:\n  say:\n    requires: { vars: [KEY] }\n    cmd: node show.js {{q .NOTE}} $KEY\n",
  });
  await assertShows(withDotenv, 'task.say', { note: 'a {{.TASK}} $b', key: 'k' }, [
    'a {{.TASK}} $b',
    'k',
  ]);
  await assertShows(withDotenv, 'task.say', {}, ['from-file', 'from-file']);
});

toolTest(
  'task',
  'an argument beats a global variable, and without it Task decides as it would alone',
  async () => {
    const project = await imported({
      '.env': 'REGION=file\n',
      'Taskfile.yml':
        "version: '3'\ndotenv: [.env]\nincludes: { more: more.yml }\nvars: { ONLY: '', STAGE: '{{.STAGE | default \"dev\"}}' }\ntasks:\n  say: node show.js {{q .STAGE}} {{q .ONLY}} {{q .REGION}} {{q .E2E_FLAGS}} {{.CLI_ARGS}}\n",
      'more.yml':
        "version: '3'\nvars: { STAGE: production }\ntasks:\n  ':setup': node show.js setup\n",
    });
    await assertShows(
      project,
      'task.say',
      { stage: 'preview', only: 'a b', region: '', e2eFlags: '-x', rest: ['w'] },
      ['preview', 'a b', '', '-x', 'w'],
    );
    const { shown } = await call(
      project,
      'task.say',
      {},
      { env: { REGION: 'shell', E2E_FLAGS: '' } },
    );
    assert.deepEqual(shown, ['production', '', 'file', '']);
    await assertShows(project, 'task.setup', {}, ['setup']);
    assert.match((await project.axf('run --any-lifecycle task say --help')).stdout, /--e2e-flags/);
  },
);
