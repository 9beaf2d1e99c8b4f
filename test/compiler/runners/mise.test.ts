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

const CONFIG = `[env]
STAMP = "{{exec(command='touch ran')}}"

[tasks]
words = "node show.js"
fail = ["true", "exit 7"]
secret = { run = "true", hide = true }

[tasks.deploy]
description = "Ship it"
usage = '''
// Where to
arg "<stage>" help="The \\"stage\\"" {
  choices "dev" "prod"
}
arg "[note]"
flag "-f --force"
flag "--region <region>" default="north"
'''
run = 'node show.js "$usage_stage" "$usage_note" "$usage_force" "$usage_region"'

[tasks.pasted]
usage = 'arg "<name>"'
run = "node show.js {{usage.name}}"

[tasks.reset]
depends = ["db:*"]
`;
const project = once(() =>
  imported({
    'mise.toml': CONFIG,
    'mise.local.toml': 'tasks.mine = "true"\n',
    'mise-tasks/db/wipe.sh':
      '#!/bin/sh\n#MISE description="Wipe it"\n#MISE confirm="Really?"\nnode show.js wiped\n',
    '.mise/tasks/greet':
      '#!/bin/sh\n#USAGE flag "--who <who>" required=#true\nnode show.js "$usage_who"\n',
    'mise-tasks/README.md': 'No task',
  }),
);

test('tables and scripts carry over with their usage, and nothing runs', async () => {
  const catalog = catalogOf(await project());
  assert.equal((await project()).has('ran'), false);
  assert.deepEqual(
    Object.values(catalog).map(({ path }) => path.slice(5)),
    ['db-wipe', 'deploy', 'fail', 'greet', 'pasted', 'reset', 'words'],
  );
  assert.deepEqual(skipsOf((await project()).report), { secret: 'hidden' });
  assert.equal(catalog['workspace.mise.db-wipe'].summary, 'Wipe it');
  const { properties, required } = catalog['workspace.mise.deploy'].argsSchema;
  assert.deepEqual(properties.stage, {
    type: 'string',
    enum: ['dev', 'prod'],
    description: 'The "stage"',
  });
  assert.deepEqual([required, properties.force.type], [['stage'], 'boolean']);
  const confirming = Object.values(catalog).filter(({ origin }) =>
    origin.policies.require_confirmation.includes('manifest'),
  );
  assert.deepEqual(
    confirming.map(({ path }) => path),
    ['mise.db-wipe', 'mise.reset'],
  );
  await assertRefuses(await project(), 'mise.pasted', { name: 'a;b' });
});

toolTest('mise', 'values arrive exactly', async () => {
  const words = ['--help', ':::', 'reset', '{{x}}', ...AWKWARD];
  const note = words.slice(1).join(' ');
  await assertShows(await project(), 'mise.words', { rest: words }, words);
  await assertShows(await project(), 'mise.words', {}, []);
  await assertShows(await project(), 'mise.deploy', { stage: 'dev', note, force: true }, [
    'dev',
    note,
    'true',
    'north',
  ]);
  await assertShows(await project(), 'mise.greet', { who: '-a b' }, ['-a b']);
  await assertShows(await project(), 'mise.pasted', { name: 'a.b' }, ['a.b']);
});

toolTest('mise', 'mise does not ask again, and the exit code survives', async () => {
  await assertShows(await project(), 'mise.reset', {}, ['wiped']);
  assert.equal((await call(await project(), 'mise.fail')).exit, 7);
});

test('a task that moves to another of its files is still the same task', async () => {
  const moved = await imported({ 'mise.toml': 'tasks.a = "true"\n' });
  moved.write({ 'mise.toml': null, 'mise-tasks/a': '#!/bin/sh\ntrue "$@"\n' });
  assert.equal((await moved.json('import --check')).exit, 0);
  moved.write({ 'mise-tasks/a': '#!/bin/sh\ntrue\n' });
  assert.match((await moved.axf('import --check')).stderr, /its script does not read them/);
});

toolTest(
  'mise',
  'templates, globs, conf.d, TOML files among the scripts and a monorepo are read',
  async () => {
    const project = await imported({
      'mise.toml':
        'monorepo_root = true\nmonorepo.config_roots = ["apps/*"]\n[task_templates.base]\nusage = \'arg "<name>"\'\nconfirm = "Sure?"\nrun = "node show.js {{usage.name}}"\n[tasks.greet]\nextends = "base"\n',
      '.config/mise/conf.d/a.toml': 'tasks.conf = "node show.js conf"\n',
      'mise-tasks/more.toml': 'among = "node show.js among"\n',
      'apps/web/mise.toml': 'task_config.includes = ["tasks/*.toml", "git::somewhere"]\n',
      'apps/web/tasks/a.toml': 'build = "node ../../show.js web"\n',
    });
    assert.deepEqual(project.report.added.map(({ task }) => task).sort(), [
      '//apps/web:build',
      'among',
      'conf',
      'greet',
    ]);
    assert.deepEqual(Object.keys(skipsOf(project.report)), ['git::somewhere']);
    project.write({ 'apps/web/mise.toml': 'task_config.includes = ["tasks/*.toml"]\n' });
    assert.equal(catalogOf(project)['workspace.mise.greet'].prompt, 'Sure?');
    await assertRefuses(project, 'mise.greet', { name: 'a; b' });
    await assertShows(project, 'mise.greet', { name: 'a' }, ['a']);
    await assertShows(project, 'mise.apps-web-build', { rest: ['x'] }, ['web', 'x']);
  },
);
