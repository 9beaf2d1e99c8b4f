import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  once,
  Project,
  REPOSITORY,
  succeeded,
  test,
} from '../../support/rig';

const text = { type: 'string' };
const sources = manifests(
  manifest('global.db.query', {
    argsSchema: {
      ...argsSchema(
        {
          host: { ...text, default: 'schema' },
          user: { ...text, default: 'schema' },
          port: { ...text, default: 'schema' },
          db: text,
          more: { type: 'array', items: text },
        },
        ['db'],
      ),
      additionalProperties: true,
    },
    argMap: { more: { rest: true }, trace: '--trace' },
    defaults: { user: 'manifest', port: 'manifest' },
    policies: ['require_workspace_binding'],
    examples: ['axf run db query --db x'],
    recommendedFor: ['validation'],
  }),
  manifest('global.db.ping'),
  manifest('global.db.drop', { sideEffects: 'destructive', lifecycleState: 'draft' }),
);
const db = (fields) => ({ source: 'global.db', capabilities: ['query'], ...fields });
const project = once(() =>
  built({
    ...sources,
    'manifests/app.mount.json': {
      toolspace: 'app',
      moduleMounts: {
        soft: db({
          capabilities: ['query', 'ping', 'drop'],
          defaults: { port: 'mount', db: 'app', trace: true },
        }),
        hard: db({ fixed: { db: 'app', host: 'fixed' }, policies: ['require_read_only'] }),
      },
    },
  }),
);
const argvOf = async (words) =>
  (await (await project()).json(`run ${words}`)).data
    ?.replace(/[[\]"\n]/g, '')
    .replaceAll(',', ' ');

test('the toy mount behaves as documented', async () => {
  const here = new Project();
  const run = (line) => here.axf(line, { cwd: REPOSITORY });
  assert.equal((await run('run echo say --message hello')).stdout, 'hello\n');
  assert.equal((await run('run toy echo say --message hello')).stdout, '[toy] hello\n');
  assert.equal(
    JSON.parse((await run('run toy echo say --message hello --json')).stdout).data,
    '[toy] hello',
  );
  for (const path of ['echo say', 'toy echo say']) {
    assert.equal(
      JSON.parse((await run(`run --json ${path} --message hello --prefix x`)).stdout).error.code,
      'invalid_args',
    );
  }
});

test('precedence is schema, manifest, mount, caller', async () => {
  assert.equal(
    await argvOf('app soft query'),
    '--host schema --user manifest --port mount --db app --trace',
  );
  assert.equal(
    await argvOf('app soft query --port caller --other x -- y'),
    '--host schema --user manifest --port caller --db app --trace --other x y',
  );
  assert.equal(await argvOf('app soft ping'), '');
});

test('a fixed value cannot be overridden by any road', async () => {
  const here = await project();
  assert.equal(
    await argvOf('app hard query'),
    '--host fixed --user manifest --port manifest --db app',
  );
  for (const words of [
    '--db x',
    '--args {"db":"x"}',
    '--DB x',
    '--other x',
    '-- --db x',
    '--args {"more":["--db"]}',
    '--trace',
  ]) {
    assert.equal(
      (await here.json(`run app hard query ${words}`)).error?.code,
      'invalid_args',
      words,
    );
  }
  const { argsSchema: schema } = await here.json('inspect app hard query');
  assert.deepEqual(
    [Object.keys(schema.properties), schema.required, schema.additionalProperties],
    [['user', 'port'], undefined, false],
  );
  await succeeded(
    here.typeCheck(`
    import { capabilities } from './generated/index.mjs';
    await capabilities.app.soft.query();
    await capabilities.app.hard.query({ user: 'x' });
    // @ts-expect-error
    await capabilities.app.hard.query({ db: 'x' });
    // @ts-expect-error
    await capabilities.db.query({});
  `),
  );
});

test('policies add up, and all but examples and intents is inherited', async () => {
  const { capabilities } = JSON.parse((await project()).read('generated/catalog.json'));
  const { policies, examples, recommendedFor, origin } = capabilities['toolspace.app.hard.query'];
  assert.deepEqual(
    [policies, examples, recommendedFor, origin.source],
    [['require_workspace_binding', 'require_read_only'], [], [], 'global.db.query'],
  );
  const { sideEffects, lifecycleState } = capabilities['toolspace.app.soft.drop'];
  assert.deepEqual([sideEffects, lifecycleState], ['destructive', 'draft']);
});

test('each mistake in a mount is reported in one pass', async () => {
  const cases = {
    a: [{ moduleMounts: { m: db({ capabilities: ['qeury'] }) } }, 'unknown-source'],
    b: [{ moduleMounts: { m: db({ source: 'toolspace.c.m' }) } }, 'unknown-source'],
    c: [{ moduleMounts: { m: db({ defaults: { db: 5 } }) } }, 'invalid-default'],
    d: [
      { moduleMounts: { m: db({ capabilities: ['query', 'ping'], fixed: { db: 'x' } }) } },
      'unknown-default',
    ],
    e: [
      { moduleMounts: { m: db({ defaults: { db: 'x' }, fixed: { db: 'x' } }) } },
      'invalid-default',
    ],
    f: [
      { policies: ['require_read_only'], moduleMounts: { m: db({ capabilities: ['drop'] }) } },
      'not-read-only',
    ],
    g: [{ moduleMounts: { Bad: db() } }, 'invalid-id'],
    h: [{ toolspace: 'a' }, 'duplicate-toolspace'],
  };
  const files = Object.entries(cases).map(([name, [fields]]) => [
    `manifests/${name}.mount.json`,
    { toolspace: name, ...fields },
  ]);
  const { diagnostics } = await new Project({
    ...sources,
    ...Object.fromEntries(files),
    'manifests/own.json': manifest('toolspace.f.own', { sideEffects: 'write' }),
  }).json('build');
  const expected = [...Object.values(cases).map(([, code]) => code), 'not-read-only'];
  assert.deepEqual(
    diagnostics.map(({ code }) => code).filter((code) => code !== 'unused-arg-map'),
    expected,
  );
});
