// What happens to users' files when another program saves one, or axf is killed, in mid-command.
import { spawnSync } from 'node:child_process';
import { chownSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import {
  assert,
  manifest,
  manifests,
  Project,
  posixTest,
  succeeded,
  test,
} from '../../support/rig';

const MODULE = 'manifests/npm.module.json';
const hooks = new Project();
let hookCount = 0;

/** Runs `code` inside axf, once: at the first call of one of `methods` whose words match `pattern`. */
function interrupt(when, methods, pattern, code) {
  const name = `hook-${hookCount++}.cjs`;
  hooks.write({
    [name]: `const fs = require('node:fs');
      let isDone = false;
      for (const method of ${JSON.stringify(methods)}) {
        const real = fs[method];
        fs[method] = (...words) => {
          const isDue = !isDone && ${pattern}.test(words.slice(0, 2).join(' ').replaceAll('\\\\', '/'));
          isDone ||= isDue;
          if (isDue && ${when === 'before'}) { ${code} }
          const result = real(...words);
          if (isDue && ${when === 'after'}) { ${code} }
          return result;
        };
      }`,
  });
  return { env: { NODE_OPTIONS: `--require ${JSON.stringify(join(hooks.root, name))}` } };
}

const PLACING = ['renameSync', 'linkSync'];
const KILL = "process.kill(process.pid, 'SIGKILL')";
const saveOf = (
  name,
) => `fs.mkdirSync(require('node:path').dirname('${name}'), { recursive: true });
  fs.appendFileSync('${name}', '// mine\\n')`;
const drafts = () => manifests(...['a', 'b'].map((name) => draft(`workspace.${name}`)));
const draft = (id) => manifest(id, { lifecycleState: 'draft' });
const namesIn = (project) => Object.keys(project.snapshot('.'));

async function withNewScript() {
  const project = new Project({ 'package.json': { scripts: { a: 'echo a' } } });
  await succeeded(project.axf('import'));
  return project.write({ 'package.json': { scripts: { a: 'echo a', b: 'echo b' } } });
}

async function assertRefused(project, line, name, hook) {
  const before = project.snapshot('.');
  const { code, stderr } = await project.axf(line, hook);
  assert.match(stderr, new RegExp(`${name} cannot be saved.*no file was changed`, 's'));
  assert.deepEqual(
    [code, project.snapshot('.')],
    [1, { ...before, [name]: `${before[name] ?? ''}// mine\n` }],
  );
}

const whenRead = (pattern, name) => interrupt('after', ['readFileSync'], pattern, saveOf(name));
const whenStaged = (name) => interrupt('after', ['writeFileSync'], /axf-staged.*tmp/, saveOf(name));

test('import refuses a manifest that is saved at any time after it was read', async () => {
  const project = await withNewScript();
  await assertRefused(project, 'import', MODULE, whenRead(/npm\.module\.json/, MODULE));
  await assertRefused(project, 'import', MODULE, whenStaged(MODULE));
  await succeeded(project.axf('import'));
  assert.match(project.read(MODULE), /echo b.*mine.*mine/s);
});

test('so does promote, and it puts back the files that it had already saved', async () => {
  const project = new Project(drafts());
  const second = 'manifests/workspace.b.json';
  await assertRefused(project, 'promote *', second, whenRead(/workspace\.b\.json/, second));
  const hook = interrupt('after', PLACING, /workspace\.a\.json/, saveOf(second));
  await assertRefused(project, 'promote *', second, hook);
});

test('putting a file back does not undo a save either', async () => {
  const project = new Project(drafts());
  const saves = ['a', 'b'].map((name) => saveOf(`manifests/workspace.${name}.json`)).join(';');
  const { stderr } = await project.axf('promote *', interrupt('after', PLACING, /a\.json/, saves));
  assert.match(stderr, /only manifests\/workspace.a.json changed/);
  assert.match(project.read('manifests/workspace.a.json'), /mine/);
});

test('a workspace file that appears while the first import runs is kept', async () => {
  const project = new Project({
    'axf.workspace.json': null,
    'package.json': { scripts: { a: 'echo a' } },
  });
  const name = 'axf.workspace.json';
  await assertRefused(project, 'import', name, whenRead(/package\.json/, name));
});

for (const [line, name] of [
  ['init capability c', 'manifests/c.json'],
  ['docs --agents', 'AGENTS.md'],
  ['mcp install cursor', '.cursor/mcp.json'],
]) {
  test(`${line} keeps a file that appears after its last check`, async () => {
    const project = await new Project(drafts()).build();
    await assertRefused(
      project,
      line,
      name,
      interrupt('before', PLACING, `/${name.replace('/', '.')}$/`, saveOf(name)),
    );
  });
}

for (const [line, target] of [
  ['promote a --to active', /workspace\.a\.json$/],
  ['import', /npm\.module\.json$/],
  ['init capability c', /c\.json$/],
  ['docs --out docs/all.md', /all\.md$/],
  ['mcp install cursor', /mcp\.json$/],
]) {
  for (const when of ['before', 'after']) {
    posixTest(`${line}, killed ${when} its rename, is cleared up by running it again`, async () => {
      const files = { ...drafts(), 'package.json': { scripts: { a: 'echo a' } } };
      const project = await new Project(files).build();
      const before = namesIn(project);
      const strays = () =>
        namesIn(project).filter((name) => !before.includes(name) && !/\.(json|md)$/.test(name));
      assert.equal(
        (await project.axf(line, interrupt(when, PLACING, target, KILL))).signal,
        'SIGKILL',
      );
      if (when === 'before') assert.notDeepEqual(strays(), []);
      await project.axf(line);
      assert.deepEqual(strays(), []);
    });
  }
}

posixTest(
  "another command clears up too, but spares users' files and a running axf's",
  async () => {
    const gone = spawnSync(process.execPath, ['-v']).pid;
    const spared = [
      `manifests/workspace.a.json.${gone}`,
      `manifests/.staged-${gone}-0`,
      `manifests/.axf-staged-${gone}-notes.tmp`,
      `manifests/.axf-staged-${gone}-0123456789abcdef.tmp.bak`,
      `manifests/.axf-staged-${gone}-0123456789abcdef.tmp/inside`,
      `manifests/.axf-staged-${process.pid}-0123456789abcdef.tmp`,
    ];
    const project = await new Project({
      ...drafts(),
      ...Object.fromEntries(spared.map((name) => [name, 'mine'])),
    }).build();
    const before = project.snapshot('.');
    await project.axf('promote a', interrupt('before', PLACING, /workspace\.a\.json$/, KILL));
    assert.notDeepEqual(project.snapshot('.'), before);
    await succeeded(project.axf('docs --agents'));
    assert.deepEqual(project.write({ 'AGENTS.md': null }).snapshot('.'), before);
  },
);

test('a new file is saved where the file system has no hard links', async () => {
  const project = new Project();
  const refuse = "throw Object.assign(new Error('no links'), { code: 'EPERM' })";
  await succeeded(project.axf('init capability c', interrupt('before', ['linkSync'], /./, refuse)));
  assert.deepEqual(Object.keys(project.snapshot('manifests')), ['manifests/c.json']);
});

posixTest('a link to nothing is not replaced', async () => {
  const project = await new Project().build();
  symlinkSync('CLAUDE.md', project.path('AGENTS.md'));
  assert.match((await project.axf('docs --agents')).stderr, /AGENTS.md .* a link to nothing/);
  assert.ok(lstatSync(project.path('AGENTS.md')).isSymbolicLink());
});

test(
  'a saved file keeps its owner',
  async () => {
    const project = new Project(drafts());
    const path = project.path('manifests/workspace.a.json');
    chownSync(path, 1234, 5678);
    await succeeded(project.axf('promote a'));
    assert.deepEqual([statSync(path).uid, statSync(path).gid], [1234, 5678]);
  },
  { skip: process.getuid?.() !== 0 },
);
