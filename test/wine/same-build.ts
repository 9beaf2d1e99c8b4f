// Runs twice. On Linux it saves a build in the file LINUX_BUILD; on Windows it compares with it.
import { readFileSync, writeFileSync } from 'node:fs';
import {
  argsSchema,
  assert,
  built,
  IS_WINDOWS,
  manifest,
  manifests,
  Project,
  REPOSITORY,
  scratchFolder,
  succeeded,
  test,
} from '../support/rig';

const saved = process.env.LINUX_BUILD as string;

if (IS_WINDOWS) {
  const { sources, generated } = JSON.parse(readFileSync(saved, 'utf8'));
  const withCrlf = (files) =>
    Object.fromEntries(
      Object.entries(files).map(([name, text]) => [name, text.replaceAll('\n', '\r\n')]),
    );

  test('a build has the same bytes as on Linux', async () => {
    assert.deepEqual((await built(sources)).snapshot('src/generated'), generated);
  });

  test('so has one from CRLF sources, in a folder with an awkward name', async () => {
    const project = await new Project(
      withCrlf(sources),
      `${scratchFolder()}\\Mes projets (é) [1]`,
    ).build();
    assert.deepEqual(project.snapshot('src/generated'), generated);
  });

  test("Linux's build, checked out with CRLF, passes --check and runs", async () => {
    const project = new Project(withCrlf({ ...sources, ...generated }));
    await succeeded(project.axf('build --check'));
    assert.equal((await project.json('run toy echo say --message hello')).data, '[toy] hello');
  });
} else {
  test('save the build', async () => {
    // A Project marks its root, so the repository is only read through one.
    const own = Object.assign(Object.create(Project.prototype), { root: REPOSITORY }).snapshot(
      'manifests',
    );
    const project = new Project({
      ...own,
      ...manifests(
        manifest('workspace.dates', {
          summary: 'Déjà vu, 漢字 and 😀',
          executionTarget: { module: 'tools/deep/handler.mjs', handler: 'run' },
          argsSchema: argsSchema({
            when: { type: 'string', format: 'date', description: 'One\nTwo' },
          }),
          outputSchema: { type: 'array', items: { type: 'integer' } },
        }),
      ),
      'axf.workspace.json': { outDir: 'src/generated', packs: ['./packs/one'] },
      'tools/deep/handler.mjs': 'export const run = () => [1];\n',
      'packs/one/manifests/Nested/b.json': manifest('global.packed', {
        executionTarget: {
          launcher: { command: 'node' },
          target: { path: 'bin/b.js', relativeTo: 'pack' },
        },
      }),
      'packs/one/bin/b.js': '',
    });
    const sources = project.snapshot('.');
    const generated = (await project.build()).snapshot('src/generated');
    assert.ok('src/generated/index.d.mts' in generated);
    writeFileSync(saved, JSON.stringify({ sources, generated }));
  });
}
