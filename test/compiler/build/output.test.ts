import { chmodSync, cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  once,
  Project,
  posixTest,
  scratchFolder,
  succeeded,
  test,
} from '../../support/rig';
import { commit } from '../gate/support';

const sources = {
  'axf.workspace.json': { prefer: [] },
  ...manifests(
    manifest('workspace.m.one', {
      summary: 'Café 日本語',
      argsSchema: argsSchema({ a: { type: 'string', pattern: 'a' } }),
    }),
  ),
  'manifests/git.module.json': {
    module: 'workspace.git',
    capabilities: { log: { ...manifest('x'), id: undefined } },
  },
  'manifests/box.mount.json': {
    toolspace: 'box',
    moduleMounts: { m: { source: 'workspace.m', capabilities: ['one'] } },
  },
};
const clean = once(() => built(sources));
const rewritten = (change) =>
  Object.fromEntries(
    Object.entries(sources).map(([name, value]) => [
      name,
      change(`${JSON.stringify(value, null, 2)}\n`),
    ]),
  );
const copy = async () => {
  const project = new Project();
  cpSync((await clean()).root, project.root, { recursive: true });
  return project;
};

test('a BOM, CRLF or another folder changes no byte', async () => {
  const odd = join(scratchFolder(), 'café [a] (b) {c,d} !x +y');
  const project = await new Project(
    rewritten((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`),
    odd,
  ).build();
  assert.deepEqual(project.snapshot(), (await clean()).snapshot());
  for (const line of ['run box m one', 'list']) await succeeded(project.axf(line));
  await succeeded(project.script('await capabilities.git.log()'));
});

test('a gate changes no byte', async () => {
  const project = (await copy()).write({
    'axf.workspace.json': { gate: { requireOwner: true }, prefer: [] },
  });
  await succeeded(project.axf('run m one'));
  assert.equal((await project.axf('build')).code, 1);
  assert.deepEqual(project.snapshot(), (await clean()).snapshot());
});

test('comments, trailing commas and stray spaces give the same catalog', async () => {
  const project = await built(
    rewritten((text) => `// A note\n${text.replace(/\n}\n$/, ', /* last */ \t\n}\n\n')}`),
  );
  for (const name of ['catalog.json', 'index.mjs', 'index.d.mts']) {
    assert.equal(project.read(`generated/${name}`), (await clean()).read(`generated/${name}`));
  }
  await succeeded(project.axf('run box m one'));
});

test("the letter case of a file's name does not matter", async () => {
  const project = await built({
    ...sources,
    'manifests/box.mount.json': null,
    'manifests/Box.Mount.JSON': sources['manifests/box.mount.json'],
  });
  await succeeded(project.axf('run box m one'));
});

posixTest('symlinked folders are followed once, and loops not at all', async () => {
  const project = await copy();
  const outside = new Project({
    'axf.workspace.json': null,
    'more.json': manifest('workspace.more'),
  });
  project.write({ 'manifests/real/in.json': manifest('workspace.in') });
  for (const [link, to] of [
    ['shared', outside.root],
    ['alias', 'real'],
    ['self', '.'],
    ['real/up', '..'],
    ['root', '..'],
    ['gone.json', 'nowhere'],
  ]) {
    symlinkSync(to, project.path(`manifests/${link}`));
  }
  symlinkSync(project.path('manifests'), outside.path('back'));
  await project.build();
  assert.equal((await project.json('list')).capabilities.length, 5);
  assert.equal((await project.json('inspect in')).origin.manifest, 'manifests/real/in.json');
});

test('--check names each file that differs, and writes nothing', async () => {
  const project = await copy();
  await succeeded(project.axf('build --check'));
  project.write({
    'generated/index.mjs': `${project.read('generated/index.mjs')}// edited`,
    'generated/index.d.mts': null,
    'generated/axf/workspace.gone.json': project.read('generated/axf/workspace.m.one.json'),
  });
  const before = project.snapshot();
  const { exit, diagnostics } = await project.json('build --check');
  assert.deepEqual(
    [exit, diagnostics.map(({ file }) => file)],
    [1, ['generated/axf/workspace.gone.json', 'generated/index.d.mts', 'generated/index.mjs']],
  );
  assert.deepEqual(project.snapshot(), before);
  assert.deepEqual((await project.build()).snapshot(), (await clean()).snapshot());
});

test('a build with an error leaves the previous catalog as it was', async () => {
  const project = (await copy()).write({
    'manifests/new.json': manifest('workspace.new'),
    'manifests/bad.json': '{',
  });
  assert.equal((await project.axf('build')).code, 1);
  assert.deepEqual(project.snapshot(), (await clean()).snapshot());
  await succeeded(project.axf('run m one'));
});

test("other tools' files are neither overwritten nor deleted", async () => {
  const theirs = { 'generated/schema.graphql': 'a', 'generated/axf/workspace.notes.json': 'b' };
  const project = new Project({ ...sources, ...theirs, 'generated/index.mjs': 'export default 1' });
  assert.deepEqual(
    (await project.json('build')).diagnostics.map(({ code, file }) => [code, file]),
    [['foreign-file', 'generated/index.mjs']],
  );
  assert.deepEqual(project.snapshot(), { ...theirs, 'generated/index.mjs': 'export default 1' });
  await project.write({ 'generated/index.mjs': null }).build();
  await project.write({ 'manifests/git.module.json': null }).build();
  assert.equal(project.has('generated/axf/workspace.git.log.json'), false);
  for (const [name, text] of Object.entries(theirs)) assert.equal(project.read(name), text);
});

test('include and outDir move the sources and the output', async () => {
  const project = await built({
    'axf.workspace.json':
      '{ "include": ["./ops/**/*.json", "!ops/skip/**"], /* here */ "outDir": "./ops/out/", }',
    'ops/a.json': manifest('workspace.a'),
    'ops/skip/b.json': 'not JSON',
    'manifests/deployment.json': { kind: 'Deployment' },
  });
  for (const line of ['run a', 'list', 'build --check']) await succeeded(project.axf(line));
  assert.equal(project.has('ops/out/catalog.json'), true);
});

test(
  'a read-only output folder is reported, and nothing is lost',
  async () => {
    const project = (await copy()).write(manifests(manifest('workspace.new')));
    const folders = ['generated', 'generated/axf'].map((name) => project.path(name));
    chmodSync(project.root, 0o755);
    for (const folder of folders) chmodSync(folder, 0o555);
    // The superuser may write anywhere, so the build gives that up first.
    project.write({
      'drop.cjs':
        'if (process.getuid() === 0) { const { writeFileSync } = fs = require("fs"); fs.writeFileSync = (...all) => { process.seteuid(65534); return writeFileSync(...all); }; }',
    });
    const { exit, diagnostics } = await project.json('build', {
      env: { NODE_OPTIONS: '--require ./drop.cjs' },
    });
    for (const folder of folders) chmodSync(folder, 0o755);
    assert.deepEqual([exit, diagnostics.map(({ code }) => code)], [1, ['write-failed']]);
    assert.deepEqual(project.snapshot(), (await clean()).snapshot());
  },
  { skip: process.platform === 'win32' },
);

test('two branches that add different modules merge, and the result passes --check', async () => {
  const project = await copy();
  await project.git('init', '-b', 'main');

  await commit(project);
  for (const name of ['hooks', 'zip']) {
    await project.git('checkout', '-b', name, 'main');
    await project
      .write(
        manifests(
          manifest(`workspace.${name}.run`, {
            argsSchema: argsSchema({ [name]: { type: 'string' } }),
          }),
        ),
      )
      .build();
    await commit(project);
  }
  await project.git('merge', 'hooks', '-m', 'merge');
  await succeeded(project.axf('build --check'));
});
