import { argsSchema, assert, built, manifest, manifests, Project, test } from '../../support/rig';

const named = (...ids) =>
  manifests(
    ...ids.map((id) =>
      manifest(id, {
        argsSchema: argsSchema({ word: { type: 'string' } }),
        argMap: { word: { position: 0 } },
      }),
    ),
  );
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const resolved = async (project, path) => {
  const { id, error } = await project.json(`run --dry-run ${path}`);
  return error?.code ?? id;
};

test('IDs must be distinct, in camelCase too, and none a prefix of another', async () => {
  const project = new Project({
    ...named('workspace.a', 'workspace.b-1', 'workspace.b1', 'workspace.c', 'workspace.c.d'),
    'manifests/again.json': manifest('workspace.a'),
  });
  assert.deepEqual(codes(await project.json('build')), [
    'duplicate-id',
    'duplicate-id',
    'id-prefix',
  ]);
});

test('a contested short path goes to nobody until `prefer` picks', async () => {
  const project = new Project(
    named('global.repo.status', 'workspace.repo.status', 'global.db', 'workspace.db.reset'),
  );
  const report = await project.json('build');
  assert.deepEqual([report.exit, new Set(codes(report))], [0, new Set(['ambiguous-path'])]);
  const { error } = await project.json('run repo status');
  assert.match(error.message, /`global\.repo\.status` or `workspace\.repo\.status`/);
  const paths = ['repo status', 'db', 'db reset', 'global.db reset', 'workspace.repo.status'];
  const all = () => Promise.all(paths.map((path) => resolved(project, path)));
  assert.deepEqual(await all(), [
    'ambiguous_path',
    'ambiguous_path',
    'ambiguous_path',
    'global.db',
    'workspace.repo.status',
  ]);

  project.write({
    'axf.workspace.json': { prefer: ['workspace.repo.status', 'workspace.db.reset'] },
  });
  assert.deepEqual(codes(await project.json('build')), []);
  assert.deepEqual(await all(), [
    'workspace.repo.status',
    'ambiguous_path',
    'workspace.db.reset',
    'global.db',
    'workspace.repo.status',
  ]);

  project.write({
    'axf.workspace.json': { prefer: ['global.db', 'workspace.db.reset', 'global.repo.status'] },
  });
  assert.deepEqual(codes(await project.json('build')), ['invalid-prefer', 'invalid-prefer']);
});

test('a bare word after the path is an argument, and never a file name', async () => {
  const project = await built(named('workspace.show'));
  assert.equal(await resolved(project, 'show status'), 'workspace.show');
  for (const path of ['../catalog', 'workspace./../x', 'Show', 'a'.repeat(300)]) {
    assert.equal(await resolved(project, path), 'unknown_capability');
  }
});
