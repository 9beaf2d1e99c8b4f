import {
  AWKWARD,
  assertRefuses,
  assertShows,
  call,
  catalogOf,
  folderWith,
  imported,
  skipsOf,
  toolTest,
} from '../../support/importing';
import { assert, once, start, succeeded, test } from '../../support/rig';

const JUSTFILE = `# Not about any recipe

import 'more.just'
import? 'absent.just'
mod db
stamp := \`touch ran\`
text := '''
fake:
'''
choice := if stamp == "a:b" {
  "x"
} else { "y" }
alias q := quoted

# Say it safely
quoted first second="two" third=(text + "x"):
    @node show.js {{ quote(first) }} {{quote(second)}} {{quote(trim(third))}}

[positional-arguments, doc("Any words")]
words *words:
    #!/bin/sh

    node show.js "$@"

exported $value:
    @node show.js "$value"

pasted value *flags:
    @node show.js {{value}} {{flags}}

in-quotes value:
    @node show.js "{{quote(value)}}"

relay a b: (pasted a) \\
    (exported b)

gap first=stamp *more:
    @node show.js {{quote(first)}} {{quote(more)}}

[arg('level', long, pattern='low|high', help='How much')]
[arg('force', long='force', value='yes')]
[positional-arguments]
options level force='no' target='here':
    @node show.js "$@"

[confirm("Really?")]
wipe:
    @node show.js wiped

reset: && wipe

[windows]
fail:
    exit 1
[unix]
@fail:
    exit 7

_helper:
    echo {{ 'a
not-a-recipe:' }}
[private]
hidden:
`;
const project = once(() =>
  imported({
    justfile: JUSTFILE,
    'more.just': 'extra:\n',
    'db/mod.just': 'migrate to:\n  @node ../show.js {{quote(to)}}\n',
  }),
);

test('descriptions, parameters, enums and confirmations carry over, and nothing runs', async () => {
  const { report, root } = await project();
  const catalog = catalogOf(await project());
  const of = (name) => catalog[`workspace.just.${name}`];
  assert.equal((await project()).has('ran'), false, root);
  assert.deepEqual([of('quoted').summary, of('words').summary], ['Say it safely', 'Any words']);
  assert.deepEqual(of('quoted').argsSchema.required, ['first']);
  assert.deepEqual(of('options').argsSchema.properties.level, {
    type: 'string',
    enum: ['low', 'high'],
    description: 'How much',
  });
  const confirming = Object.values(catalog).filter(({ origin }) =>
    origin.policies.require_confirmation.includes('manifest'),
  );
  assert.deepEqual(
    confirming.map(({ path }) => path),
    ['just.reset', 'just.wipe'],
  );
  assert.deepEqual(skipsOf(report), { _helper: 'private', hidden: 'private' });
  assert.deepEqual(
    Object.fromEntries(
      report.added
        .filter((one) => one.restricted.length > 0)
        .map((one) => [one.task, one.restricted]),
    ),
    { pasted: ['value', 'flags'], 'in-quotes': ['value'], relay: ['a'] },
  );
});

toolTest('just', 'the recipes are those that just lists', async () => {
  const { root, report } = await project();
  const { stdout } = await succeeded(start('just', ['--summary'], { cwd: root }));
  assert.deepEqual(report.added.map(({ task }) => task).sort(), stdout.trim().split(' ').sort());
});

toolTest('just', 'values arrive exactly', async () => {
  const all = AWKWARD.join(' ');
  await assertShows(await project(), 'just.quoted', { first: all, third: 'c' }, [all, 'two', 'c']);
  await assertShows(await project(), 'just.words', { words: ['--x', 'wipe', ...AWKWARD] }, [
    '--x',
    'wipe',
    ...AWKWARD,
  ]);
  await assertShows(await project(), 'just.exported', { value: 'stamp=1' }, ['stamp=1']);
  await assertShows(await project(), 'just.db-migrate', { to: '../a b' }, ['../a b']);
  await assertShows(
    await project(),
    'just.options',
    { level: 'low', force: true, target: '--level' },
    ['low', 'yes', '--level'],
  );
  await assertShows(await project(), 'just.pasted', { value: 'src/a.ts', flags: ['-k', 'x'] }, [
    'src/a.ts',
    '-k',
    'x',
  ]);
});

test('a value that would be changed or misplaced is refused', async () => {
  for (const value of ['a b', '$(touch x)', 'a\n', '-rf', ''])
    await assertRefuses(await project(), 'just.pasted', { value });
  await assertRefuses(await project(), 'just.gap', { more: ['x'] });
  await assertRefuses(await project(), 'just.exported', { value: 'a', rest: ['wipe'] });
});

toolTest('just', 'just does not ask again, and its exit code survives', async () => {
  await assertShows(await project(), 'just.reset', {}, ['wiped']);
  assert.equal((await call(await project(), 'just.fail')).exit, 7);
});

toolTest(
  'just',
  'a `[no-cd]` recipe runs where just would, and any other in the root',
  async () => {
    const project = await imported({
      justfile: '[no-cd]\nclean:\n  rm -f *.log\nall: clean\nhome:\n  rm -f *.tmp\n',
      ...Object.fromEntries(['a.log', 'a.tmp', 'sub/a.log', 'sub/a.tmp'].map((name) => [name, ''])),
    });
    for (const path of ['just.all', 'just.home'])
      await call(project, path, {}, { cwd: project.path('sub') });
    assert.deepEqual(
      ['a.log', 'a.tmp', 'sub/a.log', 'sub/a.tmp'].filter((name) => project.has(name)),
      ['a.log', 'sub/a.tmp'],
    );
  },
);

toolTest('just', 'each platform gets its own recipe', async () => {
  const project = await imported({
    justfile:
      '[macos]\nos arg:\n  @node show.js {{arg}}\n[linux]\nos:\n  @node show.js linux\n[windows]\nonly:\n',
  });
  const { platforms } = JSON.parse(project.read('manifests/just.module.json')).capabilities.os;
  assert.deepEqual(platforms, {
    linux: { without: ['arg'] },
    macos: { run: 'just --justfile justfile os [{arg}]' },
    windows: null,
  });
  if (process.platform !== 'linux') return;
  await assertShows(project, 'just.os', {}, ['linux']);
  await assertRefuses(project, 'just.os', { arg: 'x' });
  assert.equal((await call(project, 'just.only')).error.code, 'unsupported_platform');
});

test('a refusal gives its reason, and a question its text', async () => {
  const { error } = await call(await project(), 'just.pasted', { value: 'a b' });
  assert.match(error.message, /^`value` is pasted into a shell, so it must be one word/);
  const unasked = await (await project()).json('run --any-lifecycle just reset');
  assert.match(unasked.error.message, /needs confirmation.*: Really\?$/);
  assert.equal(
    catalogOf(await project())['workspace.just.wipe'].summary,
    'Run `node show.js wiped`',
  );
});

test('what is left out is named, with its reason', async () => {
  const project = folderWith({
    justfile:
      "run tool:\n  {{tool}}\ntry tool='ls' then='x':\n  {{tool}} {{then}}\n[sparkle]\nnew:\nimport '~/more.just'\n",
  });
  const { stdout } = await project.axf('import');
  assert.match(stdout, /just try +tool: it would choose the program\n/);
  assert.match(stdout, /it needs `tool`, and it would choose the program: +justfile#run/);
  assert.match(stdout, /axf does not know the attribute `sparkle`: +justfile#new/);
  assert.match(stdout, /only the runner can find: +justfile#import '~\/more.just'/);
  assert.deepEqual(catalogOf(project)['workspace.just.try'].parameters, []);
});
