import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  assert,
  manifest,
  manifests,
  once,
  Project,
  posixTest,
  scratchFolder,
  test,
} from '../../support/rig';
import { codes, commit, repository } from './support';

const go = (fields = {}) => manifests(manifest('workspace.a.go', fields));
const raised = { sideEffects: 'write' };
const plain = once(() => repository(go()));

test('a base that cannot be read exits 2, before anything is written', async () => {
  const project = await plain();
  project.write({
    'other.json': { name: 'x' },
    'damaged.json': { formatVersion: 1, capabilities: { 'global.a': { id: 'global.a' } } },
  });
  const refusals = {
    'origin/main': /no commit `origin\/main`/,
    '': /is empty/,
    '--output=x': /not `--output=x`/,
    '^main': /no commit/,
    'HEAD:manifests': /no commit/,
    ['0'.repeat(40)]: /no commit/,
    'missing.json': /cannot be read/,
    'other.json': /is not a catalog/,
    'damaged.json': /damaged entry/,
  };
  for (const [against, message] of Object.entries(refusals)) {
    const report = await project.json(['build', '--against', against]);
    assert.equal(report.exit, 2, against);
    assert.match(report.error.message, message);
  }
  assert.ok(!project.has('generated'));
  const env = { GIT_CEILING_DIRECTORIES: join(scratchFolder(), '..') };
  assert.equal((await new Project(go()).axf('build --against main', { env })).code, 2);
});

test('a shallow clone is told how to get the base, and that works', async () => {
  const origin = await repository(go());
  await origin.git('checkout', '-q', '-b', 'topic');
  await commit(origin.write(go(raised)));
  const folder = scratchFolder();
  await origin.git('clone', '-q', '--depth', '1', pathToFileURL(origin.root).href, folder);
  const clone = new Project({}, folder);
  const { exit, error } = await clone.json('build --against origin/main');
  assert.equal(exit, 2);
  assert.match(error.hint, /shallow.*fetch-depth: 0/);
  await clone.git(.../`git (.*?)`/.exec(error.hint)[1].split(' '));
  assert.deepEqual(codes(await clone.json('build --against origin/main')), ['side-effects-raised']);
});

test('`main...` compares with the point where the branch left', async () => {
  const project = await repository(go());
  await project.git('branch', 'topic');
  await commit(project.write(manifests(manifest('workspace.b.go'))));
  await project.git('checkout', '-q', 'topic');
  assert.deepEqual(codes(await project.json('build --against main')), ['capability-removed']);
  assert.deepEqual(codes(await project.json('build --against main...')), []);
});

test('a project in a subfolder, which the base may not have yet, also from a git hook', async () => {
  const top = await repository(manifests(manifest('workspace.outer.go')));
  const include = ['../shared/*.json', 'manifests/**/*.json', '!**/old/**'];
  const files = {
    'axf.workspace.json': { include },
    ...go(),
    'manifests/old/x.json': 'junk',
    'manifests/.x/y.json': 'junk',
  };
  const inner = new Project(files, top.path('packages/é [x]'));
  const first = await inner.json('build --against HEAD');
  assert.deepEqual([first.exit, codes(first)], [0, ['arrives-active', 'partial-comparison']]);

  await commit(top.write({ 'packages/shared/s.JSON': manifest('global.s.go') }));
  inner.write(go(raised));
  const before = await top.git('status', '--porcelain');
  assert.deepEqual(
    codes(await inner.json('build --against HEAD', { env: { GIT_DIR: top.path('.git') } })),
    ['side-effects-raised'],
  );
  assert.deepEqual(await top.git('status', '--porcelain'), before);
});

test('a base that does not compile fails, and its sound files are still compared', async () => {
  const project = await repository({ ...go(), 'manifests/b.json': '{ "id": ' });
  project.write({ ...go(raised), 'manifests/b.json': manifest('workspace.b.go') });
  const report = await project.json('build --against HEAD');
  assert.deepEqual([report.exit, codes(report)], [1, ['base-invalid', 'side-effects-raised']]);
  assert.match(report.diagnostics[0].message, /manifests\/b\.json:1/);
});

test('--check combines with --against, and the catalog about to be replaced can be the base', async () => {
  const project = await (await repository(go())).build();
  const before = project.write(go(raised)).snapshot();
  const checked = await project.json('build --check --against HEAD');
  assert.deepEqual([...new Set(codes(checked))], ['outdated-output', 'side-effects-raised']);
  assert.deepEqual(project.snapshot(), before);
  assert.deepEqual(codes(await project.json('build --against generated/catalog.json')), [
    'partial-comparison',
    'side-effects-raised',
  ]);
});

test('a changed script or handler module is a warning, and none of it runs', async () => {
  const code = (word) =>
    `process.getBuiltinModule('fs').writeFileSync('ran', '');\nexport const go = () => '${word}';\n`;
  const launcher = { command: 'node' };
  const targets = {
    file: { target: { path: 'tools/file.js' }, launcher },
    handler: { module: 'tools/handler.js', handler: 'go' },
    word: { command: 'node', args: ['word.js'], cwd: 'tools' },
    command: { command: './tools/command.js' },
    crlf: { target: { path: 'tools/crlf.js' }, launcher },
    built: { target: { path: 'tools/built.js' }, launcher },
  };
  const scripts = (word) =>
    Object.fromEntries(Object.keys(targets).map((name) => [`tools/${name}.js`, code(word)]));
  const all = Object.entries(targets).map(([name, executionTarget]) =>
    manifest(`workspace.${name}`, { executionTarget }),
  );
  const project = await repository({ ...manifests(...all), ...scripts('old') }, 'built.js\n');
  project.write({
    ...scripts('new'),
    'tools/crlf.js': `\uFEFF${code('old').replaceAll('\n', '\r\n')}`,
  });
  const report = await project.json('build --against HEAD');
  for (const name of ['file', 'handler', 'word', 'command'])
    assert.deepEqual(codes(report, `workspace.${name}`), ['script-changed'], name);
  assert.deepEqual(codes(report, 'workspace.crlf'), []);
  assert.deepEqual(codes(report, 'workspace.built'), ['partial-comparison']);
  assert.deepEqual([report.exit, project.has('ran')], [0, false]);
  assert.equal((await project.axf('build --against HEAD --fail-on warning')).code, 1);
});

posixTest('links in the commit are followed as they are on disk', async () => {
  const launched = {
    executionTarget: { target: { path: 'run.js' }, launcher: { command: 'node' } },
  };
  const project = new Project({
    'real/a.json': manifest('workspace.a.go', launched),
    'one.json': manifest('workspace.b.go'),
    'real.js': '1',
  });
  mkdirSync(project.path('manifests'));
  const links = {
    'manifests/x': '../real',
    'manifests/y': '../real',
    'manifests/b.json': '../one.json',
    'manifests/loop': '.',
    'manifests/self': 'self',
    'manifests/gone': 'nowhere',
    'run.js': 'real.js',
  };
  for (const [name, to] of Object.entries(links)) symlinkSync(to, project.path(name));
  await project.git('init', '-q');
  await commit(project);
  project.write({ 'one.json': manifest('workspace.b.go', raised), 'real.js': '2' });
  assert.deepEqual(codes(await project.json('build --against HEAD')), [
    'script-changed',
    'side-effects-raised',
  ]);
});

const pack = (folder, fields = {}) => ({
  [`${folder}/manifests/p.json`]: manifest('global.p.go', fields),
});
const usesPack = {
  'axf.workspace.json': { packs: ['p'] },
  'package.json': { dependencies: { p: '1' } },
};

test('an installed pack is compared through the committed catalog, or is said not to be', async () => {
  const project = await repository({ ...usesPack, ...pack('node_modules/p') }, 'node_modules\n');
  assert.deepEqual(codes(await project.json('build --against HEAD')), ['partial-comparison']);
  await commit(project);
  project.write({
    ...pack('node_modules/p', raised),
    'package.json': { dependencies: { p: '2' } },
  });
  assert.deepEqual(codes(await project.json('build --against HEAD~1')), ['source-not-compared']);
  assert.deepEqual(codes(await project.json('build --against HEAD')), ['side-effects-raised']);
  project.write({ 'axf.workspace.json': {}, node_modules: null });
  assert.deepEqual(codes(await project.json('build --against HEAD')), ['capability-removed']);
});

test("a pack that is linked from the repository's own packages is read from the commit", async () => {
  const project = await repository({ ...usesPack, ...pack('packages/p') });
  mkdirSync(project.path('node_modules'));
  symlinkSync(project.path('packages/p'), project.path('node_modules/p'), 'junction');
  project.write(pack('packages/p', raised));
  assert.deepEqual(codes(await project.json('build --against HEAD')), ['side-effects-raised']);
});

test('a pack in a submodule is never passed in silence', async () => {
  const project = await repository({ 'axf.workspace.json': { packs: ['./vendor'] } });
  await new Project(pack('.'), project.path('vendor')).git('init', '-q');
  await commit(new Project({}, project.path('vendor')));
  await commit(project);
  assert.deepEqual(codes(await project.json('build --against HEAD')), ['source-not-compared']);
});

test('an imported task whose body changed is a warning, and its neighbours are not', async () => {
  const imported = (task) =>
    manifest(`workspace.npm.${task}`, {
      importedFrom: { runner: 'npm', file: 'package.json', task },
    });
  const scripts = { lint: 'biome check é', test: 'uvu', old: 'true' };
  const project = await repository({
    'package.json': { scripts },
    ...manifests(...Object.keys(scripts).map(imported)),
  });
  project.write({
    'package.json': { scripts: { lint: scripts.lint, test: 'uvu', pretest: 'rm -r data' } },
  });
  const { diagnostics } = await project.json('build --against HEAD');
  assert.deepEqual(
    diagnostics.map(({ code, message }) => `${code} ${message}`),
    [
      'task-gone `workspace.npm.old`: the task `old` in `package.json` no longer exists',
      'task-changed `workspace.npm.old`: the task `old` in `package.json` is gone',
      'task-changed `workspace.npm.test`: the task `test` in `package.json` has changed',
    ],
  );
});

test('a committed catalog that is behind its own sources is not trusted', async () => {
  const project = await new Project({
    ...usesPack,
    ...pack('node_modules/p'),
    ...go(),
    '.gitignore': 'node_modules',
  }).build();
  await project.git('init', '-q');
  await commit(project.write({ 'manifests/workspace.a.go.json': null }));
  assert.deepEqual(codes(await project.json('build --against HEAD')), ['partial-comparison']);
});

test('a moved `outDir` is an error, and `:/text` names a commit', async () => {
  const project = await repository(go());
  project.write({ 'axf.workspace.json': { outDir: 'elsewhere' } });
  const report = await project.json('build --against :/change');
  assert.deepEqual([report.exit, codes(report)], [1, ['out-dir-moved']]);
});

test("a repository of another user's gets git's own remedy", async () => {
  const env = {
    GIT_TEST_ASSUME_DIFFERENT_OWNER: '1',
    GIT_CONFIG_GLOBAL: 'none',
    GIT_CONFIG_NOSYSTEM: '1',
  };
  const { error } = await (await plain()).json('build --against HEAD', { env });
  assert.match(error.hint, /run `git config --global --add safe.directory /);
});

test('a partial clone fetches the sources of the base together', async () => {
  const many = (fields) =>
    manifests(...Array.from({ length: 12 }, (_, index) => manifest(`workspace.a${index}`, fields)));
  const origin = await commit((await repository(many({}))).write(many(raised)));
  await origin.git('config', 'uploadpack.allowFilter', 'true');
  const folder = scratchFolder();
  await origin.git('clone', '-q', '--filter=blob:none', pathToFileURL(origin.root).href, folder);
  const clone = new Project({}, folder);
  const packs = () =>
    readdirSync(clone.path('.git/objects/pack')).filter((name) => name.endsWith('.pack')).length;
  const before = packs();
  assert.equal(codes(await clone.json('build --against HEAD~1')).length, 12);
  assert.equal(packs(), before + 1);
});

test("an importer's pattern may go once the task quotes the value", async () => {
  const entry = (type) =>
    go({
      executionTarget: undefined,
      run: 'just a {v}',
      args: { v: type },
      sideEffects: 'write',
      importedFrom: { runner: 'just', file: 'justfile', task: 'a' },
    });
  const project = await repository({ ...entry('word'), justfile: 'a v:\n  echo {{v}}\n' });
  assert.deepEqual(codes(await project.write(entry('string')).json('build --against HEAD')), [
    'argument-widened',
    'pattern-loosened',
    'task-unsafe',
  ]);
  project.write({ justfile: 'a v:\n  echo {{quote(v)}}\n' });
  assert.deepEqual(codes(await project.json('build --against HEAD')), [
    'argument-widened',
    'task-changed',
  ]);
});
