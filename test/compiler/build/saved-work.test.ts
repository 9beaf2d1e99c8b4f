import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildProject } from '../../../compiler/build-project';
import { hashText } from '../../../runtime/base/hash';
import { assert, built, manifest, manifests, REPOSITORY, succeeded, test } from '../../support/rig';

const FILES = manifests(
  manifest('workspace.go', { executionTarget: undefined, run: 'echo {v}', args: { v: 'integer' } }),
);
const WORK = '.axf/build/work';
const [BUILD] = /(?<=")[\da-f]{12}(?=")/.exec(
  readFileSync(join(REPOSITORY, 'dist/saved.js'), 'utf8'),
);

/** Saved work with another type for the argument, sealed as a build of axf would seal it. */
function misremember(project, build) {
  const json = project.read(WORK).slice(22).replaceAll('v: number', 'v: never');
  return project.write({
    [WORK]: hashText(build + hashText(json)) + json,
    '.axf/build/last': null,
  });
}

test('a build uses saved work, and --check does not', async () => {
  const project = misremember(await built(FILES), BUILD);
  await succeeded(project.axf('build --check'));
  await project.build();
  assert.match(project.read('generated/index.d.mts'), /v: never/);
  assert.match((await project.axf('build --check')).stderr, /index\.d\.mts differs/);
});

test("saved work that is damaged, or another release's, is passed over", async () => {
  const project = await built(FILES);
  const [sound, before] = [project.read(WORK), project.snapshot()];
  const spoilers = [
    () => misremember(project, 'another'),
    () => project.write({ [WORK]: sound.replaceAll('v: number', 'v: never') }),
    () => project.write({ [WORK]: sound.slice(0, 200) }),
    () => project.write({ '.axf': null }).write({ '.axf': 'a file in its place' }),
  ];
  for (const spoil of spoilers) {
    project.write({ '.axf/build/last': null, [WORK]: sound });
    await spoil().build();
    assert.deepEqual(project.snapshot(), before);
  }
});

test("the bundle's copy of ts-morph prints what the whole package does", async () => {
  const project = await built({ ...FILES, 'axf.workspace.json': { outDir: 'a b/é' } });
  const { diagnostics } = await buildProject({ projectRoot: project.root, check: true });
  assert.deepEqual(diagnostics, []);
});
