import { assert, once, posixTest, succeeded, test } from '../../support/rig';
import { builtModule } from '../../support/short-form';

const say = (line, args?, fields = {}) => ({ run: `node say.js ${line}`, args, ...fields });
const printsEnv = (...names) =>
  `node -p 'JSON.stringify(${JSON.stringify(names)}.map((name) => process.env[name] ?? null))'`;
const HERE = { linux: 'linux', darwin: 'macos', win32: 'windows' }[process.platform];

const project = once(() =>
  builtModule(
    {
      log: say('log [-n {count}] [{ref}] -- [{paths}]', {
        count: 'integer = 10 # How many',
        'ref?': 'string',
        'paths?': 'path[]',
      }),
      joined: say('--format={format} "http://h/{name} x" \'{other}\' --race={race}', {
        format: 'json | text = text',
        name: 'string',
        race: 'boolean = false',
      }),
      race: say('[{race?} -race -v] {...}', { race: 'boolean = false' }),
      unnamed: say('a -- b', { level: 'integer = 2', dryRun: 'boolean = false' }),
      pair: say('[{from}] [{to}]', { 'from?': 'string', 'to?': 'string' }),
      both: say('[{on?} --on {level}]', { on: 'boolean = false', 'level?': 'integer' }),
      between: say('-o {names} file', { names: 'string[]' }),
      dash: say('{word}', { word: 'string' }, { argMap: { word: { allowDash: true } } }),
      vars: { run: '{node} say.js {sources} {flag} {own}{exe}', vars: { own: 'a b' } },
      root: say('{root}/x'),
      dest: say('{dest} {port}', { dest: 'string = $DEST ?? /usr/local', port: 'integer = $PORT' }),
      secret: { run: printsEnv('API_TOKEN'), args: { apiToken: 'secret' } },
      env: {
        run: printsEnv('A', 'B', 'C', 'D'),
        env: { A: '{flag} {{x}}', B: '{name}' },
        args: { name: 'string = n' },
      },
      files: { run: printsEnv('A', 'B', 'C', 'AXF_X'), envFile: ['none.env', 'a.env', 'b.env'] },
      inside: { run: 'node -p "path.basename(process.cwd())"', cwd: '{folder}' },
      host: say('other', undefined, { platforms: { [HERE]: { run: 'node say.js here' } } }),
      never: say('other', undefined, { platforms: { [HERE]: null } }),
      script: {
        // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the shell's
        script: ['echo "$ARG_NAME|${ARG_DRY_RUN:-unset}|$ARG_SOURCES" | cat', 'printf "<%s>" "$@"'],
        args: { name: 'string', dryRun: 'boolean = false', files: 'string[] = []' },
      },
      strict: { script: ['(exit 3) | cat', 'echo reached'] },
    },
    { vars: { node: 'node', sources: ['src', 'a b'], flag: '--fix', folder: 'sub' } },
    {
      'sub/keep': '',
      'a.env': '\uFEFFA=from-a\r\nB=from-a\r\nC="from a"\r\n',
      'b.env': 'export B=from-b # why\nAXF_X=1\n',
    },
  ),
);

for (const [line, expected, env] of [
  ['log', ['log', '-n', '10', '--']],
  ['log --count 3 main a b', ['log', '-n', '3', 'main', '--', 'a', 'b']],
  ['log --paths a', ['log', '-n', '10', '--', 'a']],
  ['joined --name a;b', ['--format=text', 'http://h/a;b x', '{other}', '--race=false']],
  [
    'joined --name n --race --format json',
    ['--format=json', 'http://h/n x', '{other}', '--race=true'],
  ],
  ['race', []],
  ['race --race -- --x y', ['-race', '-v', '--x', 'y']],
  ['unnamed --level 5', ['a', '--level', '5', '--', 'b']],
  ['both', []],
  ['both --on --level 1', ['--on', '1']],
  ['pair a b', ['a', 'b']],
  ['dash --word=-x', ['-x']],
  ['vars', ['src', 'a b', '--fix', process.platform === 'win32' ? 'a b.exe' : 'a b']],
  ['dest', ['/usr/local', '80'], { PORT: '80', DEST: '' }],
  ['dest', ['/opt', '80'], { PORT: '80', DEST: '/opt' }],
  ['dest here 1', ['here', '1'], { PORT: 'x', DEST: '/opt' }],
  ['env --name $HOME', ['--fix {x}', '$HOME', null, null]],
  ['files', ['from-a', 'from-b', 'from a', null]],
  ['files', ['from-a', 'mine', 'from a', null], { B: 'mine' }],
  ['host', ['here']],
]) {
  test(`\`axf run ${line}\`${env ? ` with ${Object.entries(env).join(' ')}` : ''}`, async () => {
    const { stdout } = await succeeded((await project()).axf(`run ${line}`, { env }));
    assert.deepEqual(JSON.parse(stdout), expected);
  });
}

for (const [line, code, env] of [
  ['log --ref=--all', 'unsafe_argument'],
  ['log --paths ../outside', 'unsafe_argument'],
  ['joined --name n --format xml', 'invalid_args'],
  ['both --on', 'invalid_args'],
  ['both --level 1', 'invalid_args'],
  ['--args {"names":[]} between', 'unsafe_argument'],
  ['pair --to b', 'invalid_args'],
  ['dest', 'invalid_args'],
  ['dest', 'invalid_args', { PORT: 'eighty' }],
  ['dest', 'unsafe_argument', { PORT: '80', DEST: '--force' }],
  ['never', 'unsupported_platform'],
  ['script --name=-x', 'unsafe_argument'],
]) {
  test(`\`axf run ${line}\`${env ? ` with ${Object.entries(env).join(' ')}` : ''} is refused`, async () => {
    assert.equal((await (await project()).json(`run ${line}`, { env })).error?.code, code);
  });
}

test('`{root}` and `cwd` are the same from any folder', async () => {
  const made = await project();
  const cwd = made.path('sub');
  assert.equal(
    (await made.json('run root', { cwd })).data,
    `${JSON.stringify([`${made.root}/x`])}\n`,
  );
  assert.equal((await made.json('run inside')).data, 'sub\n');
});

test('a secret goes in the variable of its name, and is not shown', async () => {
  const made = await project();
  assert.equal((await made.axf('run secret --api-token s3cr3t')).stdout, '["s3cr3t"]\n');
  assert.match(
    (await made.axf('run --dry-run secret --api-token s3cr3t')).stdout,
    /API_TOKEN=\S*\*\*\*/,
  );
});

test('no value of an env file is in generated/', async () => {
  assert.doesNotMatch(Object.values((await project()).snapshot()).join(), /from-a|from-b/);
});

posixTest('a script gets values as variables and words, never as code', async () => {
  const words = ['run', 'script', '--name', '$(touch x)', '--files', 'a b', '--files', '*'];
  const { stdout } = await succeeded((await project()).axf(words, { env: { ARG_DRY_RUN: '1' } }));
  assert.equal(stdout, '$(touch x)|unset|src a b\n<a b><*>');
});

posixTest('a script stops at a failure inside a pipe', async () => {
  const { code, stdout } = await (await project()).axf('run strict');
  assert.deepEqual([code, stdout], [3, '']);
});

test('wrappers type the short form’s arguments', async () => {
  await succeeded(
    (await project()).typeCheck(`import { capabilities } from './generated/index.mjs';
      await capabilities.log({ count: 1, paths: ['a'] });
      await capabilities.dest();
      // @ts-expect-error
      await capabilities.joined({ name: 'n', format: 'xml' });
      // @ts-expect-error
      await capabilities.joined({});`),
  );
});
