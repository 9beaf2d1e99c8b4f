// A checkout may delete a watched folder and make it again at once. The watch must move to the new one.
import { cpSync, renameSync, symlinkSync } from 'node:fs';
import { assert, manifest, Project, posixTest, test, until } from '../../support/rig';
import { commit } from '../gate/support';

/** Runs `body` under `build --watch`. `built` waits until the catalog has just the IDs that end so. */
async function whileWatching(project, body) {
  const watcher = project.axf('build --watch --json');
  const ids = () =>
    project.has('generated/catalog.json') &&
    Object.keys(JSON.parse(project.read('generated/catalog.json')).capabilities);
  const built = (...names) =>
    until(() => `${ids()}` === `${names.map((name) => `global.${name}`)}`, `a build of ${names}`);
  try {
    await body(built, watcher);
    assert.equal(watcher.output.stderr, '');
  } finally {
    watcher.child.kill();
    await watcher;
  }
}

const file = (folder, name) => ({ [`${folder}/${name}.json`]: manifest(`global.${name}`) });

/** Late events of the old folder may bring the first few, so only a long run shows a live watch. */
async function addOneByOne(project, built, folder, first) {
  const names = [first];
  for (const name of 'cdefghijkl') {
    project.write(file(folder, name));
    names.push(name);
    await built(...names);
  }
}

async function replaceAndAdd(project, built, replaced, folder) {
  await built('a');
  for (const name of ['b1', 'b2']) {
    project.write({ [replaced]: null, ...file(folder, name) });
    await built(name);
    await addOneByOne(project, built, folder, name);
  }
}

for (const [replaced, folder, workspace = {}] of [
  ['manifests', 'manifests'],
  ['manifests/deep', 'manifests/deep/er'],
  ['tools', 'tools/axf', { include: ['tools/axf/*.json'] }],
  ['pack', 'pack/manifests', { packs: ['./pack'] }],
  ['node_modules', 'node_modules/pack/manifests', { packs: ['pack'] }],
  ['../node_modules', '../node_modules/pack/manifests', { packs: ['pack'] }],
]) {
  test(`a file is seen in ${folder} after ${replaced} was replaced`, async () => {
    const files = { 'axf.workspace.json': workspace, ...file(folder, 'a') };
    const project = new Project(files, new Project().path('app'));
    await whileWatching(project, (built) => replaceAndAdd(project, built, replaced, folder));
  });
}

posixTest('and in a linked pack whose real folder was replaced, or gone for a while', async () => {
  const project = new Project({
    'axf.workspace.json': { packs: ['pack'] },
    'node_modules/.keep': '',
    ...file('packages/pack/manifests', 'a'),
  });
  symlinkSync('../packages/pack', project.path('node_modules/pack'));
  await whileWatching(project, async (built, { output }) => {
    await replaceAndAdd(project, built, 'packages', 'packages/pack/manifests');
    const seen = output.stdout.length;
    project.write({ packages: null });
    await until(() => output.stdout.includes('invalid-pack', seen), 'a failed build');
    project.write(file('packages/pack/manifests', 'e'));
    await built('e');
  });
});

posixTest('and in a folder that was swapped in by a rename', async () => {
  const project = new Project(file('manifests', 'a'));
  await whileWatching(project, async (built) => {
    await built('a');
    cpSync(project.path('manifests'), project.path('next'), { recursive: true });
    project.write(file('next', 'b'));
    renameSync(project.path('manifests'), project.path('old'));
    renameSync(project.path('next'), project.path('manifests'));
    await built('a', 'b');
    project.write(file('manifests', 'c'));
    await built('a', 'b', 'c');
  });
});

posixTest(
  'after a real checkout, new manifests and edits to the workspace file are seen',
  async () => {
    const project = new Project({ '.gitignore': 'generated', ...file('manifests', 'a') });

    await project.git('init', '-b', 'one');
    await commit(project);
    await project.git('checkout', '-b', 'two');
    project.write({ manifests: null, 'axf.workspace.json': '{ }', ...file('manifests', 'b') });
    await commit(project);
    await whileWatching(project, async (built, { child }) => {
      await built('b');
      // As on a busy machine, the checkout is over before the watcher hears of it.
      child.kill('SIGSTOP');
      await project.git('checkout', 'one').finally(() => child.kill('SIGCONT'));
      await built('a');
      await addOneByOne(project, built, 'manifests', 'a');
      project.write({ 'axf.workspace.json': { include: ['manifests/c.json'] } });
      await built('c');
    });
  },
);

test('an edit to a handler module is seen after the file was replaced', async () => {
  const executionTarget = { module: 'h.mjs', handler: 'run' };
  const project = new Project({
    'manifests/a.json': manifest('global.a', { executionTarget }),
    'h.mjs': 'export const run = () => 1',
  });
  await whileWatching(project, async (built, { output }) => {
    const isOk = () => JSON.parse(output.stdout.split('\n').at(-2) ?? '{}').ok;
    await until(isOk, 'the first build');
    for (let round = 0; round < 5; round++) {
      project.write({ 'h.mjs': null }).write({ 'h.mjs': 'export const ran = () => 1' });
      await until(() => isOk() === false, 'a failed build');
      project.write({ 'h.mjs': 'export const run = () => 2' });
      await until(isOk, 'a good build');
    }
    await built('a');
  });
});
