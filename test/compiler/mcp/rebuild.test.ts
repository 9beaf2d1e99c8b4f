import { CLIENTS, JOB_TOOLS, withServer } from '../../support/mcp';
import { assert, built, manifest, manifests, Project, test, until } from '../../support/rig';

for (const client of CLIENTS) {
  test(`${client}: a stale entry is refused alone, and a rebuild is picked up and announced`, async () => {
    const project = await built(manifests(manifest('workspace.a'), manifest('workspace.b')));
    await withServer(project, { client }, async (session) => {
      const { call, names } = session;
      if (client === '2026-07-28') await session.client.listen({ toolsListChanged: true });
      assert.deepEqual(await names(), ['a', 'b']);
      project.write({
        'manifests/workspace.a.json': '{ broken',
        ...manifests(manifest('workspace.c')),
      });
      const { error } = await project.json('run a');
      assert.deepEqual((await call('a')).outcome.error, {
        ...error,
        hint: `for a person to do: ${error.hint}`,
      });
      assert.equal((await call('a')).code, 'stale_catalog');
      assert.equal((await call('b')).outcome.ok, true);

      await project.write({ 'manifests/workspace.a.json': null }).build();
      assert.equal((await call('c')).outcome.ok, true);
      await until(() => session.changes > 0, 'the notice');
      assert.deepEqual(await names(), ['b', 'c']);
      await assert.rejects(call('a'), { code: -32602 });
    });
  });
}

test('the server starts without a catalog, is direct up to 40 capabilities, and keeps its mode', async () => {
  const forty = Array.from({ length: 40 }, (_, index) => manifest(`workspace.job${index}`));
  const project = new Project(manifests(...forty));
  await withServer(project, { client: '1.x' }, async ({ call, names }) => {
    assert.equal((await names()).length, 5);
    assert.match((await call('search', { query: 'job' })).text, /missing_catalog.*\n.*axf build/);
    await project.build();
    assert.equal((await names()).length, 5);

    await withServer(project, {}, async (direct) => {
      assert.equal((await direct.names()).length, 40);
      await project.write(manifests(manifest('workspace.more'))).build();
      assert.equal((await direct.names()).length, 41);
      assert.equal((await direct.call('job7')).outcome.ok, true);
    });
    assert.equal((await withServer(project, {}, (later) => later.names())).length, 5);

    project.write(manifests(manifest('workspace.unbuilt')));
    assert.match((await call('run', { id: 'unbuilt' })).text, /changed since the last `axf build`/);
    project.write({ 'generated/axf/workspace.job1.json': '{' });
    assert.equal((await call('run', { id: 'job1' })).code, 'missing_catalog');
    assert.equal((await call('run', { id: 'more' })).outcome.ok, true);
    project.write({ 'generated/catalog.json': '{' });
    assert.match((await call('run', { id: 'more' })).text, /catalog.json is damaged/);
  });
});

test('an entry that a build has moved out of the fence is gone, even before catalog.json says so', async () => {
  const project = await built(manifests(manifest('workspace.a')));
  const catalog = project.read('generated/catalog.json');
  const args = ['--tools', 'router', '--max-side-effects', 'read'];
  await withServer(project, { args }, async ({ call }) => {
    assert.equal((await call('run', { id: 'a' })).outcome.ok, true);
    await project.write(manifests(manifest('workspace.a', { sideEffects: 'write' }))).build();
    // A build renames catalog.json into place after the entries.
    project.write({ 'generated/catalog.json': catalog });
    for (const tool of ['run', 'inspect'])
      assert.equal((await call(tool, { id: 'a' })).code, 'unknown_capability');
  });
});

test('over a thousand tools come in pages, each once', async () => {
  const { id: _, ...shared } = manifest('');
  const names = Array.from({ length: 1005 }, (_, index) => `c${1000 + index}`);
  const capabilities = Object.fromEntries(names.map((name) => [name, {}]));
  const project = await built({
    'manifests/all.module.json': { module: 'workspace', shared, capabilities },
  });
  await withServer(project, { client: '1.x', args: ['--tools', 'direct'] }, async ({ client }) => {
    const first = await client.listTools();
    const second = await client.listTools({ cursor: first.nextCursor });
    assert.deepEqual([first.tools.length, second.nextCursor], [1000, undefined]);
    assert.deepEqual(
      [...first.tools, ...second.tools].map(({ name }) => name),
      names.toSpliced(998, 0, ...JOB_TOOLS),
    );
    for (const cursor of ['', 'x', '0', '5', '-1000', '2000', '1e3'])
      await assert.rejects(client.listTools({ cursor }), { code: -32602 }, cursor);
  });
});

for (const client of CLIENTS) {
  test(`${client}: a client that has listed nothing is told of a build too`, async () => {
    const project = await built(manifests(manifest('workspace.a')));
    await withServer(project, { client }, async (session) => {
      if (client === '2026-07-28') await session.client.listen({ toolsListChanged: true });
      await project.write(manifests(manifest('workspace.b'))).build();
      await until(() => session.changes > 0, 'the notice');
    });
  });
}
