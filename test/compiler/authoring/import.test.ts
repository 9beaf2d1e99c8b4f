import * as fc from 'fast-check';
import { catalogOf, folderWith, imported } from '../../support/importing';
import { assert, manifest, manifests, Project, test } from '../../support/rig';

const MODULE = 'manifests/make.module.json';
const idsOf = (list) => list.map(({ id }) => id);

test('where there are no tasks, nothing is written', async () => {
  const project = folderWith({});
  const { code, stdout } = await project.axf('import');
  assert.deepEqual([code, project.snapshot('.')], [0, {}]);
  assert.match(stdout, /^Found no tasks/);
});

test('--dry-run and --check write nothing, and runners can be chosen', async () => {
  const project = folderWith({ Makefile: 'a:\n', justfile: 'b:\n' });
  const dry = await project.json('import --dry-run just');
  assert.deepEqual([dry.exit, idsOf(dry.added)], [0, ['workspace.just.b']]);
  assert.equal((await project.json('import --check')).exit, 1);
  assert.deepEqual(Object.keys(project.snapshot('.')), ['Makefile', 'justfile']);
  assert.match((await project.axf('import jsut')).stderr, /did you mean `just`/);
});

test('a second run only inserts, and what it adds is a draft whatever the others share', async () => {
  const origin = '"importedFrom": { "runner": "make", "file": "Makefile", "task": "a" }';
  const lines = (...more) =>
    [
      '\ufeff// Ours',
      '{',
      '\t"module": "workspace.chores",',
      '\t"shared": { "sideEffects": "read", "lifecycleState": "active", "executionTarget": { "command": "make" } },',
      '\t"capabilities": {',
      ...more,
    ].join('\r\n');
  const entry = `\t\t"renamed": { "summary": "Edited", ${origin} }`;
  const project = new Project({
    Makefile: 'a:\nb:\n',
    'manifests/x/ours.module.json': lines(`${entry} // Keep`, '\t}', '}'),
  });
  assert.deepEqual(idsOf((await project.json('import')).added), ['workspace.chores.b']);
  const text = project.read('manifests/x/ours.module.json');
  assert.ok(text.startsWith(lines(`${entry}, // Keep`, '\t\t"b": {', '\t\t\t"summary"')), text);
  assert.ok(text.endsWith('\r\n\t\t}\r\n\t}\r\n}') && !/[^\r]\n/.test(text), text);
  const { sideEffects, lifecycleState } = catalogOf(project)['workspace.chores.b'];
  assert.deepEqual([sideEffects, lifecycleState], ['unknown', 'draft']);
  const before = project.snapshot('.');
  assert.deepEqual([(await project.json('import')).files, project.snapshot('.')], [[], before]);
});

test('a module that was emptied is filled again', async () => {
  const project = new Project({
    Makefile: 'a:\n',
    [MODULE]: '{ "module": "workspace.make", "capabilities": { /* none */ }, }',
  });
  const { exit, files } = await project.json('import');
  assert.deepEqual(
    [exit, files, Object.keys(catalogOf(project))],
    [0, [MODULE], ['workspace.make.a']],
  );
});

test('a module whose shared fields do not suit a draft is left alone', async () => {
  const project = await imported({ Makefile: 'a:\n' });
  const module = JSON.parse(project.read(MODULE));
  module.shared = { policies: ['require_read_only'] };
  module.capabilities.a.sideEffects = 'read';
  const before = project.write({ [MODULE]: module, Makefile: 'a:\nb:\n' }).read(MODULE);
  const { exit, files } = await project.json('import');
  assert.deepEqual(
    [exit, files, project.read(MODULE)],
    [0, ['manifests/make-2.module.json'], before],
  );
});

test('--check follows a moved capability, and fails for a new task or one that has gone', async () => {
  const importedFrom = { runner: 'make', file: 'Makefile', task: 'a' };
  const project = new Project({
    Makefile: 'a:\n',
    'sub/Makefile': 'c:\n',
    ...manifests(
      manifest('global.moved', { importedFrom }),
      manifest('global.sub', {
        importedFrom: { ...importedFrom, file: 'sub/Makefile', task: 'c' },
      }),
    ),
  });
  assert.equal((await project.axf('import --check')).code, 0);
  const { code, stderr } = await project.write({ Makefile: 'b:\n' }).axf('import --check');
  assert.equal(code, 1);
  assert.match(stderr, /Makefile#b has no capability/);
  assert.match(stderr, /Makefile#a is gone, but `global.moved` in manifests\/global.moved.json/);
  project.write({
    Makefile: 'a:\nb:\n',
    'axf.workspace.json': { 'x-import-ignore': ['Makefile#b*'] },
  });
  assert.equal((await project.axf('import --check')).code, 0);
  project.write({ 'axf.workspace.json': { 'x-import-ignore': 'Makefile' } });
  assert.equal((await project.axf('import --check')).code, 2);
});

test('IDs clash with nothing, and take no short path', async () => {
  const scripts = Object.fromEntries(
    [
      'test:unit',
      'test-unit',
      'testUnit',
      'test',
      'a-2',
      'a2',
      'größe',
      '构建',
      'db',
      'then',
      'constructor',
    ].map((name) => [name, 'x']),
  );
  const member = (name) => ({ name, scripts: { a: 'x' } });
  const project = await imported({
    'axf.workspace.json': {},
    ...manifests(
      manifest('global.make'),
      manifest('global.npm.db.migrate'),
      manifest('workspace.npm.test'),
    ),
    Makefile: 'test:\n',
    'package.json': { scripts, workspaces: ['p/*'] },
    'p/1/package.json': member('@a/utils'),
    'p/2/package.json': member('@b/utils'),
    'p/global/package.json': member('global'),
    'p/just/package.json': member('just'),
  });
  assert.deepEqual(
    project.report.diagnostics.filter(({ code }) => /path|id/.test(code)),
    [],
  );
  assert.deepEqual(
    project.report.added.map(({ id }) => id.slice('workspace.'.length)),
    [
      'npm.test-unit-2',
      'npm.test-unit',
      'npm.test-unit-3',
      'npm.test-2',
      'npm.a-2',
      'npm.a2-2',
      'npm.grosse',
      'npm.task',
      'npm.db-2',
      'npm.then',
      'npm.constructor',
      'utils.a',
      'p-2.a',
      'p-global.a',
      'p-just.a',
      'make-tasks.test',
    ],
  );
});

test('scripts with any names and text give a project that builds', async () => {
  const text = fc.oneof(fc.string({ unit: 'binary', maxLength: 300 }), fc.string({ maxLength: 4 }));
  const scripts = Object.fromEntries(
    await fc.sample(fc.tuple(text, text), { seed: 6, numRuns: 850 }),
  );
  const project = await imported({
    'package.json': { scripts: { ...scripts, 'a\0': 'x', '\ud800': 'x', b: '\ud800\x1b[2J' } },
  });
  assert.ok(project.report.added.length > 500);
  assert.equal((await project.axf('import --check')).code, 0);
});

test('new files go where `include` looks, and point editors at the installed schemas', async () => {
  const project = new Project({
    'axf.workspace.json': {
      include: ['one.json', 'old/*.json', '!old/**', '{tools,ci}/*/axf/*.json'],
    },
    Makefile: 'a:\n',
  }).link();
  const [file] = (await project.json('import')).files;
  assert.match(file, /^(tools|ci)\/project\/axf\/make.module.json$/);
  assert.equal(
    JSON.parse(project.read(file)).$schema,
    '../../../node_modules/axf-compiler/dist/schemas/module.schema.json',
  );
  assert.deepEqual(Object.keys(catalogOf(project)), ['workspace.make.a']);
  project.write({ 'axf.workspace.json': { include: ['*.axf.json'] } });
  assert.match(
    (await project.axf('import')).stderr,
    /`include` in axf.workspace.json would find no new file/,
  );
});

test('a project with errors is not touched', async () => {
  const project = new Project({ Makefile: 'a:\n', 'manifests/x.json': '{' });
  const { exit, diagnostics } = await project.json('import');
  assert.deepEqual([exit, diagnostics[0].code, project.has(MODULE)], [1, 'invalid-json', false]);
});
