import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { saveFiles } from '../../../compiler/authoring/edit/save-files';
import {
  assert,
  manifest,
  manifests,
  Project,
  posixTest,
  succeeded,
  test,
} from '../../support/rig';

const draft = (id, fields = {}) => manifest(id, { lifecycleState: 'draft', ...fields });
const moved = ({ moved }) => moved.map(({ id, to }) => `${id} ${to}`);

const WRITTEN = [
  '\uFEFF// Café',
  '{',
  '\t"id": "workspace.a.go",',
  '\t"sideEffects": "unknown", // not sure',
  '\t"summary": "Go",',
  '\t"executionTarget": {"command":"node",   "args":["-v"]},',
  '}',
].join('\r\n');

test('a draft goes to deprecated and back, and nothing else in its file changes', async () => {
  const project = new Project({
    'manifests/a.json': WRITTEN,
    ...manifests(manifest('workspace.b.go')),
  });
  const withLines = (...lines) =>
    WRITTEN.replace('"unknown", // not sure', ['"read", // not sure', ...lines].join('\r\n\t'));

  const refused = await project.axf('promote a go');
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /add --side-effects.*no file was changed/s);
  assert.deepEqual([project.read('manifests/a.json'), project.has('generated')], [WRITTEN, false]);

  await succeeded(project.axf('promote a go --side-effects read'));
  assert.equal(project.read('manifests/a.json'), withLines('"lifecycleState": "reviewed",'));
  await succeeded(project.axf('promote workspace.a.go'));
  await succeeded(project.axf('run a go'));
  assert.match((await project.json('promote a.go')).error.hint, /--reason/);

  await succeeded(
    project.axf(['promote', 'a.go', '--reason', 'too "slow"', '--replaced-by', 'b go']),
  );
  const deprecation =
    '"deprecation": { "reason": "too \\"slow\\"", "replacedBy": "workspace.b.go" },';
  assert.equal(
    project.read('manifests/a.json'),
    withLines('"lifecycleState": "deprecated",', deprecation),
  );
  await succeeded(project.axf('demote a.go'));
  assert.equal(project.read('manifests/a.json'), withLines('"lifecycleState": "active",'));
});

test('in a module only the chosen entries change, though the state is shared', async () => {
  const { id: _, ...shared } = draft('', { sideEffects: 'unknown' });
  const capabilities = { one: {}, two: { sideEffects: 'none' }, three: {} };
  const project = new Project({
    'manifests/m.module.json': { module: 'workspace.m', shared, capabilities },
  });
  await succeeded(project.axf('promote m.{one,two} --to active --side-effects write'));
  const file = JSON.parse(project.read('manifests/m.module.json'));
  assert.deepEqual(file.shared, shared);
  assert.deepEqual(file.capabilities, {
    one: { sideEffects: 'write', lifecycleState: 'active' },
    two: { sideEffects: 'none', lifecycleState: 'active' },
    three: {},
  });
});

test('a glob moves each one step, deprecates none, and passes over mounts and packs', async () => {
  const project = new Project({
    'axf.workspace.json': { packs: ['p', './local'], gate: { minLifecycle: 'active' } },
    'node_modules/p/manifests/p.json': draft('global.p.go'),
    'local/manifests/l.json': draft('global.l.go'),
    'manifests/t.mount.json': {
      toolspace: 't',
      moduleMounts: { a: { source: 'global.a', capabilities: ['go'] } },
    },
    ...manifests(draft('global.a.go', { lifecycleState: 'reviewed' }), manifest('workspace.done')),
  });
  const before = project.snapshot('.');
  const refusals = {
    'promote t a go': /run `axf promote global.a.go`/,
    'promote t.*': /run `axf promote global.a.go`/,
    'promote p go': /pack's own project/,
    'promote a og': /did you mean `a go`/,
    'promote x*': /no capability matches/,
    'promote a.go l.go': /one quoted glob/,
    'promote done --to draft': /axf demote/,
    'promote l go --to deprecated': /would let it run/,
    'promote done --replaced-by a.go': /needs a reason/,
    'promote a go --side-effects none': /only replaces `unknown`/,
  };
  for (const [line, expected] of Object.entries(refusals)) {
    const { code, stderr } = await project.axf(line);
    assert.equal(code, 2, line);
    assert.match(stderr, expected);
  }
  const planned = await project.json('promote * --dry-run');
  assert.deepEqual(project.snapshot('.'), before);

  const report = await project.json('promote *');
  assert.deepEqual(
    [report.exit, moved(report)],
    [0, ['global.a.go active', 'global.l.go reviewed']],
  );
  assert.deepEqual(report.moved, planned.moved);
  assert.deepEqual(
    report.skipped.map(({ id }) => id),
    ['global.p.go', 'toolspace.t.a.go', 'workspace.done'],
  );
  assert.deepEqual(
    report.diagnostics.map(({ code, severity }) => `${severity} ${code}`),
    Array(2).fill('warning below-min-lifecycle'),
  );
  await succeeded(project.axf('run t a go'));
});

test('no file changes when one result would not build, or the output cannot be written', async () => {
  const project = new Project(
    manifests(draft('workspace.a'), draft('workspace.b', { sideEffects: 'unknown' })),
  );
  const before = project.snapshot('manifests');
  assert.equal((await project.axf('promote *')).code, 1);
  const blocked = await project.write({ 'generated/index.mjs': 'mine' }).json('promote a');
  assert.deepEqual([blocked.exit, blocked.diagnostics[0].code], [1, 'foreign-file']);
  assert.deepEqual(project.snapshot('manifests'), before);
});

test('files are saved all or none', () => {
  const project = new Project({ a: 'old', b: 'old' });
  const edit = (name, after, before = 'old') => ({ name, before, after });
  assert.throws(
    () => saveFiles(project.root, [edit('a', 'new'), edit('b', 'new', 'older')]),
    /just changed/,
  );
  assert.throws(
    () => saveFiles(project.root, [edit('a', 'new'), { name: 'b/c', after: 'new' }]),
    /b\/c cannot be saved/,
  );
  assert.deepEqual([project.read('a'), project.read('b')], ['old', 'old']);
});

posixTest('a linked manifest stays a link, and keeps its mode', async () => {
  const project = new Project({ 'real.json': draft('workspace.a'), 'manifests/.keep': '' });
  symlinkSync('../real.json', project.path('manifests/a.json'));
  chmodSync(project.path('real.json'), 0o640);
  await succeeded(project.axf('promote a'));
  assert.ok(lstatSync(project.path('manifests/a.json')).isSymbolicLink());
  assert.equal(statSync(project.path('real.json')).mode & 0o777, 0o640);
  assert.match(project.read('real.json'), /"reviewed"/);
});
