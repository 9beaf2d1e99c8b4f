import { cpSync } from 'node:fs';
import { buildSync } from 'esbuild';
import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  once,
  Project,
  scratchFolder,
  start,
  succeeded,
  test,
} from '../../support/rig';

const project = once(() =>
  built(
    manifests(
      manifest('workspace.repo.status', {
        executionTarget: nodeScript('process.stdout.write(process.cwd())'),
      }),
      manifest('workspace.repo.show-log', {
        summary: 'Show the log',
        argsSchema: argsSchema(
          {
            count: { type: 'integer', description: 'How many' },
            mode: { enum: ['a', 'b'], default: 'a' },
            data: {},
          },
          ['count', 'mode'],
        ),
        outputSchema: { type: 'array', items: { type: 'string' } },
      }),
      manifest('workspace.fail', {
        executionTarget: nodeScript('console.log("o"); console.error("e"); process.exit(42)'),
      }),
      manifest('workspace.wipe', { sideEffects: 'destructive' }),
      manifest('workspace.later', { lifecycleState: 'reviewed' }),
      manifest('workspace.old', { lifecycleState: 'deprecated', deprecation: { reason: 'Going' } }),
      manifest('workspace.constructor.2fa'),
      manifest('workspace.twin'),
      manifest('global.twin'),
      manifest('global.echo.say', {
        executionTarget: { handler: 'echo.say' },
        argsSchema: argsSchema({ message: { type: 'string', minLength: 1, format: 'email' } }),
      }),
    ),
  ),
);
const passes = (code) => async () => succeeded((await project()).script(code));

test(
  'a call resolves to its data, by path and by ID',
  passes(`
  assert.equal(await capabilities.repo.status(), process.cwd());
  assert.deepEqual(await capabilities.repo.showLog({ count: 5, data: undefined }), ['--count', '5', '--mode', 'a']);
  assert.equal(await byId['workspace.repo.status'](), process.cwd());
  assert.equal(await capabilities.constructor['2fa'](), '[]\\n');
  assert.match((await import('node:util')).inspect(createCapabilities()), /repo: {\\s+showLog/);
  assert.ok(Object.isFrozen(capabilities) && Object.isFrozen(capabilities.repo) && Object.isFrozen(byId));
`),
);

test(
  'a failure rejects with all that is known, and attempt never rejects',
  passes(`
  const error = await capabilities.fail().then(assert.fail, (thrown) => thrown);
  assert.ok(error instanceof CapabilityError && error instanceof Error);
  assert.equal((await import('axf-compiler/runtime')).CapabilityError, CapabilityError);
  const { code, exitCode, signal, stdout, stderr } = error;
  assert.deepEqual([code, exitCode, signal, stdout, stderr], ['command_failed', 42, null, 'o\\n', 'e\\n']);
  assert.equal((await capabilities.fail.attempt()).exitCode, 42);
  const loop = {}; loop.loop = loop;
  for (const args of [null, 5, [], { count: '5' }, { count: NaN }, { count: 2 ** 60 }, { count: 1n }, { count: 1, nope: 1 },
    { count: 1, data: loop }, { count: 1, data: new Date() }, { count: 1, data: [() => {}] }]) {
    assert.equal((await capabilities.repo.showLog.attempt(args)).error.code, 'invalid_args');
  }
  assert.equal((await capabilities.repo.status.attempt({}, { timeoutMs: -1 })).error.code, 'invalid_usage');
`),
);

test(
  'plan validates and runs nothing',
  passes(`
  const plan = capabilities.repo.showLog.plan({ count: 5 });
  assert.deepEqual([plan.command, plan.cwd, plan.argv.slice(-4)], ['node', process.cwd(), ['--count', '5', '--mode', 'a']]);
  assert.throws(() => capabilities.repo.showLog.plan({}), { name: 'CapabilityError', code: 'invalid_args' });
`),
);

test(
  'the permissions hold, and a draft has no wrapper',
  passes(`
  await assert.rejects(capabilities.wipe(), { code: 'confirmation_required' });
  await assert.rejects(capabilities.wipe({}, { confirm: 'yes', ask: async () => true }), { code: 'invalid_usage' });
  await capabilities.wipe({}, { confirm: true });
  const careful = createCapabilities({ maxSideEffects: 'read' });
  await assert.rejects(careful.wipe({}, { confirm: true, maxSideEffects: 'unknown' }), { code: 'policy_denied' });
  assert.deepEqual([capabilities.later, byId['workspace.later']], [undefined, undefined]);
  await assert.rejects(capabilities.twin(), { code: 'ambiguous_path', message: /global\\.twin.*workspace\\.twin/ });
  await byId['global.twin']();
`),
);

test('createCapabilities moves the execution root, and the caller may be anywhere', async () => {
  const here = await project();
  const elsewhere = scratchFolder();
  await succeeded(
    here.script(`
    process.chdir(${JSON.stringify(elsewhere)});
    assert.equal(await capabilities.repo.status(), ${JSON.stringify(here.root)});
    assert.equal(await createCapabilities({ executionRoot: '.' }).repo.status(), process.cwd());
  `),
  );
});

test('the declarations pass --strict, and wrong calls are type errors', async () => {
  const here = await project();
  await succeeded(
    here.typeCheck(`
    import { byId, capabilities, CapabilityError, createCapabilities } from './generated/index.mjs';
    const text: string = await capabilities.repo.status();
    const lines: string[] = await capabilities.repo.showLog({ count: 5 }, { timeoutMs: 1, signal: new AbortController().signal });
    const outcome = await byId['workspace.repo.show-log'].attempt({ count: 1, mode: 'b' });
    const shown: string[] | string = outcome.ok ? outcome.data : outcome.error.code;
    const argv: string[] = createCapabilities({ executionRoot: '.' }).repo.status.plan().argv;
    export const code = (error: unknown) => error instanceof CapabilityError && error.exitCode;
    ${[
      'capabilities.repo.showLog()',
      'capabilities.repo.showLog({})',
      "capabilities.repo.showLog({ count: '5' })",
      "capabilities.repo.showLog({ count: 5, mode: 'c' })",
      'capabilities.repo.showLog.attempt({ count: 5, nope: 1 })',
      'capabilities.repo.status({ nope: 1 })',
      'capabilities.repo.status({}, { nope: 1 })',
      'capabilities.later()',
      'capabilities.twin()',
      "byId['workspace.nope']()",
      'const count: number = await capabilities.repo.status()',
    ]
      .map((wrong) => `// @ts-expect-error\n${wrong};`)
      .join('\n')}
  `),
  );
  const declarations = here.read('generated/index.d.mts');
  assert.match(
    declarations,
    /Show the log\n +\*\n +\* Runs .*\n +\* Side effects: read\.\n +\*\/\n +readonly showLog/,
  );
  assert.match(declarations, /How many \*\/\n +count: number/);
  assert.match(declarations, /@deprecated Going\n +\*\/\n +readonly old/);
});

test('a failure that nobody catches is short and readable', async () => {
  const { code, stderr } = await (await project()).script('await capabilities.fail()');
  assert.equal(code, 1);
  assert.match(stderr, /^CapabilityError: `workspace.fail` exited with code 42/m);
  assert.ok(stderr.length < 1200, stderr);
});

test('CommonJS can require the wrappers', async () => {
  const here = (await project()).link();
  here.write({
    'common.cjs': "require('./generated/index.mjs').capabilities.repo.status().then(console.log)",
  });
  assert.equal(
    (await succeeded(start(process.execPath, ['common.cjs'], { cwd: here.root }))).stdout,
    `${here.root}\n`,
  );
});

for (const [format, name] of [
  ['esm', 'app.mjs'],
  ['cjs', 'app.cjs'],
]) {
  test(`an esbuild bundle (${format}) carries its catalog, and is told to pass projectRoot`, async () => {
    const here = (await project()).link();
    const away = new Project();
    here.write({
      'app.mjs': `import { capabilities, createCapabilities } from './generated/index.mjs';
        const moved = createCapabilities({ projectRoot: process.cwd() });
        Promise.all([capabilities.repo.status.attempt(), moved.repo.status(), moved.echo.say.attempt({ message: 'x' })])
          .then((results) => console.log(JSON.stringify(results)));`,
    });
    buildSync({
      entryPoints: [here.path('app.mjs')],
      outfile: away.path(name),
      bundle: true,
      platform: 'node',
      format,
      logLevel: 'error',
    });
    const [unrooted, status, refused] = JSON.parse(
      (await succeeded(start(process.execPath, [name], { cwd: away.root }))).stdout,
    );
    assert.match(unrooted.error.hint, /projectRoot/);
    assert.equal(status, away.root);
    assert.equal(refused.error.message, '`message` must be a valid email');
  });
}

test('wrappers can trust their build, and a fresh import sees a rebuild', async () => {
  const here = new Project();
  cpSync((await project()).path('manifests'), here.path('manifests'), { recursive: true });
  await here.build();
  here.write(
    manifests(
      manifest('workspace.repo.status', {
        executionTarget: nodeScript('process.stdout.write("new")'),
      }),
    ),
  );
  await succeeded(
    here.script(`
    assert.equal(await createCapabilities({ trustBuild: true }).repo.status(), process.cwd());
    assert.equal((await (await import('axf-compiler')).build({ projectRoot: '.' })).ok, true);
    assert.equal(await (await import('./generated/index.mjs?again')).capabilities.repo.status(), 'new');
  `),
  );
});

test('a deployment that trusts its build needs no sources', async () => {
  const here = new Project({ 'axf.workspace.json': null });
  cpSync((await project()).path('generated'), here.path('generated'), { recursive: true });
  await succeeded(
    here.script(`assert.equal(await createCapabilities({ trustBuild: true }).repo.status(), process.cwd());
      await assert.rejects(createCapabilities({ projectRoot: '.' }).repo.status(), { code: 'stale_catalog' });`),
  );
});
