// Real shims, batch files and cmd.exe. It runs under Wine, and on Windows itself with tsx.
import { copyFileSync } from 'node:fs';
import cmdShim from 'cmd-shim';
import { awkwardWords, sendExactlyOrRefuse } from '../support/awkward-words';
import { assertGone, NODE_TREE, pidsIn, WORDS } from '../support/processes';
import {
  AXF,
  assert,
  manifest,
  manifests,
  nodeScript,
  once,
  Project,
  scratchFolder,
  start,
  succeeded,
  test,
} from '../support/rig';

const running = (id, executionTarget, fields = {}) =>
  manifest(`workspace.${id}`, { executionTarget, ...WORDS, ...fields });
const SHEBANG = '#!/usr/bin/env node\n';
const project = once(async () => {
  const made = new Project(
    {
      ...manifests(
        running('shim', { command: 'print-args' }),
        running('batch', { target: { path: 'tools/batch' } }),
        running('direct', {
          launcher: { command: 'node' },
          target: { path: 'tools/print-args.js' },
        }),
        running('npm', { command: 'npm', args: ['--version'] }),
        running('exit', { command: 'exit-with' }),
        running('save', nodeScript('0'), { sideEffects: 'write' }),
        running('copy', nodeScript('process.stdin.pipe(process.stdout)')),
        running('tree', { command: 'start-tree' }),
        running('sealed', { command: 'print-args', passEnv: [] }),
        running(
          'path',
          nodeScript(
            'console.log(JSON.stringify(Object.entries(process.env).filter(([name]) => /^(path|mode)$/i.test(name))))',
            { env: { mode: 'b' } },
          ),
        ),
        running('handler', { module: 'tools/handler.mjs', handler: 'run' }, { argMap: undefined }),
      ),
      'tools/print-args.js': `${SHEBANG}console.log(JSON.stringify(process.argv.slice(2)))`,
      'tools/exit-with.js': `${SHEBANG}process.exit(Number(process.argv[2]))`,
      'tools/start-tree.js': `${SHEBANG}const child_process = require('child_process');${NODE_TREE}`,
      'tools/handler.mjs': 'export const run = ({ words }) => words;',
      'tools/batch': '#!/bin/sh\n',
      'tools/batch.bat': '@echo off\r\nset WORDS=%*\r\nnode "%~dp0print-args.js" %WORDS%\r\n',
    },
    `${scratchFolder()}\\my project (é)`,
  );
  for (const name of ['print-args', 'exit-with', 'start-tree'])
    await cmdShim(made.path(`tools/${name}.js`), made.path(`node_modules/.bin/${name}`));
  return made.build();
});
const slow = { timeoutMs: 600_000 };

test('this is Windows', () => assert.equal(process.platform, 'win32'));

test('`npm` runs npm.cmd, and inspect shows both names', async () => {
  const { launchPlan } = await (await project()).json('inspect npm');
  assert.deepEqual([launchPlan.requestedCommand, launchPlan.launchStrategy], ['npm', 'cmd-shim']);
  assert.match(launchPlan.command, /\\cmd\.exe$/i);
  assert.deepEqual(launchPlan.argsPrefix, [
    '/d',
    '/s',
    '/c',
    launchPlan.resolvedCommand,
    '--version',
  ]);
  assert.match(launchPlan.resolvedCommand, /\\npm\.cmd$/i);
  // Wine's cmd.exe also echoes the comment on the first line of npm.cmd.
  assert.match((await succeeded((await project()).axf('run npm'))).stdout, /^\d+\.\d+\.\d+$/m);
});

test(
  '500 seeded words through an npm shim are exact, but for line breaks',
  async () => {
    assert.deepEqual(await sendExactlyOrRefuse(await project(), 'shim', 10), ['a\nb', 'a\r']);
  },
  slow,
);

test(
  'through a batch file that parses them again, they are exact or refused',
  async () => {
    const refused = await sendExactlyOrRefuse(await project(), 'batch', 10);
    assert.deepEqual(
      refused,
      (await awkwardWords(500)).filter((word) => /[\r\n"%!^&|<>]/.test(word)),
    );
  },
  slow,
);

test('to a program, all are exact', async () => {
  assert.deepEqual(await sendExactlyOrRefuse(await project(), 'direct', 250), []);
});

test('the command line passes words through a shim, or gives the reason', async () => {
  const root = await project();
  const sent = ['"&echo X', 'dir\\', '%PATH%', 'x'.repeat(7000)];
  assert.deepEqual(JSON.parse((await root.json(['run', 'shim', ...sent])).data), sent);
  for (const [word, reason] of [
    ['a\nb', /line break/],
    ['x'.repeat(9000), /8,191/],
  ]) {
    const { exit, error } = await root.json(['run', 'shim', word]);
    assert.deepEqual([exit, error.code], [125, 'unsafe_argument']);
    assert.match(error.message, reason);
  }
});

test('an exit code comes back through a shim', async () => {
  for (const code of [1, 42])
    assert.equal((await (await project()).axf(`run exit ${code}`)).code, code);
});

test('a shim starts under an empty passEnv', async () => {
  assert.equal((await (await project()).json('run sealed a')).data.trim(), '["a"]');
});

test('a program in the current directory is never picked', async () => {
  const root = await project();
  const here = new Project();
  for (const name of ['node.exe', 'cmd.exe'])
    copyFileSync(`${process.env.SystemRoot}\\System32\\hostname.exe`, here.path(name));
  const roots = ['--project-root', root.root, '--execution-root', here.root];
  assert.equal((await here.json(['run', ...roots, 'direct', 'a'])).data.trim(), '["a"]');
  here.write({ 'node.exe': null });
  // MCP clients leave ComSpec out.
  const code = `delete process.env.ComSpec; process.argv.splice(1, 0, 'axf'); require(${JSON.stringify(AXF)})`;
  const { stdout } = await succeeded(
    start(process.execPath, ['-e', code, 'run', ...roots, 'shim', 'a'], { cwd: here.root }),
  );
  assert.equal(stdout.trim(), '["a"]');
});

test('the child has one PATH and one MODE', async () => {
  const { data } = await (await project()).json('run path', { env: { MODE: 'a' } });
  const [mode, path, ...others] = JSON.parse(data).sort(([a], [b]) => a.localeCompare(b));
  assert.deepEqual([mode[1], others], ['b', []]);
  assert.ok(path[1].startsWith((await project()).path('node_modules\\.bin;')), path[1]);
});

test('an abort ends cmd.exe, the program behind the shim and its child', async () => {
  const { stdout } = await succeeded(
    (await project()).script(`
      const controller = new AbortController();
      const outcome = await capabilities.tree.attempt({}, { signal: controller.signal, onStdout: () => controller.abort() });
      assert.equal(outcome.error.code, 'aborted');
      console.log(outcome.stdout);`),
  );
  assertGone(pidsIn(stdout));
});

test('so does a script that exits', async () => {
  const { stdout } = await succeeded(
    (await project()).script(`
      import { writeSync } from 'node:fs';
      await capabilities.tree({}, { onStdout: (text) => process.exit(writeSync(1, text) && 0) });`),
  );
  assertGone(pidsIn(stdout));
});

test('a handler loads from a Windows path', async () => {
  assert.deepEqual((await (await project()).json('run handler --words a')).data, ['a']);
});

test('doctor finds every capability sound, and warns that there is no sandbox', async () => {
  const { exit, host, findings } = await (await project()).json('doctor');
  assert.deepEqual(
    [exit, host.platform, findings.map(({ severity, code }) => `${severity} ${code}`)],
    [0, 'win32', ['warning sandbox_unavailable']],
  );
});

test('a call that must be confined is refused', async () => {
  const { exit, error } = await (await project()).json('run --sandbox direct a');
  assert.deepEqual([exit, error.code], [125, 'sandbox_unavailable']);
});

test('a command that writes is on record', async () => {
  const root = await project();
  await succeeded(root.axf('run save'));
  const { calls } = await root.json('history');
  assert.deepEqual(
    calls.map(({ id, status }) => [id, status]),
    [['workspace.save', 'ok']],
  );
});

test('a script pipes one command into another, and reads lines', async () => {
  await succeeded(
    (await project()).script(`
      const source = capabilities.direct.start({ words: ['é'] });
      const job = capabilities.copy.start({}, { stdin: source.stdout });
      const lines = [];
      for await (const line of job.lines()) lines.push(line);
      assert.deepEqual(lines, ['["é"]']);`),
  );
});
