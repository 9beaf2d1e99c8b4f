import { assert, manifest, manifests, Project, succeeded, test, until } from '../../support/rig';

test('build --watch follows edits, new folders, errors, settings and handler modules', async () => {
  const project = new Project();
  const watcher = project.axf('build --watch --json');
  const reports = () =>
    watcher.output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const ids = () =>
    project.has('generated/catalog.json')
      ? Object.keys(JSON.parse(project.read('generated/catalog.json')).capabilities)
      : [];
  const after = async (files, isDone) => {
    const seen = reports().length;
    project.write(files);
    await until(
      () => reports().length > seen && isDone(reports().at(-1)),
      `a build after ${Object.keys(files)}: ${watcher.output.stderr}`,
    );
  };
  try {
    await after({}, ({ ok }) => ok);
    await after(
      { 'manifests/deep/a.json': manifest('workspace.a') },
      () => `${ids()}` === 'workspace.a',
    );
    await after(
      { 'manifests/deep/a.json': '{ "id": ' },
      ({ diagnostics }) => diagnostics[0]?.code === 'invalid-json',
    );
    assert.deepEqual(ids(), ['workspace.a']);
    await after(
      { 'manifests/deep/a.json': manifest('workspace.b') },
      () => `${ids()}` === 'workspace.b',
    );
    await after(
      { 'axf.workspace.json': { include: ['manifests/**/*.json', 'more/*.json'] } },
      ({ ok }) => ok,
    );
    await after(
      { 'more/c.json': manifest('workspace.c'), 'manifests/deep': null },
      () => `${ids()}` === 'workspace.c',
    );
    const handled = manifests(
      manifest('workspace.h', { executionTarget: { module: 'h.mjs', handler: 'run' } }),
    );
    await after(
      { 'h.mjs': 'export const ran = () => 1', ...handled },
      ({ diagnostics }) => diagnostics[0]?.code === 'unknown-handler',
    );
    await after({ 'h.mjs': 'export const run = () => 1' }, ({ ok }) => ok);
  } finally {
    watcher.child.kill();
    await watcher;
  }
  await succeeded(project.axf('build --check'));
});
