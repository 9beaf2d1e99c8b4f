import {
  AWKWARD,
  assertShows,
  call,
  catalogOf,
  folderWith,
  imported,
  SHOW,
  skipsOf,
} from '../../support/importing';
import { withServer } from '../../support/mcp';
import { assert, once, posixTest, succeeded, test } from '../../support/rig';

const WORDS = ['--help', '--silent', '--', ...AWKWARD];
const scripts = {
  'test:unit': 'node show.js',
  'pretest:unit': 'node -e 0',
  fail: 'node -e "process.exit(7)"',
  prettier: 'prettier .',
  postinstall: 'touch ran',
  '// note': 'a comment',
};
const web = {
  'apps/web/package.json': { name: '@acme/web', scripts: { dev: 'node ../../show.js web' } },
};
const npmProject = once(() =>
  imported({
    'package.json': {
      scripts,
      'scripts-info': { fail: 'Always fails' },
      workspaces: ['./apps/*/'],
    },
    ...web,
  }),
);

test('scripts become drafts, and hooks are listed as skipped', async () => {
  const project = await npmProject();
  const catalog = catalogOf(project);
  assert.deepEqual(Object.keys(catalog), [
    'workspace.npm.fail',
    'workspace.npm.prettier',
    'workspace.npm.test-unit',
    'workspace.web.dev',
  ]);
  const { summary, sideEffects, lifecycleState, importedFrom } = catalog['workspace.npm.fail'];
  assert.deepEqual([summary, sideEffects, lifecycleState], ['Always fails', 'unknown', 'draft']);
  assert.deepEqual(importedFrom, { runner: 'npm', file: 'package.json', task: 'fail' });
  assert.deepEqual(skipsOf(project.report), {
    'pretest:unit': 'a hook of `test:unit`',
    postinstall: 'the package manager runs it by itself',
    '// note': 'a comment, not a script',
  });
});

posixTest('npm gets the words exactly, and keeps the exit code', async () => {
  const project = await npmProject();
  await assertShows(project, 'npm.test-unit', { rest: WORDS }, WORDS);
  await assertShows(project, 'web.dev', {}, ['web']);
  assert.equal((await call(project, 'npm.fail')).exit, 7);
});

posixTest('so does pnpm, whose workspace file says which packages count', async () => {
  const project = await imported({
    'package.json': { scripts },
    'pnpm-workspace.yaml': "packages:\n  - apps/**\n  - '!apps/old'\n",
    'apps/old/package.json': { scripts: { dev: 'x' } },
    'apps/web/node_modules/dep/package.json': { scripts: { dev: 'x' } },
    ...web,
  });
  assert.deepEqual(project.report.files, [
    'axf.workspace.json',
    'manifests/pnpm.module.json',
    'manifests/web.module.json',
    '.gitattributes',
    '.prettierignore',
  ]);
  await assertShows(project, 'pnpm.test-unit', { rest: WORDS }, WORDS);
  await assertShows(project, 'web.dev', { rest: ['-x'] }, ['web', '-x']);
  assert.equal((await call(project, 'pnpm.fail')).exit, 7);
});

for (const [name, files, fields, expected] of [
  ['Yarn 1', { 'yarn.lock': '' }, {}, { command: 'yarn', args: ['run', 'a', '--'] }],
  ['a later Yarn', {}, { packageManager: 'yarn@4.5.0' }, { command: 'yarn', args: ['run', 'a'] }],
  ['bun', { 'bun.lock': '' }, {}, { command: 'bun', args: ['run', 'a', '--'] }],
]) {
  test(`${name} is called with the words that it needs`, async () => {
    const project = await imported({
      'package.json': { scripts: { a: 'x' }, ...fields },
      ...files,
    });
    assert.deepEqual(
      catalogOf(project)[`workspace.${expected.command}.a`].executionTarget,
      expected,
    );
  });
}

test('a change of package manager imports nothing twice', async () => {
  const project = await imported({ 'package.json': { scripts: { a: 'x' } } });
  const { exit, kept } = await project.write({ 'pnpm-lock.yaml': '' }).json('import --check');
  assert.deepEqual([exit, kept], [0, 1]);
});

test('a broken package is named, and can be ignored', async () => {
  const project = folderWith({
    'package.json': { workspaces: { packages: ['apps/*'] } },
    'apps/template/package.json': '{ <%= name %> }',
    ...web,
  });
  assert.deepEqual(
    (await project.json('import')).unreadable.map(({ file }) => file),
    ['apps/template/package.json'],
  );
  project.write({ 'axf.workspace.json': { 'x-import-ignore': ['apps/template/*'] } });
  assert.deepEqual(
    (await project.json('import --dry-run')).added.map(({ id }) => id),
    ['workspace.web.dev'],
  );
});

const tasksOf = ({ report }) => report.added.map(({ file, task }) => `${file}#${task}`);

test('Yarn 2 runs no hooks, and its workspaces nest', async () => {
  const project = await imported({
    'package.json': {
      packageManager: 'yarn@4.5.0',
      workspaces: ['a'],
      scripts: { prebuild: 'x', build: 'x' },
    },
    'a/package.json': { workspaces: ['b'] },
    'a/b/package.json': { scripts: { dev: 'x' } },
  });
  assert.deepEqual(tasksOf(project), [
    'package.json#prebuild',
    'package.json#build',
    'a/b/package.json#dev',
  ]);
});

test('npm takes a workspace that a later entry names again', async () => {
  const member = { scripts: { dev: 'x' } };
  const project = await imported({
    'package.json': { workspaces: ['p/*', '!p/b*', 'p/b2'] },
    ...Object.fromEntries(['a', 'b1', 'b2'].map((name) => [`p/${name}/package.json`, member])),
  });
  assert.deepEqual(tasksOf(project), ['p/a/package.json#dev', 'p/b2/package.json#dev']);
});

test('a script that would lose more words takes none', async () => {
  const { report } = await imported({
    'package.json': { scripts: { a: 'ls # all', b: 'if x; then y; fi', c: 'ls' } },
  });
  assert.deepEqual(
    report.added.map(({ withheld }) => withheld.length),
    [1, 1, 0],
  );
});

posixTest(
  'import and the MCP server show the entry that gives a script a file, and that works',
  async () => {
    const project = folderWith({ ...SHOW, 'package.json': { scripts: { test: 'node show.js' } } });
    const [entry] = /"run": .*/.exec((await project.axf('import')).stdout);
    await succeeded(project.axf('promote npm test --to active --side-effects write'));
    const callTest = (args) => withServer(project, {}, ({ call }) => call('npm_test', args));
    assert.ok((await callTest({ rest: ['show.js'] })).outcome.error.hint.includes(entry));
    const module = JSON.parse(project.read('manifests/npm.module.json'));
    Object.assign(module.capabilities.test, JSON.parse(`{${entry}}`));
    await project.write({ 'manifests/npm.module.json': module }).build();
    assert.match((await callTest({ file: 'show.js' })).outcome.data, /SHOWN\["show.js"\]/);
  },
);
