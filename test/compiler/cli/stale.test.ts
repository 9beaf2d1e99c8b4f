import { assert, built, manifest, manifests, Project, succeeded, test } from '../../support/rig';

const mount = {
  toolspace: 'box',
  moduleMounts: { a: { source: 'workspace.a', capabilities: ['one'] } },
};
const sources = {
  ...manifests(manifest('workspace.a.one'), manifest('workspace.b'), manifest('toolspace.box.own')),
  'manifests/box.mount.json': mount,
  'axf.workspace.json': {},
};

test('a call is refused when a file behind it has changed, and only then', async () => {
  const project = await built(sources);
  const paths = ['a one', 'box a one', 'box own', 'b'];
  for (const [file, content, stale] of [
    [
      'manifests/workspace.a.one.json',
      manifest('workspace.a.one', { sideEffects: 'write' }),
      ['a one', 'box a one'],
    ],
    ['manifests/workspace.a.one.json', null, ['a one', 'box a one']],
    [
      'manifests/box.mount.json',
      { ...mount, policies: ['require_confirmation'] },
      ['box a one', 'box own'],
    ],
    ['axf.workspace.json', { prefer: [] }, paths],
    ['axf.workspace.json', '{ broken', paths],
    ['manifests/new.json', manifest('workspace.new'), []],
  ]) {
    project.write({ [file]: content });
    const lines = [...paths.map((path) => `run ${path}`), 'inspect a one', 'run new', 'list'];
    const results = await Promise.all(lines.map((line) => project.json(line)));
    for (const [index, { error }] of results.entries()) {
      const isStale =
        /new|list/.test(lines[index]) || stale.includes(lines[index].replace(/^\w+ /, ''));
      assert.equal(
        error?.code,
        isStale ? 'stale_catalog' : undefined,
        `${lines[index]} after ${file}`,
      );
      if (isStale)
        assert.ok(error.message.includes(file) && error.hint.includes('axf build'), error.message);
    }
    project.write({ [file]: sources[file] ?? null });
  }
  await succeeded(project.axf('list'));
});

test('a project that was never built says so', async () => {
  for (const line of ['run b', 'inspect b', 'list']) {
    assert.equal((await new Project(sources).json(line)).error.code, 'missing_catalog');
  }
});

test('a checkout that turns every file to CRLF still runs and passes --check', async () => {
  const project = await built(sources);
  const files = Object.entries(project.snapshot('.'));
  project.write(
    Object.fromEntries(files.map(([name, text]) => [name, text.replaceAll('\n', '\r\n')])),
  );
  for (const line of ['run box a one', 'list', 'build --check']) await succeeded(project.axf(line));
  await succeeded(project.script('await capabilities.b()'));
});
