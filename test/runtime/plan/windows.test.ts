// Plans for Windows, on any host. test/wine runs the real thing.
import cmdShim from 'cmd-shim';
import { findEntry } from '../../../compiler/catalog/find-entry';
import { createContext } from '../../../runtime/call/context';
import { prepareCall } from '../../../runtime/call/prepare';
import { BuiltProject } from '../../../runtime/catalog/built-project';
import { targetOf } from '../../../runtime/catalog/target';
import { childEnvironment } from '../../../runtime/plan/environment';
import { planLaunch } from '../../../runtime/plan/launch-plan';
import { fakeHost } from '../../support/fake-host';
import { WORDS } from '../../support/processes';
import { assert, built, manifest, manifests, once, test } from '../../support/rig';

const CMD = 'C:\\Windows\\System32\\cmd.exe';
const windows = (files, env = {}, rest = {}) =>
  fakeHost({
    platform: 'win32',
    files,
    env: { Path: 'C:\\a;C:\\b', ComSpec: CMD, ...env },
    ...rest,
  });
const having = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));
const plan = (executionTarget, host) => planLaunch(targetOf({ executionTarget, origin: {} }), host);

test('npm is npm.cmd through cmd.exe, never the sh script beside it', () => {
  const actual = plan(
    { command: 'npm', args: ['test'] },
    windows(having('C:\\a\\npm', 'C:\\a\\npm.ps1', 'C:\\a\\npm.cmd')),
  );
  assert.deepEqual(actual, {
    ...actual,
    command: CMD,
    argsPrefix: ['/d', '/s', '/c', 'C:\\a\\npm.cmd', 'test'],
    requestedCommand: 'npm',
    resolvedCommand: 'C:\\a\\npm.cmd',
    commandSource: 'path:C:\\a',
    launchStrategy: 'cmd-shim',
  });
});

test('without ComSpec, cmd.exe is still named by its whole path', () => {
  const host = windows(having('C:\\a\\t.cmd'), { ComSpec: undefined, SYSTEMROOT: 'D:\\Win' });
  assert.equal(plan({ command: 't' }, host).command, 'D:\\Win\\System32\\cmd.exe');
});

for (const [name, target, files, env, resolved] of [
  [
    'PATHEXT decides within a folder',
    { command: 't' },
    ['C:\\a\\t.cmd', 'C:\\a\\t.exe'],
    {},
    'C:\\a\\t.exe',
  ],
  [
    'a custom PATHEXT',
    { command: 't' },
    ['C:\\a\\t.cmd', 'C:\\a\\t.exe'],
    { PathExt: '.CMD;;.EXE' },
    'C:\\a\\t.cmd',
  ],
  [
    'an earlier folder beats an earlier extension',
    { command: 't' },
    ['C:\\a\\t.bat', 'C:\\b\\t.exe'],
    {},
    'C:\\a\\t.bat',
  ],
  [
    'only programs and batch files count',
    { command: 't' },
    ['C:\\a\\t.js', 'C:\\b\\t.exe'],
    { PATHEXT: '.JS;.EXE' },
    'C:\\b\\t.exe',
  ],
  ['a given extension', { command: 't.cmd' }, ['C:\\a\\t.cmd', 'C:\\a\\t.exe'], {}, 'C:\\a\\t.cmd'],
  [
    'a dot in the name',
    { command: 'python3.12' },
    ['C:\\a\\python3.12.exe'],
    {},
    'C:\\a\\python3.12.exe',
  ],
  [
    'PATH beats the current directory',
    { command: 't' },
    ['C:\\caller\\t.exe', 'C:\\checkout\\t.exe', 'C:\\b\\t.exe'],
    { Path: '.;;C:;\\caller;C:\\b' },
    'C:\\b\\t.exe',
  ],
  [
    'a quoted folder',
    { command: 't' },
    ['C:\\x;y\\t.exe'],
    { Path: 'C:\\a;"C:\\x;y"' },
    'C:\\x;y\\t.exe',
  ],
  [
    "the project's shim",
    { command: 't' },
    ['C:\\project\\node_modules\\.bin\\t.cmd', 'C:\\a\\t.exe'],
    {},
    'C:\\project\\node_modules\\.bin\\t.cmd',
  ],
  [
    'a target gains its extension',
    { target: { path: 'bin/gradlew' } },
    ['C:\\project\\bin\\gradlew', 'C:\\project\\bin\\gradlew.bat'],
    {},
    'C:\\project\\bin\\gradlew.bat',
  ],
  [
    'fromEnv in another case',
    { target: { path: 't.exe', fromEnv: 'X_HOME' } },
    ['D:\\x\\t.exe'],
    { x_home: 'D:\\x' },
    'D:\\x\\t.exe',
  ],
]) {
  test(`lookup: ${name}`, () => {
    const { resolvedCommand, launchStrategy, problems } = plan(
      target,
      windows(having(...files), env),
    );
    assert.deepEqual(
      [resolvedCommand, launchStrategy, problems],
      [resolved, resolved.endsWith('.exe') ? 'direct' : 'cmd-shim', undefined],
    );
  });
}

test('a script that Windows cannot start is told to get a launcher', () => {
  const [problem] = plan(
    { target: { path: 'b.sh' } },
    windows(having('C:\\project\\b.sh')),
  ).problems;
  assert.deepEqual([problem.code, problem.hint], ['launch_failed', 'give the target a `launcher`']);
});

test('Path and PATH become one key, and the override wins', () => {
  const host = fakeHost({
    platform: 'win32',
    env: { Path: 'C:\\a', PATH: 'C:\\b', mode: 'a', Gone: '1' },
  });
  assert.deepEqual(childEnvironment({ env: { MODE: 'b' } }, host, { GONE: undefined }), {
    Path: 'C:\\project\\node_modules\\.bin;C:\\b',
    mode: 'b',
  });
  assert.equal(childEnvironment({ env: { path: 'C:\\c' } }, host).Path, 'C:\\c');
});

test('passEnv ignores case, and keeps what Windows needs', () => {
  const host = windows({}, { SYSTEMROOT: 'C:\\W', aws_key: '1', TOKEN: '2' });
  assert.deepEqual(Object.keys(childEnvironment({ passEnv: ['AWS_*'] }, host)), [
    'Path',
    'ComSpec',
    'SYSTEMROOT',
    'aws_key',
  ]);
});

test("cmd.exe's syntax in a batch file's path is refused, and in a program's is not", () => {
  for (const character of '%^&') {
    const folder = `C:\\a${character}b`;
    const host = windows(having(`${folder}\\t.cmd`, `${folder}\\u.exe`), { Path: folder });
    const [{ message, hint }] = plan({ command: 't' }, host).problems;
    assert.ok(message.includes(`holds \`${character}\``) && hint.includes('launcher'), message);
    assert.equal(plan({ command: 'u' }, host).problems, undefined);
  }
});

test('a UNC cwd is refused for a batch file only', () => {
  const share = '\\\\server\\share\\repo';
  const host = windows(
    having('C:\\a\\t.cmd', 'C:\\a\\u.exe'),
    {},
    { executionRoot: share, folders: [share] },
  );
  assert.match(plan({ command: 't' }, host).problems[0].message, /UNC directory/);
  assert.equal(plan({ command: 'u' }, host).problems, undefined);
});

const project = once(() =>
  built({
    ...manifests(
      manifest('workspace.t', { executionTarget: { command: 't', args: ['a&b'] }, ...WORDS }),
    ),
    'node.js': '#!/usr/bin/env node\n',
    'sh.sh': '#!/usr/bin/env sh\n',
  }),
);

async function npmShimFor(script) {
  const root = await project();
  await cmdShim(root.path(script), root.path('shim'));
  return root.read('shim.cmd');
}

/** `sent`, or the words of the refusal. */
async function send(word, text, extension = 'cmd') {
  const { entry } = findEntry(new BuiltProject((await project()).root), ['t']);
  try {
    const { work } = prepareCall(
      entry,
      { words: [word] },
      createContext(windows({ [`C:\\a\\t.${extension}`]: text })),
      {},
    );
    return work.launch.argv.at(-1) === word ? 'sent' : 'changed';
  } catch ({ code, message, hint }) {
    assert.equal(code, 'unsafe_argument');
    assert.match(`${message} ${hint}`, /^`words` .*`launcher`.*`stdin` or `env`/);
    return message;
  }
}

test("a package manager's shim takes cmd.exe's syntax", async () => {
  for (const shim of [
    await npmShimFor('node.js'),
    'SET "NODE_EXE=%~dp0\\node.exe"\r\n"%NODE_EXE%" "%NPM_CLI_JS%" %*\r\n',
    '@IF EXIST "%~dp0\\node.exe" (\r\n  "%~dp0\\node.exe"  "%~dp0\\t.js" %*\r\n) ELSE (\r\n  node  "%~dp0\\t.js" %*\r\n)\r\n',
  ])
    assert.equal(await send('"&echo X %OS% !a! ^|<> dir\\', shim), 'sent');
});

test('any other batch file refuses it, by character', async () => {
  for (const text of [
    'echo %1',
    'set ARGS=%*',
    'call node "t.js" %*',
    'setlocal EnableDelayedExpansion\r\nnode "t.js" %*',
    'if "%~1"=="" exit\r\nnode "t.js" %*',
    await npmShimFor('sh.sh'),
  ]) {
    for (const character of '"%!^&|<>')
      assert.ok((await send(`a${character}b`, text)).includes(`holds \`${character}\``), text);
    assert.equal(await send('a b (c) é,;=\\', text), 'sent');
  }
});

test('line ends and long lines are refused through a shim, and pass to a program', async () => {
  const shim = await npmShimFor('node.js');
  for (const [word, reason] of [
    ['a\nb', /line break \(LF\)/],
    ['a\rb', /line break \(CR\)/],
    ['a\x1ab', /Ctrl-Z/],
    ['x'.repeat(9000), /8,191/],
    ['%'.repeat(1100), /8,191/],
    ['"'.repeat(4200), /8,191/],
  ]) {
    assert.match(await send(word, shim), reason);
    assert.equal(await send(word, '', 'exe'), 'sent');
  }
  assert.equal(await send('x'.repeat(7000), shim), 'sent');
});

test('a script runs in Git’s bash, even when WSL’s is first on PATH', async () => {
  const project = await built(
    manifests(manifest('workspace.s', { executionTarget: undefined, script: 'ls | wc' })),
  );
  const { capability } = findEntry(new BuiltProject(project.root), ['s']).entry;
  const bash = 'C:\\Git\\bin\\bash.exe';
  const host = windows(having('C:\\a\\bash.exe', 'C:\\Git\\cmd\\git.exe', bash), {
    Path: 'C:\\a;C:\\Git\\cmd',
  });
  assert.equal(planLaunch(targetOf(capability), host).resolvedCommand, bash);
  const without = windows(having('C:\\a\\bash.exe'));
  assert.match(planLaunch(targetOf(capability), without).problems[0].message, /Git/);
});
