import { mkdirSync } from 'node:fs';
import {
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
  test,
} from '../../support/rig';

const running = (name, code, fields = {}) =>
  manifest(`workspace.${name}`, { executionTarget: nodeScript(code), ...fields });
const MARK = 'fs.writeFileSync("ran", "")';

const project = once(() =>
  built({
    'plain.sh': 'echo hi\n',
    'manifests/box.mount.json': {
      toolspace: 'box',
      moduleMounts: { exit: { source: 'workspace.exit', capabilities: ['max'] } },
    },
    ...manifests(
      running('exit.max', 'console.log("out"); console.error("err"); process.exit(255)'),
      running('exit.one', 'console.log("none found"); process.exit(1)', {
        successExitCodes: [0, 1],
      }),
      running('exit.zero', '', { successExitCodes: [3] }),
      running('exit.killed', 'process.kill(process.pid, "SIGKILL")'),
      running('slow', 'setTimeout(() => {}, 60000)'),
      running('cat', 'process.stdin.pipe(process.stdout)'),
      running('out.json', 'console.log("{\\"n\\": 1}")', {
        outputSchema: argsSchema({ n: { type: 'integer' } }),
      }),
      running('out.wrong', 'console.log("{\\"n\\": \\"x\\"}")', {
        outputSchema: argsSchema({ n: { type: 'integer' } }),
      }),
      running('out.prose', 'console.log("hello")', { outputModes: ['json'] }),
      running('out.either', 'process.stdout.write(process.argv[2])', {
        outputModes: ['json', 'text'],
        argsSchema: argsSchema({ text: { type: 'string' } }),
      }),
      running('gate.draft', MARK, { lifecycleState: 'draft' }),
      running('gate.reviewed', MARK, { lifecycleState: 'reviewed' }),
      running('gate.old', 'console.log(1)', {
        lifecycleState: 'deprecated',
        deprecation: { reason: 'Too slow', replacedBy: 'workspace.cat' },
      }),
      running('gate.wipe', MARK, {
        sideEffects: 'destructive',
        argsSchema: argsSchema({ name: { type: 'string' } }),
      }),
      running('gate.write', MARK, { sideEffects: 'write' }),
      manifest('workspace.ceiling', {
        executionTarget: nodeScript('console.log(process.env.AXF_MAX_SIDE_EFFECTS)', {
          passEnv: [],
          env: { AXF_MAX_SIDE_EFFECTS: 'unknown' },
        }),
      }),
      manifest('workspace.mode', {
        executionTarget: nodeScript('console.log(process.env.MODE)', { env: { MODE: 'b' } }),
      }),
      running('where', 'console.log(process.cwd())'),
      manifest('workspace.lost.cwd', { executionTarget: nodeScript('', { cwd: 'nope' }) }),
      manifest('workspace.lost.command', { executionTarget: { command: 'no-such-program' } }),
      manifest('workspace.lost.target', { executionTarget: { target: { path: 'gone.sh' } } }),
      manifest('workspace.lost.mode', { executionTarget: { target: { path: 'plain.sh' } } }),
    ),
  }),
);

test("the child's streams and exit code pass through, directly and through a mount", async () => {
  for (const path of ['exit max', 'exit.max', 'workspace.exit.max', 'box exit max']) {
    assert.deepEqual(await (await project()).axf(`run ${path}`), {
      code: 255,
      signal: null,
      stdout: 'out\n',
      stderr: 'err\n',
    });
  }
  assert.equal((await (await project()).axf('run cat', { input: 'piped' })).stdout, 'piped');
});

test('--json gives one document, for success and failure', async () => {
  const here = await project();
  const failure = await here.json('run exit max');
  assert.deepEqual(failure, {
    ok: false,
    id: 'workspace.exit.max',
    error: { code: 'command_failed', message: '`workspace.exit.max` exited with code 255' },
    exitCode: 255,
    signal: null,
    stdout: 'out\n',
    stderr: 'err\n',
  });
  assert.equal(failure.exit, 255);
  const success = await here.json('run exit one');
  assert.deepEqual(success, {
    ok: true,
    id: 'workspace.exit.one',
    data: 'none found\n',
    exitCode: 1,
    stderr: '',
  });
  assert.equal(success.exit, 0);
  for (const line of [
    'run nope --json',
    'run exit max --wrong --json',
    'run --wrong --json',
    'run --json',
  ]) {
    assert.equal(JSON.parse((await here.axf(line)).stdout).ok, false, line);
  }
});

for (const [words, code, exit, message] of [
  ['exit zero', 'command_failed', 1, /code 0/],
  ['exit killed', 'command_failed', 137, /SIGKILL/],
  ['slow --timeout 100', 'timed_out', 124, /100 ms/],
  ['slow --timeout soon', 'invalid_usage', 125, /whole number/],
  ['slow --timeout 99999999999', 'invalid_usage', 125, /timeout/],
  ['lost cwd', 'cwd_not_found', 125, /nope does not exist/],
  ['lost command', 'command_not_found', 127, /no-such-program/],
  ['lost target', 'target_not_found', 127, /gone\.sh/],
  ['lost mode', 'launch_failed', 126, /not executable/],
  ['out wrong', 'invalid_output', 125, /`n` must be an integer/],
  ['out prose', 'invalid_output', 125, /did not print JSON/],
]) {
  posixTest(`${words} is ${code}, and exits ${exit}`, async () => {
    const result = await (await project()).json(`run ${words}`);
    assert.deepEqual([result.error.code, result.exit], [code, exit]);
    assert.match(result.error.message, message);
  });
}

test('output modes decide what data is', async () => {
  const here = await project();
  assert.deepEqual((await here.json('run out json')).data, { n: 1 });
  const either = (text) => here.json(['run', 'out', 'either', '--text', text]);
  assert.equal((await either('{"id":9007199254740993}')).error.code, 'invalid_output');
  assert.equal(
    (await either('["9007199254740993",9007199254740991,0.12345678901234567890]')).ok,
    true,
  );
  for (const [printed, data] of [
    ['[1]', [1]],
    ['42', '42'],
    ['[toy] hi', '[toy] hi'],
  ]) {
    assert.deepEqual((await here.json(['run', 'out', 'either', '--text', printed])).data, data);
  }
});

test('each gate refuses before anything is launched', async () => {
  const here = await project();
  for (const [words, code, options] of [
    ['gate draft', 'lifecycle_denied'],
    ['gate reviewed', 'lifecycle_denied'],
    ['gate draft --any-lifecycle', 'invalid_args'],
    ['gate wipe', 'confirmation_required', { env: { CI: '1' }, input: 'y\n' }],
    ['gate wipe -y', 'invalid_args'],
    [`where --execution-root ${here.root}`, 'invalid_args'],
    ['gate write --max-side-effects read', 'policy_denied'],
    ['--max-side-effects read gate write --max-side-effects write', 'policy_denied'],
    [
      '--max-side-effects write gate write',
      'policy_denied',
      { env: { AXF_MAX_SIDE_EFFECTS: 'read' } },
    ],
    ['gate write', 'policy_denied', { env: { AXF_MAX_SIDE_EFFECTS: 'wirte' } }],
    ['--max-side-effects wirte gate write', 'invalid_usage'],
  ]) {
    const result = await here.json(`run ${words}`, options);
    assert.deepEqual([result.error.code, result.exit, here.has('ran')], [code, 125, false], words);
  }
  for (const words of ['--dry-run gate wipe', 'gate wipe --help']) {
    assert.deepEqual([(await here.axf(`run ${words}`)).code, here.has('ran')], [0, false]);
  }
  for (const words of [
    '--any-lifecycle gate draft',
    '--yes gate wipe',
    '--max-side-effects write gate write',
  ]) {
    assert.deepEqual([(await here.axf(`run ${words}`)).code, here.has('ran')], [0, true], words);
    here.write({ ran: null });
  }
});

test('a misplaced grant is answered with the corrected line', async () => {
  const { stderr } = await (await project()).axf([
    'run',
    '--timeout',
    '9',
    'gate',
    'wipe',
    '--name',
    'a b',
    '--yes',
  ]);
  assert.match(stderr, /help: axf run --yes --timeout 9 gate wipe --name 'a b'\n/);
});

test('a deprecated capability runs, with a warning on stderr', async () => {
  const { stdout, stderr } = await (await project()).axf('run gate old');
  assert.deepEqual(
    [stdout, stderr],
    ['1\n', 'warning: `workspace.gate.old` is deprecated: Too slow (use `workspace.cat`)\n'],
  );
});

test('children inherit the ceiling, whatever the manifest says', async () => {
  assert.equal(
    (await (await project()).axf('run ceiling --max-side-effects read')).stdout,
    'read\n',
  );
});

test('a declared variable beats an inherited one', async () => {
  assert.equal((await (await project()).axf('run mode', { env: { MODE: 'a' } })).stdout, 'b\n');
});

test('the roots come from options, then variables, then the marker', async () => {
  const here = await project();
  const [elsewhere, other] = [scratchFolder(), scratchFolder()];
  mkdirSync(here.path('deep/er'), { recursive: true });
  const where = async (before, options) =>
    (await here.axf(['run', ...before, 'where'], options)).stdout.trim();
  assert.equal(await where([], { cwd: here.path('deep/er') }), here.root);
  assert.equal(
    await where([], { cwd: elsewhere, env: { AXF_PROJECT_ROOT: here.root } }),
    here.root,
  );
  assert.equal(
    await where(['--project-root', here.root], {
      cwd: elsewhere,
      env: { AXF_PROJECT_ROOT: other },
    }),
    here.root,
  );
  assert.equal(await where([], { env: { AXF_EXECUTION_ROOT: other } }), other);
  assert.equal(
    await where(['--execution-root', elsewhere], { env: { AXF_EXECUTION_ROOT: other } }),
    elsewhere,
  );
  assert.equal((await here.json('run --project-root nope where')).error.code, 'project_not_found');
});

test('without a marker the execution root is unbound', async () => {
  const here = await new Project({
    'axf.workspace.json': null,
    ...manifests(
      running('free', 'console.log(1)'),
      running('bound', '', { policies: ['require_workspace_binding'] }),
    ),
  }).build();
  assert.equal((await here.json('inspect free')).launchPlan.cwdSource, 'process');
  assert.equal((await here.json('run bound')).error.code, 'policy_denied');
  assert.equal((await here.json('run --execution-root . bound')).ok, true);
  assert.equal((await here.json('run --project-root . bound')).ok, true);
});

test('a mistyped command, path or flag gets a suggestion', async () => {
  const here = await project();
  for (const [line, exit, suggestion] of [
    ['biuld', 2, 'axf build'],
    ['run exit mxa', 125, '`exit max`'],
    ['run exit', 125, '`exit killed`'],
    ['run max', 125, '`exit max`'],
    ['inspect whree', 2, '`where`'],
    ['run gate wipe --nmae x', 125, '`--name`'],
    ['run where --dryrun', 125, '`--dry-run`'],
    ['build --chekc', 2, '`--check`'],
  ]) {
    const { code, stdout, stderr } = await here.axf(line);
    assert.deepEqual([code, stdout], [exit, ''], line);
    assert.ok(stderr.includes(suggestion), stderr);
  }
});
