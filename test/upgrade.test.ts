// test/fixtures/format-1 is a project as the first release built it. Never build it again.
import { cpSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { codes, commit } from './compiler/gate/support';
import { withServer } from './support/mcp';
import { assert, Project, REPOSITORY, start, succeeded, test } from './support/rig';

function oldProject() {
  const project = new Project().link();
  cpSync(join(REPOSITORY, 'test/fixtures/format-1'), project.root, { recursive: true });
  renameSync(project.path('acme-pack'), project.path('node_modules/acme-pack'));
  return project.write({ '.gitignore': 'node_modules\n' });
}

const release = (project) => start(process.execPath, ['release.mjs'], { cwd: project.root });

test('its old output is refused by every interface', async () => {
  const project = oldProject();
  assert.equal(JSON.parse(project.read('generated/catalog.json')).formatVersion, 1);
  for (const line of [
    'run code count',
    'run agent acme greet',
    'inspect npm hello',
    'list',
    'guide',
  ]) {
    const { error } = await project.json(line);
    assert.deepEqual([error.code, error.hint], ['stale_catalog', 'run `axf build`'], line);
  }
  assert.equal((await project.json('doctor')).catalog.state, 'stale');
  assert.match((await release(project)).stderr, /format version 1.*stale_catalog/s);
  assert.equal(
    (await withServer(project, {}, ({ call }) => call('run', { id: 'code.count' }))).code,
    'stale_catalog',
  );
});

test('its sources open unchanged, one build replaces its output, and its scripts then run', async () => {
  const project = oldProject();
  const sources = project.snapshot('manifests');
  assert.deepEqual(await project.json('build'), { ok: true, diagnostics: [] });
  assert.deepEqual(project.snapshot('manifests'), sources);
  const upgraded = project.snapshot();
  assert.deepEqual((await project.write({ generated: null }).build()).snapshot(), upgraded);
  assert.equal(
    (await succeeded(release(project))).stdout,
    '1\nsaid\nhello --name agent --formal\n42\n',
  );
  await succeeded(project.axf('import --check'));
});

test('its commit and its catalog.json serve as a base, with no false finding and no lost one', async () => {
  const project = oldProject();
  project.write({ 'old.json': project.read('generated/catalog.json') });
  await project.git('init', '-q', '-b', 'main');
  await commit(project);
  const findings = async (base) =>
    codes(await project.json(`build --against ${base}`)).filter(
      (code) => code !== 'partial-comparison',
    );
  assert.deepEqual([await findings('HEAD'), await findings('old.json')], [[], []]);

  // The commit does not hold the pack, so only its old catalog.json can show this change.
  const file = 'node_modules/acme-pack/manifests/greet.json';
  project.write({ [file]: project.read(file).replace('"none"', '"read"') });
  const raised = ['side-effects-raised', 'side-effects-raised'];
  assert.deepEqual([await findings('HEAD'), await findings('old.json')], [raised, raised]);
});
