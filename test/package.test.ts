// The package as users get it: packed, or from a git URL, and installed somewhere else.
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { HAS_SANDBOX } from './support/has-sandbox';
import {
  argsSchema,
  assert,
  IS_WINDOWS,
  manifest,
  manifests,
  once,
  Project,
  REPOSITORY,
  scratchFolder,
  start,
  succeeded,
  test,
} from './support/rig';

const SLOW = { timeoutMs: 600_000 };
const QUIET = ['--prefer-offline', '--no-audit', '--no-fund'];
const npm = (words, cwd) => succeeded(start('npm', words, { cwd, shell: IS_WINDOWS }));
const tool = (script, words, cwd) =>
  succeeded(start(process.execPath, [join(REPOSITORY, 'node_modules', script), ...words], { cwd }));

/** A repository of the work tree's files, so that packing leaves the dist/ of other tests alone. */
const checkout = once(async () => {
  const copy = new Project();
  const { stdout } = await succeeded(
    start('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']),
  );
  for (const name of stdout.split('\0').filter((one) => one && existsSync(join(REPOSITORY, one)))) {
    cpSync(join(REPOSITORY, name), copy.path(name));
  }
  await copy.git('init');
  await copy.git('add', '.');
  await copy.git('commit', '-m', 'copy');
  return copy;
});

const tarball = once(async () => {
  const copy = await checkout();
  symlinkSync(join(REPOSITORY, 'node_modules'), copy.path('node_modules'), 'junction');
  const [{ filename, files }] = JSON.parse((await npm(['pack', '--json'], copy.root)).stdout);
  return { path: copy.path(filename), files: files.map(({ path }) => path) };
});

const consumer = () =>
  new Project({
    'package.json': { name: 'consumer', private: true },
    ...manifests(
      manifest('workspace.greet', {
        argsSchema: argsSchema({ to: { type: 'string', format: 'email' } }, ['to']),
      }),
      manifest('workspace.fail', {
        executionTarget: { command: 'node', args: ['-e', 'process.exit(255)'] },
      }),
      manifest('workspace.own', {
        executionTarget: {
          launcher: { command: 'node' },
          target: { path: 'dist/axf.cjs', relativeTo: 'framework' },
          args: ['--version'],
        },
      }),
    ),
  });

async function assertFindsSandbox(axf) {
  const { stdout } = await axf('run', '--json', '--max-side-effects', 'read', 'own');
  assert.equal(JSON.parse(stdout).confined ?? false, HAS_SANDBOX);
}

async function assertUsable(project) {
  const axf = (...words) =>
    start(project.path('node_modules/.bin/axf'), words, { cwd: project.root, shell: IS_WINDOWS });
  await succeeded(axf('build'));
  assert.equal(
    (await succeeded(axf('run', 'greet', '--to', 'a@example.com'))).stdout,
    '["--to","a@example.com"]\n',
  );
  assert.equal((await axf('run', 'fail')).code, 255);
  await assertFindsSandbox(axf);
  await succeeded(
    project.script(`
      assert.equal(await capabilities.greet({ to: 'a@example.com' }), '["--to","a@example.com"]\\n');
      const { confined = false } = await capabilities.own.attempt({}, { maxSideEffects: 'read' });
      assert.equal(confined, ${HAS_SANDBOX});
      assert.match(await capabilities.own(), /^\\d+\\.\\d+/);
      const require = (await import('node:module')).createRequire(import.meta.url);
      assert.equal(require('./generated/index.mjs').capabilities, capabilities);
      assert.equal(require('axf-compiler/schemas/mount.schema.json').type, 'object');
      assert.equal((await (await import('axf-compiler')).build({ projectRoot: '.', check: true })).ok, true);
    `),
  );
  await succeeded(
    project.typeCheck(`
      import { build, type Manifest } from 'axf-compiler';
      import { capabilities } from './generated/index.mjs';
      export const summary: Manifest['summary'] = await capabilities.greet({ to: 'a' });
      export const ok: boolean = (await build({ projectRoot: '.' })).ok;
      // @ts-expect-error
      await capabilities.greet({ to: 1 });
    `),
  );
}

test(
  'the tarball holds only what users need, and publint and attw find nothing',
  async () => {
    const { path, files } = await tarball();
    const expected =
      /^(dist\/([\w.-]+\.c?js|types\/.*\.d\.ts|schemas\/.*|THIRD-PARTY-LICENCES\.txt)|docs\/.*\.md|(README|CHANGELOG)\.md|LICENSE|package\.json)$/;
    assert.deepEqual(
      files.filter((name) => !expected.test(name)),
      [],
    );
    await tool('publint/src/cli.js', ['run', path, '--strict'], REPOSITORY);
    await tool('@arethetypeswrong/cli/dist/index.js', [path], REPOSITORY);
  },
  SLOW,
);

test(
  'installed from the tarball, it builds, runs and serves typed calls',
  async () => {
    const project = consumer();
    await npm(['install', ...QUIET, (await tarball()).path], project.root);
    await assertUsable(project);
  },
  SLOW,
);

test(
  'the same under pnpm',
  async () => {
    const project = consumer();
    await tool(
      'pnpm/bin/pnpm.mjs',
      ['add', '--prefer-offline', '--store-dir', scratchFolder(), (await tarball()).path],
      project.root,
    );
    await assertUsable(project);
  },
  SLOW,
);

test(
  'the same from a git URL',
  async () => {
    const project = consumer();
    await npm(['install', ...QUIET, `git+${pathToFileURL((await checkout()).root)}`], project.root);
    await assertUsable(project);
  },
  SLOW,
);

test(
  'installed globally, it serves a project without package.json',
  async () => {
    const prefix = scratchFolder();
    await npm(
      ['install', '--global', '--prefix', prefix, ...QUIET, (await tarball()).path],
      prefix,
    );
    const project = consumer().write({ 'package.json': null });
    const axf = (...words) =>
      succeeded(
        start(join(prefix, IS_WINDOWS ? '.' : 'bin', 'axf'), words, {
          cwd: project.root,
          shell: IS_WINDOWS,
        }),
      );
    await axf('build');
    await assertFindsSandbox(axf);
    assert.equal(
      (await axf('run', 'greet', '--to', 'a@example.com')).stdout,
      '["--to","a@example.com"]\n',
    );
    project.write({
      ...manifests(
        manifest('workspace.outer', { executionTarget: { module: 'outer.mjs', handler: 'outer' } }),
      ),
      'outer.mjs': `import { capabilities } from './generated/index.mjs';
        export const outer = () => capabilities.greet({ to: 'b@example.com' });`,
    });
    await axf('build');
    for (const how of [[], ['--sandbox']].slice(0, HAS_SANDBOX ? 2 : 1))
      assert.match((await axf('run', ...how, 'outer')).stdout, /b@example\.com/);
  },
  SLOW,
);
