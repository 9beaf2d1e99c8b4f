import { cpSync, symlinkSync } from 'node:fs';
import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  Project,
  succeeded,
  test,
} from '../../support/rig';

const shared = {
  executionTarget: { command: 'git', env: { A: '1' }, args: ['shared'] },
  sideEffects: 'read',
  lifecycleState: 'active',
  policies: ['require_workspace_binding'],
};

test('a module gives the same catalog as separate manifests', async () => {
  const log = {
    summary: 'Log',
    sideEffects: 'write',
    argsSchema: argsSchema({ n: { type: 'integer' } }),
  };
  const projects = await Promise.all([
    built({
      'manifests/git.module.json': {
        module: 'workspace.git',
        shared,
        capabilities: {
          status: { summary: 'Status' },
          'log.all': {
            ...log,
            executionTarget: { args: ['log'] },
            policies: ['require_confirmation'],
          },
        },
      },
    }),
    built(
      manifests(
        { id: 'workspace.git.status', summary: 'Status', ...shared },
        {
          id: 'workspace.git.log.all',
          ...shared,
          ...log,
          executionTarget: { args: ['log'], command: 'git', env: { A: '1' } },
          policies: ['require_confirmation', 'require_workspace_binding'],
        },
      ),
    ),
  ]);
  for (const file of ['generated/catalog.json', 'generated/index.d.mts']) {
    const [fromModule, fromManifests] = projects.map((project) =>
      project.read(file).replace(/"manifests\/.*"|`manifests\/.*`/g, ''),
    );
    assert.equal(fromModule, fromManifests);
  }
});

test('a problem in a module points at the entry, or once at `shared`', async () => {
  const { diagnostics } = await new Project({
    'manifests/git.module.json': `{ "module": "workspace.git",
      "shared": { "sideEffects": "read", "executionTarget": { "command": "git", "launcher": { "command": "sh" } } },
      "capabilities": {
        "a": { "summary": "A", "timeoutMs": 0 },
        "b": {},
        "C": { "summary": "C" } } }`,
  }).json('build');
  assert.deepEqual(
    diagnostics.map(({ code, line }) => `${line} ${code}`),
    ['2 invalid-target', '4 invalid-value', '5 missing-key', '6 invalid-id'],
  );
});

const PACK = {
  'bin/hello.js': 'console.log("hello", ...process.argv.slice(2))',
  'lib.mjs': 'export const add = () => 3;',
  ...manifests(
    manifest('global.acme.hello', {
      executionTarget: {
        launcher: { command: 'node' },
        target: { path: 'bin/hello.js', relativeTo: 'pack' },
      },
      argsSchema: argsSchema({ to: { type: 'string' } }),
    }),
    manifest('global.acme.add', { executionTarget: { module: 'lib.mjs', handler: 'add' } }),
  ),
};
const inFolder = (folder) =>
  Object.fromEntries(Object.entries(PACK).map(([name, content]) => [`${folder}/${name}`, content]));
const consumer = (pack) => ({
  'axf.workspace.json': { packs: [pack] },
  'manifests/team.mount.json': {
    toolspace: 'team',
    moduleMounts: { acme: { source: 'global.acme', capabilities: ['hello'], fixed: { to: 'us' } } },
  },
});

async function assertPackRuns(project) {
  assert.equal((await succeeded(project.axf('run team acme hello'))).stdout, 'hello --to us\n');
  assert.equal((await project.json('run acme add')).data, 3);
  await succeeded(project.axf('list'));
}

test('a pack in a folder is compiled in, and can be narrowed', async () => {
  const project = await built({ ...consumer('./tools/pack/'), ...inFolder('tools/pack') });
  await assertPackRuns(project);
  project.write({ 'tools/pack/manifests/global.acme.add.json': manifest('workspace.add') });
  assert.equal((await project.json('run acme add')).error.code, 'stale_catalog');
  assert.deepEqual(
    (await project.json('build')).diagnostics.map(({ code }) => code),
    ['invalid-id'],
  );
});

test("one catalog serves a flat install, a hoisted one and pnpm's links", async () => {
  const flat = await built({ ...consumer('@acme/pack'), ...inFolder('node_modules/@acme/pack') });
  const monorepo = new Project(inFolder('node_modules/@acme/pack'));
  const hoisted = new Project(consumer('@acme/pack'), monorepo.path('packages/app'));
  const store = 'node_modules/.pnpm/@acme+pack@1.0.0/node_modules/@acme/pack';
  const linked = new Project({
    ...consumer('@acme/pack'),
    ...inFolder(store),
    'node_modules/@acme/.keep': '',
  });
  symlinkSync(linked.path(store), linked.path('node_modules/@acme/pack'), 'junction');
  for (const project of [hoisted, linked]) {
    cpSync(flat.path('generated'), project.path('generated'), { recursive: true });
    await assertPackRuns(project);
    await succeeded(project.axf('build --check'));
  }
});
