import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  once,
  succeeded,
  test,
} from '../../support/rig';

const SECRET = 'hun"ter2\\x';
const secret = { type: 'string', writeOnly: true };
const LEAK =
  'const all = JSON.stringify([process.env.TOKEN, process.argv]); console.log(process.env.TOKEN, all); console.error(all); process.exit(3)';

const project = once(() =>
  built(
    manifests(
      manifest('workspace.login', {
        executionTarget: nodeScript(LEAK),
        argsSchema: {
          ...argsSchema({
            token: secret,
            word: secret,
            short: { ...secret, maxLength: 2 },
            auth: { $ref: '#/$defs/auth' },
            user: { type: 'string' },
          }),
          $defs: {
            auth: argsSchema({ name: { type: 'string' }, keys: { type: 'array', items: secret } }),
          },
        },
        argMap: { token: { env: 'TOKEN' } },
      }),
    ),
  ),
);

for (const [name, words] of [
  ['the output of a failure', ['--json', 'login', '--token', SECRET, '--word', SECRET]],
  [
    'a nested value in a failure',
    ['--json', 'login', '--auth', JSON.stringify({ keys: [SECRET] })],
  ],
  ['a dry run', ['--dry-run', 'login', '--word', SECRET]],
  [
    'a dry run in JSON',
    [
      '--dry-run',
      '--json',
      'login',
      '--args',
      JSON.stringify({ word: SECRET, auth: { keys: [SECRET] } }),
    ],
  ],
  ['the corrected line', ['login', `--token=${SECRET}`, '--yes']],
]) {
  test(`a secret is *** in ${name}`, async () => {
    const { stdout, stderr } = await (await project()).axf(['run', ...words]);
    assert.match(stdout + stderr, /\*\*\*/);
    assert.doesNotMatch(stdout + stderr, /ter2/);
  });
}

for (const words of [
  ['login', '--short', SECRET],
  ['login', '--tokn', SECRET],
  ['login', `--tokn=${SECRET}`],
  ['login', SECRET],
  ['logn', SECRET],
  ['login', '--args', `{"token":"${SECRET}"}`],
]) {
  test(`a refusal does not repeat the secret: ${words.slice(0, -1).join(' ')}`, async () => {
    const { code, stdout, stderr } = await (await project()).axf(['run', ...words]);
    assert.equal(code, 125);
    assert.doesNotMatch(stdout + stderr, /ter2/);
  });
}

test('what is no secret stays readable', async () => {
  const { argv } = await (await project()).json([
    'run',
    '--dry-run',
    'login',
    '--user',
    'ada',
    '--auth',
    '{"name":"bob","keys":["k3y"]}',
  ]);
  assert.deepEqual(argv.slice(-4), ['--auth', '{"name":"bob","keys":["***"]}', '--user', 'ada']);
});

test('wrappers mask plans and errors', async () => {
  await succeeded(
    (await project()).script(`
      const word = ${JSON.stringify(SECRET)};
      assert.equal(capabilities.login.plan({ word }).argv.at(-1), '***');
      const error = await capabilities.login({ token: word }).catch((thrown) => thrown);
      assert.match(error.stdout, /^\\*\\*\\* /);
      assert.doesNotMatch((await import('node:util')).inspect(error), /ter2/);
    `),
  );
});
