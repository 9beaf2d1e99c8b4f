import {
  AWKWARD,
  assertShows,
  call,
  catalogOf,
  folderWith,
  imported,
  skipsOf,
} from '../../support/importing';
import { assert, once, posixTest, test } from '../../support/rig';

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
