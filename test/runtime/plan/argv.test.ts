import { symlinkSync } from 'node:fs';
import {
  AXF,
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  once,
  Project,
  posixTest,
  start,
  test,
} from '../../support/rig';

const text = { type: 'string' };
const texts = { type: 'array', items: text };
const flag = { type: 'boolean' };
const tool = (name, executionTarget, properties, argMap) =>
  manifest(`workspace.${name}`, { executionTarget, argsSchema: argsSchema(properties), argMap });

const project = once(() =>
  built({
    'inside/file.txt': '',
    ...manifests(
      manifest('workspace.flags', {
        argsSchema: argsSchema({
          filter: text,
          dryRun: flag,
          tag: texts,
          count: { type: 'integer' },
          ratio: { type: 'number' },
          data: { type: 'object' },
          maybe: { type: ['string', 'null'] },
          level: { enum: [1, 2, 'auto'] },
          size: { anyOf: [{ type: 'integer' }, { type: 'string', pattern: '^\\d+k$' }] },
          rows: { type: 'array', items: { type: 'object' } },
          json: text,
        }),
      }),
      manifest('workspace.defaulted', {
        argsSchema: argsSchema(
          { message: { ...text, default: 'hi' }, color: { ...flag, default: true } },
          ['message'],
        ),
      }),
      manifest('workspace.mapped', {
        argsSchema: argsSchema({
          n: text,
          loose: text,
          format: text,
          vars: { type: 'object' },
          color: flag,
          quiet: { ...flag, default: true },
        }),
        argMap: {
          n: '-n',
          loose: { flag: '-l', allowDash: true },
          format: { style: 'joined' },
          vars: { flag: '-var', style: 'pairs' },
          color: { falseFlag: '--plain' },
          quiet: { falseFlag: null },
        },
      }),
      manifest('workspace.placed', {
        argsSchema: argsSchema({ from: text, to: text, paths: texts, v: flag, more: texts }),
        argMap: {
          to: { position: 1 },
          from: { position: 0 },
          paths: { position: 0, afterDoubleDash: true },
          more: { rest: true },
        },
      }),
      manifest('workspace.copy', {
        argsSchema: argsSchema({ files: texts, into: text }, ['files', 'into']),
        argMap: { files: { position: 0 }, into: { position: 1 } },
      }),
      manifest('workspace.open', {
        argsSchema: { ...argsSchema({ dryRun: flag }), additionalProperties: true },
      }),
      manifest('workspace.aside', {
        executionTarget: nodeScript(
          'console.log(JSON.stringify([process.env.TOKEN, fs.readFileSync(0, "utf8")]))',
        ),
        argsSchema: argsSchema({ token: text, body: { type: ['string', 'object'] } }),
        argMap: { token: { env: 'TOKEN' }, body: { stdin: true } },
      }),
      manifest('workspace.confined', {
        executionTarget: nodeScript('', { cwd: 'inside' }),
        argsSchema: argsSchema({
          files: { type: 'array', items: { ...text, format: 'workspace-path' } },
        }),
      }),
      tool(
        'compose',
        { command: 'docker', args: ['compose', { arg: 'file' }, 'up'] },
        { file: text, detach: flag, service: text },
        { file: '-f', detach: '-d', service: { position: 0 } },
      ),
      tool(
        'plan',
        { command: 'terraform', args: [{ arg: 'chdir' }, 'plan'] },
        { chdir: text, vars: { type: 'object' } },
        { chdir: { flag: '-chdir', style: 'joined' }, vars: { flag: '-var', style: 'pairs' } },
      ),
      tool(
        'find',
        { command: 'find', args: [{ arg: 'dir' }] },
        { name: text, dir: text },
        { dir: { position: 0 }, name: '-name' },
      ),
      tool(
        'log',
        { command: 'git', args: ['log'] },
        { count: { type: 'integer' }, ref: text, path: text },
        { count: '-n', ref: { position: 0 }, path: { position: 1, afterDoubleDash: true } },
      ),
      tool(
        'npm-test',
        { command: 'npm', args: ['test', '--'] },
        { grep: text, file: text },
        { file: { position: 0 } },
      ),
    ),
  }),
);

for (const [name, words, argv] of [
  ['a value with a space is one word', ['flags', '--filter', 'not slow'], ['--filter', 'not slow']],
  [
    'an array repeats its flag',
    ['flags', '--tag', 'a', '--tag=b c'],
    ['--tag', 'a', '--tag', 'b c'],
  ],
  [
    'shell and template text is literal',
    ['flags', '--tag', '{{.Id}}', '--tag', '$HOME', '--tag', '**/*.ts', '--tag', 'a; touch x'],
    ['--tag', '{{.Id}}', '--tag', '$HOME', '--tag', '**/*.ts', '--tag', 'a; touch x'],
  ],
  ['the string 007 stays 007', 'flags --filter 007', ['--filter', '007']],
  [
    'words follow schema order',
    'flags --count 3 --dryRun --filter x',
    ['--filter', 'x', '--dry-run', '--count', '3'],
  ],
  [
    'a declared name beats an option of axf',
    'flags --dry-run --json x',
    ['--dry-run', '--json', 'x'],
  ],
  ['null sends nothing', ['flags', '--args', '{"maybe":null}'], []],
  ['an object is one JSON word', ['flags', '--data', '{"a": [1]}'], ['--data', '{"a":[1]}']],
  [
    'a list of objects may be one JSON text',
    ['flags', '--rows', '[{"a":1},{}]'],
    ['--rows', '{"a":1}', '--rows', '{}'],
  ],
  ['a flag takes the next word, whatever it is', 'flags --filter --help', ['--filter=--help']],
  ['a negative number is joined', 'flags --ratio -1.5', ['--ratio=-1.5']],
  [
    'unions convert as their branches say',
    'flags --level 2 --size 10',
    ['--level', '2', '--size', '10'],
  ],
  [
    'an empty value beats the default',
    ['defaulted', '--message', ''],
    ['--message', '', '--color'],
  ],
  ['false negates a default of true', 'defaulted --no-color', ['--message', 'hi', '--no-color']],
  [
    'argMap styles',
    [
      'mapped',
      '--n',
      '5',
      '--loose',
      '-x',
      '--format',
      '-a',
      '--vars',
      '{"a":"b","c":1}',
      '--no-color',
      '--no-quiet',
    ],
    ['-n', '5', '-l', '-x', '--format=-a', '-var', 'a=b', '-var', 'c=1', '--plain'],
  ],
  [
    'positions, then `--`, then the rest',
    'placed a b --v --paths -p -- --raw x',
    ['--v', 'a', 'b', '--', '-p', '--raw', 'x'],
  ],
  ['a position may be given by name', 'placed b --from a', ['a', 'b']],
  ['an array leaves a word for a later position', 'copy a b dir', ['a', 'b', 'dir']],
  ['an open schema passes on other names', 'open --fooBar 1', ['--foo-bar', '1']],
]) {
  test(name, async () => {
    const result = await (await project()).axf([
      'run',
      ...(typeof words === 'string' ? words.split(' ') : words),
    ]);
    assert.deepEqual(
      { ...result, stdout: JSON.parse(result.stdout || 'null') },
      { code: 0, signal: null, stdout: argv, stderr: '' },
    );
  });
}

for (const [words, code, message] of [
  ['flags --count 9007199254740993', 'invalid_args', /`count`.*exactly/],
  ['flags --args {"count":9007199254740993}', 'invalid_args', /exactly/],
  ['flags --ratio 0.12345678901234567890123', 'invalid_args', /exactly/],
  ['flags --count 0x10', 'invalid_args', /`count` must be an integer/],
  ['flags --count 007', 'invalid_args', /must be an integer/],
  ['flags --count=', 'invalid_args', /must be an integer/],
  ['flags --count 1 --count 2', 'invalid_args', /takes one value/],
  ['flags --level high', 'invalid_args', /`level` must be 1, 2 or "auto"/],
  ['flags --filter', 'invalid_args', /needs a value/],
  ['flags --data {', 'invalid_args', /not valid JSON/],
  ['flags --data {"a":1,"b":{"c":":"},"a":2}', 'invalid_args', /key twice/],
  ['flags stray', 'invalid_args', /no place for the word `stray`/],
  ['flags --args {"filter":"a\\u0000b"}', 'unsafe_argument', /NUL/],
  ['flags --args {"filter":"\\ud800"}', 'unsafe_argument', /surrogate/],
  ['flags --args {"filter":"a"} --filter b', 'invalid_args', /both/],
  ['mapped --n -5', 'unsafe_argument', /`n` starts with `-`/],
  ['mapped --vars {"-a":1}', 'unsafe_argument', /starts with `-`/],
  ['mapped --vars {"a=b":1}', 'unsafe_argument', /holds `=`/],
  ['placed --to b', 'invalid_args', /`to` needs `from`/],
  ['npm-test --file --inspect', 'unsafe_argument', /starts with `-`/],
  ['open --args {"dry_run":true}', 'unsafe_argument', /another argument's flag/],
  ['open --args {"":"x"}', 'unsafe_argument', /name of a flag/],
  ['open --args {"__proto__":{}}', 'invalid_args', /__proto__/],
]) {
  test(`refuses ${words}`, async () => {
    const result = await (await project()).json(`run ${words}`);
    assert.equal(result.error.code, code);
    assert.match(result.error.message, message);
    assert.equal(result.exit, 125);
  });
}

for (const [words, line] of [
  ['compose web --file f.yml --detach', 'docker compose -f f.yml up -d web'],
  ['plan --chdir x --vars {"a":"b"}', 'terraform -chdir=x plan -var a=b'],
  ['find . --name x', 'find . -name x'],
  ['log --count 5 --path path', 'git log -n 5 -- path'],
  ['npm-test --grep x', 'npm test -- --grep x'],
]) {
  posixTest(`word order: ${line}`, async () => {
    const { launchPlan, argv } = await (await project()).json(`run --dry-run ${words}`);
    assert.deepEqual([launchPlan.command, ...argv], line.split(' '));
  });
}

test('a positional that looks like an option never reaches git', async () => {
  const here = await project();
  assert.equal((await here.json('run log --ref --output=x')).error.code, 'unsafe_argument');
  assert.equal(here.has('x'), false);
});

test('arguments travel by environment and standard input', async () => {
  const here = await project();
  assert.equal(
    (await here.json(['run', 'aside', '--token', '-a b', '--body', 'line\n'])).data,
    '["-a b","line\\n"]\n',
  );
  const viaStdin = await here.json('run aside --args -', { input: '\uFEFF{"body":{"a":1}}' });
  assert.deepEqual(JSON.parse(viaStdin.data), [null, '{"a":1}']);
});

test(
  'a word that is not UTF-8 is refused, not altered',
  async () => {
    const { root } = await project();
    const { code, stderr } = await start(
      'sh',
      ['-c', `"$0" "$1" run flags --filter "$(printf 'caf\\351')"`, process.execPath, AXF],
      { cwd: root },
    );
    assert.equal(code, 125);
    assert.match(stderr, /not UTF-8/);
  },
  { skip: process.platform !== 'linux' },
);

posixTest('workspace-path follows links and `..` as the child would', async () => {
  const here = await project();
  const outside = new Project({ 'deep/secret': '' });
  symlinkSync(outside.path('deep'), here.path('inside/out'));
  symlinkSync(outside.path('not-yet'), here.path('inside/dangling'));
  symlinkSync('loop', here.path('inside/loop'));
  const verdicts = {
    'file.txt': true,
    '../new/file': true,
    '..dots': true,
    [here.path('inside')]: true,
    '../..': false,
    '/etc/passwd': false,
    'out/secret': false,
    'out/../x': false,
    dangling: false,
    loop: false,
    [`${here.root}-twin/x`]: false,
  };
  for (const [path, isAllowed] of Object.entries(verdicts)) {
    const result = await here.json(['run', 'confined', '--files', path]);
    assert.equal(result.error?.code, isAllowed ? undefined : 'unsafe_argument', path);
  }
});
