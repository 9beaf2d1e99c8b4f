// A value arrives, or the call is refused.
import { withServer } from '../../support/mcp';
import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  once,
  Project,
  succeeded,
  test,
} from '../../support/rig';

const list = { type: 'array', items: { type: 'string' } };
const TOOL = manifest('workspace.git.tool', {
  argsSchema: {
    ...argsSchema({
      verify: { type: 'boolean' },
      either: { type: ['boolean', 'string'] },
      linked: { $ref: '#/$defs/switch' },
      tags: list,
      paths: list,
      vars: { type: 'object' },
      quiet: { type: 'boolean', default: false },
      color: { type: 'boolean' },
      silent: { type: 'boolean' },
      extra: { ...list, default: [] },
      rest: list,
    }),
    $defs: { switch: { type: 'boolean' } },
  },
  argMap: {
    paths: { position: 0 },
    vars: { flag: '--var', style: 'pairs' },
    color: { flag: '--color', falseFlag: '--plain' },
    silent: { flag: '--silent', falseFlag: null },
    rest: { rest: true },
  },
});
const HIDDEN = manifest('workspace.hidden', {
  argsSchema: argsSchema({
    stage: { type: 'string' },
    token: { type: 'string', writeOnly: true },
    body: { type: 'string' },
  }),
  argMap: { stage: { env: 'STAGE' }, token: { env: 'TOKEN' }, body: { stdin: true } },
});
const marking = (id) =>
  manifest(id, { executionTarget: nodeScript('fs.appendFileSync("ran", "x")') });
const project = once(() =>
  built(
    manifests(
      TOOL,
      HIDDEN,
      manifest('workspace.open', { argsSchema: { additionalProperties: true } }),
      marking('workspace.mark'),
    ),
  ),
);

test('`false`, `[]` and `{}` are refused where they would send nothing, by every interface', async () => {
  const made = await project();
  const calls = [
    ...[
      { verify: false },
      { either: false },
      { linked: false },
      { tags: [] },
      { paths: [] },
      { vars: {} },
    ].map((args) => ['git.tool', args]),
    ['open', { force: false }],
    ['open', { only: [] }],
  ];
  await withServer(made, {}, async ({ call }) => {
    for (const [path, args] of calls) {
      const { error } = await made.json(['run', path, '--args', JSON.stringify(args)]);
      assert.equal(error.code, 'unsafe_argument');
      assert.match(error.hint, new RegExp(`^leave \`${Object.keys(args)}\` out; .*"default": `));
      assert.deepEqual((await call(path.replace('.', '_'), args)).outcome.error, error);
    }
  });
  assert.equal((await made.json('run git tool --no-verify')).error.code, 'unsafe_argument');
  await succeeded(
    made.script(`for (const [path, args] of ${JSON.stringify(calls)})
      await assert.rejects(byId['workspace.' + path](args), { code: 'unsafe_argument' });`),
  );
});

test('they send nothing where the manifest says so, and `null` and `rest` always do', async () => {
  const made = await project();
  const args = { quiet: false, color: false, silent: false, extra: [], rest: [] };
  assert.equal(
    (await made.json(['run', 'git.tool', '--args', JSON.stringify(args)])).data,
    '["--plain"]\n',
  );
  assert.equal((await made.json(['run', 'open', '--args', '{"a":null}'])).data, '[]\n');
});

test('types, help and tool schemas do not offer what would be refused', async () => {
  const made = await project();
  const refused = ['verify: false', 'either: false', 'linked: false', 'tags: []', 'paths: []'];
  await succeeded(
    made.typeCheck(`import { capabilities } from './generated/index.mjs';
      capabilities.git.tool({ verify: true, either: 'a', linked: true, tags: ['a'], quiet: false, color: false, silent: false, extra: [], rest: [] });
      ${refused.map((one) => `// @ts-expect-error\ncapabilities.git.tool({ ${one} });`).join('\n')}`),
  );
  const { stdout } = await made.axf('run git tool --help');
  assert.match(stdout, /--tags <string\[]> +\(not empty\)/);
  assert.match(stdout, /--either <true \| string>/);
  const tools = await withServer(made, {}, (session) => session.tools());
  const { verify, linked, tags, vars, quiet, extra } = tools.find(({ name }) => name === 'git_tool')
    .inputSchema.properties;
  assert.deepEqual(
    [verify.enum, linked.enum, tags.minItems, vars.minProperties],
    [[true], [true], 1, 1],
  );
  assert.deepEqual([quiet.enum, extra.minItems], [undefined, undefined]);
  await withServer(made, { args: ['--tools', 'router'] }, async ({ call }) => {
    assert.match((await call('search', { query: 'git tool' })).text, /verify\?: true, /);
    assert.deepEqual(
      JSON.parse((await call('inspect', { id: 'git.tool' })).text).argsSchema.properties.tags,
      { ...list, minItems: 1 },
    );
  });
});

test('the build points at a mount or an example that gives such a value, and still builds', async () => {
  const mountOf = (values) => ({ source: 'workspace.git', capabilities: ['tool'], ...values });
  const made = new Project({
    ...manifests({ ...TOOL, examples: ['axf run git tool --no-verify'] }),
    'manifests/box.mount.json': {
      toolspace: 'box',
      moduleMounts: {
        a: mountOf({ fixed: { verify: false } }),
        b: mountOf({ defaults: { paths: [] } }),
        c: mountOf({ fixed: { quiet: false }, defaults: { extra: ['x'] } }),
      },
    },
  });
  const { ok, diagnostics } = await made.json('build');
  assert.deepEqual(
    [ok, ...diagnostics.map(({ code, excerpt }) => `${code} ${excerpt.text.trim()}`)],
    [
      true,
      'unsendable-value "verify": false',
      'unsendable-value "paths": []',
      'unsendable-value "axf run git tool --no-verify"',
    ],
  );
  for (const name of 'ab')
    assert.equal((await made.json(`run box ${name} tool`)).error.code, 'unsafe_argument');
  assert.equal((await made.json('run box c tool --args {"extra":[]}')).data, '[]\n');
});

test('the gate reports a value that stops being allowed', async () => {
  const made = await built(manifests(TOOL));
  made.write({
    'base.json': made.read('generated/catalog.json'),
    ...manifests({ ...TOOL, argMap: { ...TOOL.argMap, silent: '--silent' } }),
  });
  const { diagnostics } = await made.json('build --against base.json');
  assert.deepEqual(
    diagnostics.filter(({ severity }) => severity === 'error').map(({ code }) => code),
    ['argument-narrowed'],
  );
});

test('an option that is unknown or of the wrong type runs nothing', async () => {
  const made = await project();
  await succeeded(
    made.script(`
      for (const [options, hint] of [
        [{ dryRun: true }, /\\.plan\\(\\)/], [{ cwd: 'a' }, /executionRoot/], [{ timeout: 5 }, /timeoutMs/], [{ shell: true }, /it takes/],
      ]) {
        await assert.rejects(capabilities.mark({}, options), { code: 'invalid_usage', hint });
        assert.throws(() => capabilities.mark.plan({}, options), { code: 'invalid_usage' });
      }
      for (const options of [{ onStdout: true }, { env: 'A=1' }, { confirm: 'no' }, new AbortController().signal, 5])
        assert.equal((await capabilities.mark.attempt({}, options)).error.code, 'invalid_usage');
      assert.throws(() => createCapabilities({ maxSideEffect: 'none' }), { code: 'invalid_usage', hint: /maxSideEffects/ });
      assert.throws(() => createCapabilities({ executionRoot: '' }), { code: 'invalid_usage' });
      const { build } = await import('axf-compiler');
      for (const options of [{ dryRun: true }, { failOn: 'warn' }, { minLifecycle: 'Active' }])
        await assert.rejects(build({ projectRoot: '.', ...options }), { code: 'invalid_usage' });`),
  );
  assert.ok(!made.has('ran'));
});

test('a dry run and a plan show what goes by variable and by standard input', async () => {
  const made = await project();
  const line = 'run --dry-run hidden --stage prod --token s3cr3t --body a-s3cr3t';
  const sent = { env: { STAGE: 'prod', TOKEN: '***' }, stdin: 'a-***' };
  const { env, stdin } = await made.json(line);
  assert.deepEqual({ env, stdin }, sent);
  assert.match(
    (await made.axf(line)).stdout,
    /with STAGE=prod\n {2}with TOKEN='\*\*\*'\n {2}with the standard input "a-\*\*\*"\n$/,
  );
  await succeeded(
    made.script(`const { env, stdin } = capabilities.hidden.plan({ stage: 'prod', token: 's3cr3t', body: 'a-s3cr3t' });
      assert.deepEqual({ env, stdin }, ${JSON.stringify(sent)});`),
  );
});

test('awaiting, printing or comparing wrappers runs nothing', async () => {
  const names = ['then', 'to-string', 'value-of', 'to-j-s-o-n', 'to-locale-string', 'plain'];
  const made = new Project(
    manifests(marking('workspace.then'), ...names.map((name) => marking(`workspace.x.${name}`))),
  );
  assert.deepEqual(
    (await made.json('build')).diagnostics.map(({ code }) => code),
    Array(6).fill('reserved-name'),
  );
  await succeeded(
    made.script(`
      import { existsSync } from 'node:fs';
      for (const group of [capabilities, capabilities.x, byId]) {
        assert.equal(await group, group);
        console.log(group, String(group), group + '', JSON.stringify(group));
      }
      await new Promise((resume) => process.once('beforeExit', resume));
      assert.ok(!existsSync('ran'));
      await byId['workspace.x.then']();`),
  );
  await succeeded(made.axf('run x to-string'));
  assert.equal(made.read('ran'), 'xx');
});
