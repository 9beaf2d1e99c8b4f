import { withServer } from '../../support/mcp';
import { assert, built, manifest, manifests, Project, succeeded, test } from '../../support/rig';
import { commit } from '../gate/support';

const mount = {
  toolspace: 'box',
  moduleMounts: { a: { source: 'workspace.a', capabilities: ['one'] } },
};
const sources = {
  ...manifests(manifest('workspace.a.one'), manifest('workspace.b'), manifest('toolspace.box.own')),
  'manifests/box.mount.json': mount,
  'axf.workspace.json': {},
};

test('a call is refused when a declaration behind it has changed, and only then', async () => {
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
    ['axf.workspace.json', { include: ['manifests/**/*.json', '!**/workspace.b.json'] }, ['b']],
    [
      'manifests/workspace.b.json',
      JSON.stringify(manifest('workspace.b')).replace('{', '{"sideEffects":"write",'),
      ['b'],
    ],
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

const { id: _, summary: __, ...shared } = manifest('');
const moduleWith = (changes = {}) => {
  const names = Array.from({ length: 34 }, (_, index) => `c${10 + index}`);
  const capabilities = Object.fromEntries(
    names.map((name) => [name, { summary: name, ...changes[name] }]),
  );
  return { 'manifests/m.module.json': { module: 'workspace.m', shared, capabilities } };
};

test('one edit in a module leaves its siblings running, and changes three generated files', async () => {
  const project = await built(moduleWith());
  const before = project.snapshot();
  project.write(moduleWith({ c20: { summary: 'New' } }));
  assert.equal((await project.json('run m c20')).error.code, 'stale_catalog');
  await succeeded(project.axf('run m c21'));
  const after = (await project.build()).snapshot();
  assert.deepEqual(
    Object.keys(after).filter((name) => after[name] !== before[name]),
    ['generated/axf/workspace.m.c20.json', 'generated/catalog.json', 'generated/index.d.mts'],
  );
});

test('branches that edit neighbouring entries of one module merge, and pass --check', async () => {
  const project = await built(moduleWith());
  await project.git('init', '-q', '-b', 'main');
  await (await commit(project)).git('checkout', '-q', '-b', 'other');
  await commit(await project.write(moduleWith({ c20: { summary: 'One' } })).build());
  await project.git('checkout', '-q', 'main');
  await commit(await project.write(moduleWith({ c21: { summary: 'Two' } })).build());
  await project.git('merge', '--no-edit', 'other');
  await succeeded(project.axf('build --check'));
});

test('a formatter, a comment, an `x-` key or an unrelated setting makes nothing stale', async () => {
  const project = await built(sources);
  for (const [name, value] of Object.entries(sources))
    project.write({
      [name]: `// why\n${JSON.stringify({ 'x-note': 1, ...value }).replace(/}$/, ',}')}`,
    });
  project.write({
    'axf.workspace.json': { gate: { requireOwner: false }, secretEnv: ['X'], prefer: [] },
  });
  for (const line of ['run box a one', 'run box own', 'list', 'doctor', 'build --check'])
    await succeeded(project.axf(line));
});

test('wrappers refuse what the sources no longer say, in a process that has called it too', async () => {
  const project = await built(sources);
  await succeeded(
    project.script(`
      import { execFileSync } from 'node:child_process';
      import { readFileSync, rmSync, writeFileSync } from 'node:fs';
      const codeOf = async (wrapper) => (await wrapper.attempt()).error?.code;
      const trusting = createCapabilities({ trustBuild: true });
      for (const [file, change] of [
        ['manifests/workspace.b.json', (text) => text.replace('"read"', '"none"')],
        ['manifests/workspace.b.json', () => null],
        ['axf.workspace.json', () => '{ "outDir": "elsewhere" }'],
        ['axf.workspace.json', () => null],
      ]) {
        const text = readFileSync(file, 'utf8');
        assert.equal(await codeOf(capabilities.b), undefined);
        change(text) === null ? rmSync(file) : writeFileSync(file, change(text));
        assert.equal(await codeOf(capabilities.b), 'stale_catalog');
        assert.throws(() => byId['workspace.b'].plan(), { code: 'stale_catalog' });
        assert.equal(await codeOf(trusting.b), undefined);
        writeFileSync(file, text);
      }
      const file = 'manifests/workspace.b.json';
      writeFileSync(file, readFileSync(file, 'utf8').replace('"read"', '"destructive"'));
      execFileSync(process.execPath, ['node_modules/axf-compiler/dist/axf.cjs', 'build']);
      assert.equal(await codeOf(capabilities.b), 'confirmation_required');`),
  );
});

test('an edit that keeps the size and the modification time of a long-settled file is seen', async () => {
  const project = await built(sources);
  await succeeded(
    project.script(`
      import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
      const file = 'manifests/workspace.b.json';
      utimesSync(file, 1000, 1000);
      const { now } = Date;
      Date.now = () => now() + 60_000;
      await capabilities.b();
      await capabilities.b();
      writeFileSync(file, readFileSync(file, 'utf8').replace('"read"', '"none"'));
      utimesSync(file, 1000, 1000);
      await assert.rejects(capabilities.b(), { code: 'stale_catalog' });`),
  );
});

test('a new mount file with policies makes its toolspace stale everywhere', async () => {
  const project = await built(
    manifests(manifest('toolspace.prod.deploy'), manifest('workspace.b')),
  );
  const mountFile = 'manifests/deep/prod.mount.json';
  const text = JSON.stringify({ toolspace: 'prod', policies: ['require_confirmation'] });
  await withServer(project, {}, async ({ call, names }) => {
    assert.equal((await call('prod_deploy')).outcome.ok, true);
    await succeeded(
      project.script(`
        import { mkdirSync, writeFileSync } from 'node:fs';
        const { now } = Date;
        Date.now = () => now() + 60_000;
        await capabilities.prod.deploy();
        mkdirSync('manifests/deep');
        writeFileSync('${mountFile}', '${text}');
        await assert.rejects(capabilities.prod.deploy(), { code: 'stale_catalog' });`),
    );
    assert.equal((await call('prod_deploy')).code, 'stale_catalog');
    assert.deepEqual(await names(), ['b']);
  });
  for (const line of ['run prod deploy', 'list'])
    assert.match((await project.json(line)).error.message, /prod.mount.json/);
  assert.equal((await project.json('doctor')).catalog.state, 'stale');
  await succeeded(project.axf('run b'));
});

test('after a merge that gives one path to two IDs, neither runs by that path', async () => {
  const project = await built(manifests(manifest('global.db')));
  const other = await built(manifests(manifest('workspace.db.reset')));
  project.write({
    ...other.snapshot('manifests'),
    'generated/axf/workspace.db.reset.json': other.read('generated/axf/workspace.db.reset.json'),
  });
  for (const line of ['run db reset', 'run workspace.db.reset'])
    assert.equal((await project.json(line)).error.code, 'stale_catalog');
});
