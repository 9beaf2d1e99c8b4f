// A call acts on the place that its caller meant.
import { symlinkSync } from 'node:fs';
import { withServer } from '../../support/mcp';
import {
  AXF,
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  once,
  Project,
  posixTest,
  scratchFolder,
  succeeded,
  test,
} from '../../support/rig';

const PATH = { type: 'string', format: 'workspace-path' };
const taking = (id, schema, fields = {}) =>
  manifest(id, {
    argsSchema: argsSchema({ path: schema }),
    argMap: { path: { position: 0 } },
    ...fields,
  });
const paths = once(() =>
  built({
    ...manifests(
      taking('workspace.show', PATH),
      taking('workspace.save', PATH, { sideEffects: 'write' }),
      taking('workspace.many', { anyOf: [{ const: 'all' }, PATH, { type: 'array', items: PATH }] }),
      taking('workspace.fetch', { anyOf: [PATH, { type: 'string', pattern: '^https://' }] }),
      taking('workspace.preset', { ...PATH, default: '.env' }),
      taking('workspace.packaged', PATH, {
        executionTarget: { ...manifest('').executionTarget, cwd: 'sub' },
      }),
    ),
    ...Object.fromEntries(
      [
        'both.txt',
        'top.txt',
        'sub/both.txt',
        'sub/own.txt',
        'sub/deep/x',
        '.env',
        '.git/config',
      ].map((name) => [name, '']),
    ),
  }),
);
const sentBy = ({ data, error }) => (error ? error.code : JSON.parse(data).join(' '));

test('a path typed in a subfolder means that folder’s file, or is refused with both readings', async () => {
  const made = await paths();
  const from = async (folder, line) => made.json(`run ${line}`, { cwd: made.path(folder) });
  for (const [folder, line, sent] of [
    ['sub', 'show own.txt', 'sub/own.txt'],
    ['sub', 'show ./both.txt', 'sub/both.txt'],
    ['sub', 'show ./new/', 'sub/new/'],
    ['sub', 'show ../both.txt', 'both.txt'],
    ['sub', 'show .', 'sub'],
    ['sub', 'show ..', '.'],
    ['sub', 'show both.txt', 'unsafe_argument'],
    ['sub', 'show top.txt', 'unsafe_argument'],
    ['sub', 'show new.txt', 'unsafe_argument'],
    ['sub', 'show ../../out', 'unsafe_argument'],
    ['sub', 'show --args {"path":"both.txt"}', 'both.txt'],
    ['sub', 'preset', '.env'],
    ['sub', 'many own.txt ../top.txt', 'sub/own.txt top.txt'],
    ['sub', 'many all', 'all'],
    ['sub', 'packaged both.txt', 'both.txt'],
    ['sub/deep', 'packaged x', 'deep/x'],
    ['sub/deep', 'packaged ../../top.txt', '../top.txt'],
    ['.', 'show both.txt', 'both.txt'],
  ])
    assert.equal(sentBy(await from(folder, line)), sent, `${line} in ${folder}`);
  assert.equal(
    (await from('sub', 'show both.txt')).error.hint,
    'write ./both.txt for sub/both.txt, or ../both.txt for both.txt',
  );
});

posixTest(
  'a path that could pass for a pathspec, a host or an option arrives as a plain path',
  async () => {
    const made = await paths();
    const sent = async (name, path) =>
      sentBy(await made.json(['run', name, '--args', JSON.stringify({ path })]));
    for (const path of [
      ':/other',
      ':(top)x',
      'host:dir',
      'https://a/b',
      '-rf',
      '-',
      '@list',
      '+!ls',
      'A=b',
      '~',
    ])
      assert.equal(await sent('show', path), `./${path}`);
    for (const path of ['a/b:c', 'a-b', './-x', made.path('a:b')])
      assert.equal(await sent('show', path), path);
    assert.equal(await sent('many', ['a', ':b']), 'a ./:b');
    assert.equal(await sent('fetch', 'https://a/b'), 'https://a/b');
  },
);

posixTest('an agent cannot name env files or .git, nor write to axf’s own files', async () => {
  const made = await paths();
  symlinkSync('.env', made.path('harmless'));
  symlinkSync('manifests', made.path('elsewhere'));
  const secret = [
    '.env',
    'sub/.env.local',
    'prod.env',
    '.ENV',
    'harmless',
    'sub/../.env',
    '.git',
    '.git/hooks/x',
    'sub/.git/config',
    made.path('.env'),
  ];
  const axfs = [
    'axf.workspace.json',
    'manifests',
    'manifests/new.json',
    'manifests/a/b.mount.json',
    'elsewhere/new.json',
    'generated',
    'generated/axf/load.cjs',
  ];
  await withServer(made, {}, async ({ call }) => {
    const refused = async (tool, all) => {
      const results = await Promise.all(all.map((path) => call(tool, { path })));
      return all.filter((_, index) => results[index].code === 'unsafe_argument');
    };
    const all = [
      ...secret,
      ...axfs,
      '.',
      'top.txt',
      '.env.example',
      '.gitignore',
      '.github/x',
      'environment.ts',
      'generated.txt',
    ];
    assert.deepEqual(await refused('show', all), secret);
    assert.deepEqual(await refused('save', all), [...secret, ...axfs]);
    assert.equal((await call('many', { path: ['a', '.env'] })).code, 'unsafe_argument');
    assert.equal(sentBy((await call('preset')).outcome), '.env');
  });
  assert.equal(sentBy(await made.json('run save .env')), '.env');
});

const HANDLERS = `
  import { execFile, execFileSync } from 'node:child_process';
  import { promisify } from 'node:util';
  import { byId } from './generated/index.mjs';
  const line = (id) => [${JSON.stringify(AXF)}, 'run', '--yes', id];
  export const wrapper = ({ id }) => byId[id]({}, { confirm: true });
  export const sync = ({ id }, { projectRoot }) => execFileSync(process.execPath, line(id), { cwd: projectRoot, encoding: 'utf8', stdio: 'pipe' });
  export const async = async ({ id }, { projectRoot }) => (await promisify(execFile)(process.execPath, line(id), { cwd: projectRoot })).stdout;`;
const SCRIPT = `import { byId } from './generated/index.mjs'; process.stdout.write(await byId[process.argv[2]]({}, { confirm: true }));`;
const ROADS = {
  wrapper: { module: 'handlers.mjs', handler: 'wrapper' },
  sync: { module: 'handlers.mjs', handler: 'sync' },
  async: { module: 'handlers.mjs', handler: 'async' },
  cli: { command: 'node', args: [AXF, 'run', '--yes'], passEnv: [] },
  script: { launcher: { command: 'node' }, target: { path: 'inner.mjs' } },
};
const where = nodeScript('fs.writeFileSync("was-here", ""); process.stdout.write(process.cwd())');
const nesting = once(async () => {
  const outers = Object.entries(ROADS).flatMap(([road, executionTarget]) =>
    ['read', 'write'].map((sideEffects) =>
      manifest(`workspace.${sideEffects}.${road}`, {
        executionTarget,
        sideEffects,
        argsSchema: argsSchema({ id: { type: 'string' } }),
        argMap: { id: { position: 0 } },
      }),
    ),
  );
  const made = await built({
    ...manifests(
      ...outers,
      manifest('workspace.wipe', { executionTarget: where, sideEffects: 'destructive' }),
      manifest('workspace.look'),
    ),
    'handlers.mjs': HANDLERS,
    'inner.mjs': SCRIPT,
  });
  return made.link();
});

/** The outcomes of one outer call through `axf run`, a wrapper and MCP. */
async function throughEach(made, path, id, root) {
  const script = `console.log(JSON.stringify(await createCapabilities({ executionRoot: ${JSON.stringify(root)} }).${path}.attempt({ id: '${id}' })))`;
  return Promise.all([
    made.json(['run', '--execution-root', root, path, id], { env: { AXF_EXECUTION_ROOT: '.' } }),
    made.script(script).then(({ stdout }) => JSON.parse(stdout)),
    withServer(
      made,
      { args: ['--execution-root', root] },
      async ({ call }) => (await call(path.replace('.', '_'), { id })).outcome,
    ),
  ]);
}

for (const road of Object.keys(ROADS)) {
  test(`${road}: a call inside a call inherits its roots`, async () => {
    const [made, checkout] = [await nesting(), scratchFolder()];
    // A command that starts in the checkout finds no project there, unless it is told of one.
    const outcomes = await throughEach(made, `write.${road}`, 'workspace.wipe', checkout);
    assert.deepEqual(
      outcomes.map((outcome) => outcome.data ?? outcome),
      [checkout, checkout, checkout],
    );
    assert.ok(!made.has('was-here'));
  });

  test(`${road}: a \`read\` call is a ceiling for the calls inside it`, async () => {
    const made = await nesting();
    for (const { ok, error, stderr } of await throughEach(
      made,
      `read.${road}`,
      'workspace.wipe',
      made.root,
    ))
      assert.match(
        `${ok} ${error?.message} ${stderr}`,
        /^false .*was called from inside `workspace.read/s,
      );
    assert.ok(!made.has('was-here'));
    assert.equal((await made.json(`run read ${road} workspace.look`)).data, '[]\n');
  });
}

test('that ceiling does not reach another project', async () => {
  const other = await built(manifests(manifest('workspace.save', { sideEffects: 'write' })));
  const executionTarget = {
    command: 'node',
    args: [AXF, 'run', '--project-root', other.root, 'save'],
  };
  const made = await built(manifests(manifest('workspace.outer', { executionTarget })));
  assert.equal((await made.json('run outer')).data, '[]\n');
});

posixTest(
  'each node_modules/.bin from `cwd` up to the root is searched, after all that was before',
  async () => {
    const program = (text) => `#!/bin/sh\necho ${text}\n`;
    const inPackage = (name) =>
      manifest(`workspace.${name}`, { executionTarget: { command: name, cwd: 'apps/web' } });
    const made = await built({
      ...manifests(...['near', 'middle', 'both', 'uname', 'sibling'].map(inPackage)),
      'apps/web/node_modules/.bin/near': program('web'),
      'apps/node_modules/.bin/near': program('apps'),
      'apps/node_modules/.bin/middle': program('apps'),
      'apps/web/node_modules/.bin/both': program('web'),
      'node_modules/.bin/both': program('root'),
      'apps/web/node_modules/.bin/uname': program('web'),
      'apps/api/node_modules/.bin/sibling': program('api'),
    });
    const printed = async (name) => (await succeeded(made.axf(`run ${name}`))).stdout.trim();
    assert.deepEqual(await Promise.all(['near', 'middle', 'both'].map(printed)), [
      'web',
      'apps',
      'root',
    ]);
    assert.notEqual(await printed('uname'), 'web');
    assert.deepEqual(
      (await made.json('doctor')).findings.map(({ capabilities }) => capabilities),
      [['workspace.sibling']],
    );
  },
);

test('a slip in the name of the format is pointed out, since it would confine nothing', async () => {
  const made = new Project(
    manifests(
      ...['workspace_path', 'workspacePath', 'vendor-path'].map((format, index) =>
        taking(`workspace.a${index}`, { ...PATH, format }),
      ),
    ),
  );
  assert.deepEqual(
    (await made.json('build')).diagnostics.map(({ help }) => help),
    Array(2).fill('did you mean `workspace-path`?'),
  );
});
