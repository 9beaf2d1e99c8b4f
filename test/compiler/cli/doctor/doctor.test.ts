import { chmodSync, cpSync } from 'node:fs';
import {
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  once,
  Project,
  posixTest,
  scratchFolder,
  test,
} from '../../../support/rig';

const running = (id, executionTarget, fields = {}) =>
  manifest(`workspace.${id}`, { executionTarget, ...fields });
const MARKS = 'require("fs").writeFileSync("ran", "");';
const healthy = once(() =>
  built({
    ...manifests(
      running('ok', nodeScript(MARKS)),
      running('handler', { module: 'tools/h.cjs', handler: 'run' }),
      running('draft', { command: 'axf-not-yet' }, { lifecycleState: 'draft' }),
    ),
    'tools/h.cjs': `${MARKS} exports.run = () => 1;`,
  }),
);
const broken = once(() =>
  built(
    manifests(
      running('command', { command: 'axf-no-such\x1b[2J' }),
      running('root', { target: { path: 'x', fromEnv: 'AXF_TEST_HOME' } }),
      running('cwd', nodeScript('', { cwd: 'nope' })),
      running('handler', { module: 'gone.js', handler: 'run' }),
      ...Array.from({ length: 30 }, (_, n) =>
        running(`shared.n${n}`, { command: 'axf-shared', args: [`${n}`] }),
      ),
      ...Array.from({ length: 30 }, (_, n) =>
        running(`target.n${n}`, { target: { path: `t${n}` } }),
      ),
    ),
  ),
);

async function copyOf(project) {
  const root = scratchFolder();
  cpSync((await project()).root, root, { recursive: true });
  return new Project({}, root);
}
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error');

test('warnings alone exit 0, and nothing of the project runs', async () => {
  const project = await healthy();
  const report = await project.json('doctor');
  assert.deepEqual([report.exit, report.ok, report.catalog.state], [0, true, 'fresh']);
  assert.deepEqual(
    report.capabilities.map(({ id, ok }) => [id, ok]),
    [
      ['workspace.draft', false],
      ['workspace.handler', true],
      ['workspace.ok', true],
    ],
  );
  assert.deepEqual(report.findings, [
    {
      severity: 'warning',
      code: 'command_not_found',
      message: '`axf-not-yet` was not found on PATH',
      fix: 'install axf-not-yet, or add its folder to PATH',
      capabilities: ['workspace.draft'],
    },
  ]);
  const { code, stdout } = await project.axf('doctor');
  assert.equal(code, 0);
  assert.match(stdout, /catalog +fresh\ncapabilities +2 of 3 resolve.*\n0 errors, 1 warning\n$/s);
  assert.equal(project.has('ran'), false);
});

test('each root is shown with where it came from', async () => {
  const project = await healthy();
  const roots = async (words, options) => {
    const { projectRoot, executionRoot } = await project.json(['doctor', ...words], options);
    return [projectRoot.path, projectRoot.source, executionRoot.path, executionRoot.source];
  };
  const { root } = project;
  const other = scratchFolder();
  assert.deepEqual(await roots([], { cwd: project.path('tools') }), [
    root,
    'axf.workspace.json',
    root,
    'project root',
  ]);
  assert.deepEqual(
    await roots(['--execution-root', other], { cwd: other, env: { AXF_PROJECT_ROOT: root } }),
    [root, 'AXF_PROJECT_ROOT', other, '--execution-root'],
  );
  assert.deepEqual(await roots([], { cwd: other }), [other, 'current directory', null, 'unbound']);
});

test('a missing execution root and a mistyped ceiling are errors', async () => {
  const report = await (await healthy()).json('doctor', {
    env: { AXF_EXECUTION_ROOT: 'nope', AXF_MAX_SIDE_EFFECTS: 'raed' },
  });
  const [root, ceiling] = errorsOf(report);
  assert.deepEqual(
    [report.exit, root.fix, ceiling.code],
    [1, 'create it, or correct AXF_EXECUTION_ROOT', 'policy_denied'],
  );
});

test('a policy that needs a bound root is checked', async () => {
  const files = manifests(manifest('workspace.a', { policies: ['require_workspace_binding'] }));
  const { findings } = await (await built({ ...files, 'axf.workspace.json': null })).json('doctor');
  assert.deepEqual(
    findings.map(({ code, capabilities }) => [code, capabilities]),
    [['policy_denied', ['workspace.a']]],
  );
});

test('every command, target, env root and cwd that does not resolve is an error with a fix', async () => {
  const report = await (await broken()).json('doctor');
  const about = (id) =>
    report.findings.find(({ capabilities }) => capabilities.includes(`workspace.${id}`));
  assert.deepEqual([report.exit, report.ok, errorsOf(report).length], [1, false, 35]);
  assert.deepEqual(
    ['command', 'root', 'cwd', 'handler', 'target.n7'].map((id) => about(id).code),
    [
      'command_not_found',
      'target_not_found',
      'cwd_not_found',
      'target_not_found',
      'target_not_found',
    ],
  );
  assert.match(about('root').fix, /set AXF_TEST_HOME/);
  assert.equal(about('shared.n0').capabilities.length, 30);
  assert.ok(report.findings.every(({ fix }) => fix.length > 10));
});

test('the text stays short and inert, and --all has the rest', async () => {
  const { code, stdout } = await (await broken()).axf('doctor');
  assert.equal(code, 1);
  assert.ok(stdout.split('\n').length < 45 && !stdout.includes('\x1b'), stdout);
  assert.match(stdout, /n10 and 27 more\n.*27 more like these; see `axf doctor --all`/s);
  const all = (await (await broken()).axf('doctor --all')).stdout;
  assert.deepEqual([all.match(/^error/gm).length, all.match(/^fails/gm).length], [35, 64]);
});

const ENTRY = 'generated/axf/workspace.ok.json';
const halved = (text) => text.slice(0, text.length / 2);
for (const [file, change, state, message] of [
  ['manifests/workspace.ok.json', (text) => text.replace('Summary', 'New'), 'stale', 'has changed'],
  ['manifests/workspace.ok.json', () => null, 'stale', 'was removed'],
  ['manifests/new.json', () => '{}', 'stale', 'was added'],
  [ENTRY, () => null, 'damaged', 'is missing'],
  [ENTRY, (text) => text.replace('"read"', '"none"'), 'damaged', 'is damaged'],
  [ENTRY, halved, 'damaged', 'is damaged'],
  ['generated/index.mjs', () => null, 'damaged', 'is missing'],
  ['generated/index.mjs', halved, 'damaged', 'is damaged'],
  ['generated/index.d.mts', (text) => `${text}<<<<<<< ours\n`, 'damaged', 'is damaged'],
  ['generated/axf/load.cjs', () => '', 'damaged', 'is damaged'],
]) {
  test(`${file} ${message}, and the capabilities are still checked`, async () => {
    const project = await copyOf(healthy);
    const report = await project
      .write({ [file]: change(project.has(file) && project.read(file)) })
      .json('doctor');
    const [error, ...others] = errorsOf(report);
    assert.deepEqual(
      [report.exit, report.catalog.state, report.capabilities.length, error.fix, others],
      [1, state, 3, 'run `axf build`', []],
    );
    assert.ok(error.message.startsWith(`${file} ${message}`), error.message);
  });
}

test('an entry that a merge left from another build is found', async () => {
  const project = await copyOf(healthy);
  const old = project.read(ENTRY);
  await project.write(manifests(running('ok', nodeScript('1')))).build();
  const [error] = errorsOf(await project.write({ [ENTRY]: old }).json('doctor'));
  assert.deepEqual([error.code, error.capabilities], ['stale_catalog', ['workspace.ok']]);
});

test('a CRLF checkout is as healthy', async () => {
  const project = await copyOf(healthy);
  for (const [name, text] of Object.entries(project.snapshot('.')))
    project.write({ [name]: text.replaceAll('\n', '\r\n') });
  assert.deepEqual(errorsOf(await project.json('doctor')), []);
});

test('a catalog that cannot be read is a finding too', async () => {
  for (const [files, state] of [
    [{ generated: null }, 'missing'],
    [{ 'generated/catalog.json': '{' }, 'damaged'],
    [{ 'axf.workspace.json': '{' }, 'stale'],
  ]) {
    const report = await (await copyOf(healthy)).write(files).json('doctor');
    assert.deepEqual([report.exit, report.catalog.state, report.findings.length], [1, state, 1]);
  }
});

posixTest('#! lines are checked', async () => {
  const scripts = {
    bom: '\uFEFF#!/bin/sh\n',
    crlf: '#!/usr/bin/env node\r\n',
    env: '#!/usr/bin/env axf-no-such\n',
    fine: '#!/usr/bin/env node\n',
    options: '#!/usr/bin/env -S node --no-warnings\n',
    path: '#! /no/such -e\n',
  };
  const project = await built({
    ...scripts,
    ...manifests(...Object.keys(scripts).map((path) => running(path, { target: { path } }))),
  });
  chmodSync(project.path('bom'), 0o755);
  const { findings } = await project.json('doctor');
  assert.deepEqual(
    findings.map(({ message }) => /byte order mark|CRLF|axf-no-such|\/no\/such/.exec(message)?.[0]),
    ['byte order mark', 'CRLF', 'axf-no-such', '/no/such'],
  );
});

test('an operand is a wrong call', async () => {
  assert.equal((await (await healthy()).json('doctor ok')).exit, 2);
});
