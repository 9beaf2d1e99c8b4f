import { join } from 'node:path';
import { targetOf } from '../../../runtime/catalog/target';
import { planLaunch } from '../../../runtime/plan/launch-plan';
import { fakeHost, PROGRAM } from '../../support/fake-host';
import {
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  once,
  posixTest,
  REPOSITORY,
  succeeded,
  test,
} from '../../support/rig';

const FILES = Object.fromEntries(
  [
    '/bin/git',
    '/bin/pwsh',
    '/project/b.sh',
    '/axf/b.sh',
    '/project/packs/p/b.sh',
    '/home/x/b.sh',
    '/project/vendor/b.sh',
    '/axf/vendor/b.sh',
    '/project/packs/p/vendor/b.sh',
    '/checkout/gradlew',
  ].map((path) => [path, PROGRAM]),
);

function plan(executionTarget, { files, pack = 'packs/p', ...host } = {}) {
  const folders = ['/abs', '/checkout/app', '/caller/app'];
  return planLaunch(
    targetOf({ executionTarget, origin: { pack } }),
    fakeHost({ files: { ...FILES, ...files }, folders, ...host }),
  );
}

test('a command, field by field', () => {
  assert.deepEqual(plan({ command: 'git', args: ['status'] }), {
    command: 'git',
    argsPrefix: ['status'],
    requestedCommand: 'git',
    resolvedCommand: '/bin/git',
    commandSource: 'path:/bin',
    launchStrategy: 'direct',
    cwd: '/checkout',
    cwdSource: 'workspace',
    targetPath: null,
    targetSource: null,
    sandbox: null,
  });
});

const home = (X_HOME) => ({ env: { PATH: '/bin', X_HOME } });
const rooted = (extra) => ({
  target: { path: 'b.sh', fromEnv: 'X_HOME', fallbackRoot: 'vendor', ...extra },
});
const file = (targetPath, targetSource) => ({
  targetPath,
  targetSource,
  resolvedCommand: targetPath,
  commandSource: 'target',
});
const git = (cwd) => ({ command: 'git', cwd });
const onPath = (PATH, files) => ({ env: { PATH }, files });

for (const [name, target, host, expected] of [
  [
    'a target is under the project root',
    { target: { path: 'b.sh' } },
    {},
    { ...file('/project/b.sh', 'relative:workspace'), cwd: '/checkout', requestedCommand: 'b.sh' },
  ],
  [
    'a framework target',
    { target: { path: 'b.sh', relativeTo: 'framework' } },
    {},
    file('/axf/b.sh', 'relative:framework'),
  ],
  [
    'a pack target',
    { target: { path: 'b.sh', relativeTo: 'pack' } },
    {},
    file('/project/packs/p/b.sh', 'relative:pack'),
  ],
  [
    'a hoisted pack',
    { target: { path: 'b.sh', relativeTo: 'pack' } },
    { pack: 'node_modules/@a/p', files: { '/node_modules/@a/p/b.sh': PROGRAM } },
    file('/node_modules/@a/p/b.sh', 'relative:pack'),
  ],
  ['fromEnv beats the fallback', rooted(), home('/home/x'), file('/home/x/b.sh', 'env:X_HOME')],
  [
    'fromEnv counts under passEnv',
    { ...rooted(), passEnv: [] },
    home('/home/x'),
    file('/home/x/b.sh', 'env:X_HOME'),
  ],
  [
    "fromEnv reads the manifest's env",
    { ...rooted(), env: { X_HOME: '/home/x' } },
    home('/other'),
    file('/home/x/b.sh', 'env:X_HOME'),
  ],
  ['unset falls back', rooted(), {}, file('/project/vendor/b.sh', 'fallback:workspace')],
  ['empty falls back', rooted(), home(''), file('/project/vendor/b.sh', 'fallback:workspace')],
  [
    'a framework fallback',
    rooted({ fallbackRelativeTo: 'framework' }),
    {},
    file('/axf/vendor/b.sh', 'fallback:framework'),
  ],
  [
    'a pack fallback',
    rooted({ fallbackRelativeTo: 'pack' }),
    {},
    file('/project/packs/p/vendor/b.sh', 'fallback:pack'),
  ],
  [
    "a launcher's words, the target, then args",
    {
      launcher: { command: 'pwsh', args: ['-File'] },
      target: { path: 'b.ps1' },
      args: ['x', { arg: 'a' }, 'y'],
    },
    { files: { '/project/b.ps1': '' } },
    { command: 'pwsh', resolvedCommand: '/bin/pwsh', argsPrefix: ['-File', '/project/b.ps1', 'x'] },
  ],
  ['no cwd, unbound', git(), { executionRoot: null }, { cwd: '/caller', cwdSource: 'process' }],
  ['an absolute cwd', git('/abs'), {}, { cwd: '/abs', cwdSource: 'absolute' }],
  [
    'a relative cwd is under the execution root',
    git('app'),
    {},
    { cwd: '/checkout/app', cwdSource: 'workspace' },
  ],
  [
    'a relative cwd, unbound',
    git('app'),
    { executionRoot: null },
    { cwd: '/caller/app', cwdSource: 'process' },
  ],
  [
    'a workspace cwd',
    git({ path: 'app', relativeTo: 'workspace' }),
    {},
    { cwd: '/checkout/app', cwdSource: 'workspace' },
  ],
  [
    'a process cwd',
    git({ path: 'app', relativeTo: 'process' }),
    {},
    { cwd: '/caller/app', cwdSource: 'process' },
  ],
  [
    'a command with a slash is under cwd',
    { command: './gradlew' },
    {},
    { resolvedCommand: '/checkout/gradlew', commandSource: 'cwd' },
  ],
  [
    'an absolute command',
    { command: '/bin/git' },
    {},
    { resolvedCommand: '/bin/git', commandSource: 'absolute' },
  ],
  [
    'the first folder on PATH wins',
    git(),
    onPath('/a:/bin', { '/a/git': PROGRAM }),
    { resolvedCommand: '/a/git' },
  ],
  [
    'lookup skips folders and plain files',
    git(),
    onPath('/a:/b:/bin', { '/a/git/x': '', '/b/git': 'text' }),
    { resolvedCommand: '/bin/git' },
  ],
  [
    'lookup skips empty and relative entries',
    git(),
    onPath(':.:bin::/bin', {
      git: PROGRAM,
      'bin/git': PROGRAM,
      '/caller/git': PROGRAM,
      '/checkout/git': PROGRAM,
    }),
    { resolvedCommand: '/bin/git' },
  ],
  [
    "the project's own programs come first",
    git(),
    {
      files: {
        '/project/node_modules/.bin/git': PROGRAM,
        '/checkout/node_modules/.bin/git': PROGRAM,
      },
    },
    { resolvedCommand: '/project/node_modules/.bin/git' },
  ],
  [
    'a declared PATH is the only one',
    { ...git(), env: { PATH: '/a' } },
    { files: { '/project/node_modules/.bin/git': PROGRAM, '/a/git': PROGRAM } },
    { resolvedCommand: '/a/git' },
  ],
]) {
  test(name, () => {
    const actual = plan(target, host);
    assert.deepEqual(actual, { ...actual, ...expected });
    assert.equal(actual.problems, undefined);
  });
}

for (const [name, target, host, code, words] of [
  ['a missing command', { command: 'nope' }, {}, 'command_not_found', /`nope`.*install nope/],
  [
    'a shell line as the command',
    { command: 'git status' },
    {},
    'command_not_found',
    /put its words in `args`/,
  ],
  ['a command that is only in cwd', { command: 'gradlew' }, {}, 'command_not_found', /gradlew/],
  [
    'a missing launcher',
    { launcher: { command: 'ruby' }, target: { path: 'b.sh' } },
    {},
    'command_not_found',
    /ruby/,
  ],
  [
    'a missing target',
    { target: { path: 'gradlew' } },
    {},
    'target_not_found',
    /\/project\/gradlew does not exist/,
  ],
  [
    "a launcher's missing target",
    { launcher: { command: 'pwsh' }, target: { path: 'c' } },
    {},
    'target_not_found',
    /\/project\/c/,
  ],
  [
    'a set root without the file',
    rooted(),
    home('/abs'),
    'target_not_found',
    /\/abs\/b.sh.*X_HOME is set/,
  ],
  [
    'no root and no fallback',
    rooted({ fallbackRoot: undefined }),
    {},
    'target_not_found',
    /X_HOME is not set/,
  ],
  ['a folder as the target', { target: { path: 'vendor' } }, {}, 'launch_failed', /is a directory/],
  [
    'a plain file as the target',
    { target: { path: 't' } },
    { files: { '/project/t': '' } },
    'launch_failed',
    /chmod \+x/,
  ],
  ['a missing cwd', git('vendor'), {}, 'cwd_not_found', /\/checkout\/vendor does not exist/],
  ['a file as cwd', git('gradlew'), {}, 'cwd_not_found', /is not a directory/],
]) {
  test(`the plan names ${name}`, () => {
    const { problems } = plan(target, host);
    assert.deepEqual(
      problems.map((problem) => problem.code),
      [code],
    );
    assert.match(`${problems[0].message} ${problems[0].hint}`, words);
  });
}

const project = once(() =>
  built({
    ...manifests(
      manifest('workspace.where', {
        executionTarget: {
          launcher: { command: 'node' },
          target: { path: 'where.cjs', fromEnv: 'X_HOME', fallbackRoot: 'tools' },
          cwd: 'app',
        },
      }),
      manifest('workspace.own', {
        executionTarget: {
          launcher: { command: 'node' },
          target: { path: 'dist/axf.cjs', relativeTo: 'framework' },
          args: ['--help'],
        },
      }),
      manifest('workspace.pinned', { executionTarget: { command: 'git' } }),
      manifest('workspace.absent', {
        executionTarget: nodeScript('', { command: 'axf-no-such-program' }),
      }),
    ),
    'tools/where.cjs': 'process.stdout.write(__filename + " " + process.cwd())',
    'node_modules/.bin/git': '#!/bin/sh\necho pinned\n',
    'other/app/.keep': '',
  }),
);

test('inspect, a dry run, a wrapper and a real run agree, with the two roots apart', async () => {
  const root = await project();
  const roots = ['--execution-root', root.path('other'), 'where'];
  const { launchPlan } = await root.json(['inspect', ...roots]);
  assert.deepEqual((await root.json(['run', '--dry-run', ...roots])).launchPlan, launchPlan);
  // The call's own environment removes the variable, so the fallback applies.
  const code = `console.log(JSON.stringify(createCapabilities({ executionRoot: 'other' }).where.plan({}, { env: { X_HOME: undefined } })))`;
  const { stdout } = await succeeded(root.script(code, { env: { X_HOME: root.root } }));
  assert.deepEqual(JSON.parse(stdout), { ...launchPlan, argv: [root.path('tools/where.cjs')] });
  assert.equal(
    (await root.json(['run', ...roots])).data,
    `${root.path('tools/where.cjs')} ${root.path('other/app')}`,
  );
});

test("a framework target is under axf's own package", async () => {
  const root = await project();
  assert.equal(
    (await root.json('inspect own')).launchPlan.targetPath,
    join(REPOSITORY, 'dist/axf.cjs'),
  );
  await succeeded(root.script('assert.match(await capabilities.own(), /doctor/)'));
});

posixTest("the project's pinned program beats a global one", async () => {
  assert.equal((await (await project()).json('run pinned')).data, 'pinned\n');
});

test('inspect still prints a plan that cannot start', async () => {
  const { exit, launchPlan } = await (await project()).json('inspect absent');
  assert.deepEqual([exit, launchPlan.resolvedCommand], [0, null]);
});
