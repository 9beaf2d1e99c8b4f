import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  Project,
  succeeded,
  test,
} from '../../support/rig';

const SMALL_HEAP = { env: { NODE_OPTIONS: '--max-old-space-size=512' } };
const nested = (depth, wrap, value) => (depth === 0 ? value : nested(depth - 1, wrap, wrap(value)));

test('one capability past 50,000 is refused', async () => {
  const files = Array.from({ length: 5 }, (_, file) => {
    const capabilities = Object.fromEntries(
      Array.from({ length: 10_000 }, (_, index) => [`c${index}`, {}]),
    );
    return [
      `manifests/m${file}.module.json`,
      { module: `workspace.m${file}`, shared: { ...manifest(''), id: undefined }, capabilities },
    ];
  });
  const project = new Project({
    ...Object.fromEntries(files),
    ...manifests(manifest('workspace.one-more')),
  });
  const { diagnostics } = await project.json('build', SMALL_HEAP);
  assert.deepEqual(
    diagnostics.map(({ message }) => message),
    ['with this file the project is over the limit of 50,000 capabilities'],
  );
});

test('a file just under 1 MiB and 64 levels builds and runs', async () => {
  const deep = manifest('workspace.deep', {
    argsSchema: argsSchema({
      a: nested(60, (items) => ({ type: 'array', items }), { type: 'string' }),
    }),
  });
  const project = new Project({ 'manifests/deep.json': JSON.stringify(deep).padEnd(2 ** 20) });
  await succeeded(project.axf('build', SMALL_HEAP));
  await succeeded(
    project.axf([
      'run',
      'deep',
      '--args',
      JSON.stringify({ a: nested(60, (item) => [item], 'x') }),
    ]),
  );
  const { error } = await project.json('run deep --args -', {
    input: `{"a":${'['.repeat(5000)}${']'.repeat(5000)}}`,
  });
  assert.match(error.message, /limit of 64 levels/);
});

test('definitions that multiply do not multiply the work of a build', async () => {
  const $defs = { d40: { type: 'string', writeOnly: true } };
  for (let level = 0; level < 40; level++) {
    const next = { $ref: `#/$defs/d${level + 1}` };
    $defs[`d${level}`] = {
      anyOf: [argsSchema({ a: next, b: next }), next, { type: 'array', items: next }],
    };
  }
  const schema = { ...argsSchema({ value: { $ref: '#/$defs/d0' } }), $defs };
  await succeeded(
    new Project(manifests(manifest('workspace.wide', { argsSchema: schema }))).axf(
      'build',
      SMALL_HEAP,
    ),
  );
});

test('endless output stops at 64 MiB', async () => {
  const flood = nodeScript(
    'const block = Buffer.alloc(65536, 97); for (;;) try { fs.writeSync(1, block); } catch {}',
  );
  const project = await built(manifests(manifest('workspace.flood', { executionTarget: flood })));
  const { error, exit } = await project.json('run flood', SMALL_HEAP);
  assert.deepEqual(
    [error.code, error.message, exit],
    ['output_too_large', 'the output passed the limit of 67108864 bytes', 125],
  );
});

test('a pattern that backtracks badly is given up on', async () => {
  const project = await built(
    manifests(
      manifest('workspace.slow', {
        argsSchema: argsSchema({ a: { type: 'string', pattern: '^(a+)+$' } }),
      }),
    ),
  );
  assert.match(
    (await project.json(`run slow --a ${'a'.repeat(60)}!`)).error.message,
    /patterns took over/,
  );
});

test('an env file of too many lines is refused before it is parsed', async () => {
  const project = new Project({
    ...manifests(manifest('workspace.a', { envFile: '.env' })),
    '.env': '\n'.repeat(1e6),
  });
  assert.match((await (await project.build()).json('run a')).error.message, /10,000 lines/);
});
