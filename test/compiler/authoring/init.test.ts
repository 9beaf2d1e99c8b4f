import { mkdirSync } from 'node:fs';
import { folderWith } from '../../support/importing';
import { assert, manifest, manifests, once, Project, succeeded, test } from '../../support/rig';

const withRepo = () =>
  new Project(manifests(manifest('global.repo.status'), manifest('global.repo.log')));

test('an empty folder gets a starter that runs with no other program', async () => {
  const project = folderWith({});
  const { stdout } = await succeeded(project.axf('init'));
  assert.match(
    stdout,
    /Next:\n {2}axf run hello .*\n {2}axf import .*\n {2}axf init capability .*\n$/,
  );
  assert.equal(project.read('axf.workspace.json'), '{}\n');
  assert.equal((await project.axf('run hello', { env: { PATH: '' } })).stdout, 'Hello from axf\n');

  const before = project.snapshot('.');
  mkdirSync(project.path('sub'));
  const again = await succeeded(project.axf('init', { cwd: project.path('sub') }));
  assert.match(again.stdout, /is already an axf project\n.*--project-root \./);
  assert.deepEqual(project.snapshot('.'), before);
});

test("other tools' folders are left alone", async () => {
  const theirs = {
    'manifests/pod.json': '{ "kind": "Pod" }',
    'generated/index.mjs': 'export {}',
    'axf-generated': 'a file',
  };
  const project = folderWith(theirs);
  assert.deepEqual((await project.json('init')).files, [
    'axf.workspace.json',
    'axf-manifests/hello.json',
    '.gitattributes',
  ]);
  assert.deepEqual(JSON.parse(project.read('axf.workspace.json')), {
    include: ['axf-manifests/**/*.json'],
    outDir: 'axf-generated-2',
  });
  assert.deepEqual(
    {
      ...project.snapshot('manifests'),
      ...project.snapshot('generated'),
      'axf-generated': project.read('axf-generated'),
    },
    theirs,
  );
  await succeeded(project.axf('run hello'));
});

test('so is an ignored folder that their next run will make', async () => {
  const project = folderWith({ '.gitignore': 'dist\r\n/generated/\r\n' });
  await succeeded(project.axf('init'));
  assert.ok(project.has('axf-generated/catalog.json'));
});

test('manifests that are already there are adopted, with no starter', async () => {
  const project = await folderWith(manifests(manifest('workspace.mine'))).build();
  assert.deepEqual((await project.json('init')).files, ['axf.workspace.json', '.gitattributes']);
  assert.equal(project.read('axf.workspace.json'), '{}\n');
});

test('a package is told how to get typed calls', async () => {
  const project = folderWith({ 'package.json': {}, 'pnpm-workspace.yaml': '' });
  assert.match((await project.axf('init')).stdout, /run `pnpm add -D -w <tarball or git URL>`/);
});

test('with the package installed, files point at its schemas and wrappers work', async () => {
  const project = folderWith({ 'package.json': {} }).link();
  assert.match((await project.axf('init')).stdout, /For typed calls: import/);
  for (const [folder, file] of [
    ['.', 'axf.workspace.json'],
    ['manifests', 'hello.json'],
  ]) {
    const { $schema } = JSON.parse(project.read(`${folder}/${file}`));
    assert.ok($schema.startsWith('.') && project.has(`${folder}/${$schema}`), $schema);
  }
  await succeeded(project.script("assert.equal(await capabilities.hello(), 'Hello from axf')"));
});

test('a draft capability builds and runs, with a command or without', async () => {
  const project = folderWith({});
  await succeeded(project.axf(['init', 'capability', 'db.migrate', '--', 'node', '-p', '"a b"']));
  await succeeded(project.axf('init capability global.a.mount'));
  assert.equal((await project.json('run db migrate')).error.code, 'lifecycle_denied');
  assert.equal((await project.json('run --any-lifecycle --yes db migrate')).data, 'a b\n');
  assert.equal((await project.json('run --any-lifecycle --yes a mount')).ok, true);
});

test('a mount builds, with modules or without', async () => {
  const project = withRepo();
  await succeeded(project.axf('init mount agent repo'));
  await succeeded(project.axf('init mount empty'));
  assert.equal((await project.json('run agent repo log')).id, 'toolspace.agent.repo.log');
});

const shared = once(() => withRepo().write({ 'manifests/old.mount.json': { toolspace: 'old' } }));
for (const [line, message] of [
  ['capability global.repo.log', /declared twice/],
  ['capability global.repo', /is a prefix of/],
  ['capability repo.log', /`global.repo.log` would lose its short path/],
  ['capability Db:migrateAll', /did you mean `workspace.db.migrate-all`/],
  ['capability ../x', /not a valid ID/],
  ['capability a git', /no place for `git`/],
  ['capability', /needs a name/],
  ['mount old', /nothing was written/],
  ['mount My_Tools', /`my-tools`/],
  ['mount agent rpeo', /did you mean `repo`/],
  ['moutn a', /did you mean `mount`/],
]) {
  test(`init ${line} is refused, and writes nothing`, async () => {
    const before = shared().snapshot('.');
    const { code, stderr } = await shared().axf(`init ${line}`);
    assert.match(stderr, message);
    assert.deepEqual([code, shared().snapshot('.')], [2, before]);
  });
}
