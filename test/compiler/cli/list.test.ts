import { assert, built, manifest, manifests, once, test } from '../../support/rig';

const FILES = manifests(
  manifest('global.hello', { sideEffects: 'none', summary: 'Greet\n\x1b[31mloudly' }),
  manifest('workspace.test.unit', {
    summary: 'Run the unit tests',
    recommendedFor: ['validation'],
  }),
  manifest('workspace.test.browser', { summary: 'Run browser tests', lifecycleState: 'draft' }),
  manifest('toolspace.ci.deploy', { sideEffects: 'write', lifecycleState: 'deprecated' }),
);
const project = once(() => built(FILES));
const names = async (words) =>
  (await (await project()).json(words)).capabilities.map(({ id }) => id.split('.').at(-1));

test('it lists what is released, one a line, and counts the rest', async () => {
  const { stdout, stderr } = await (await project()).axf('list');
  assert.equal(
    stdout,
    'hello      none   Greet \\u001b[31mloudly\nci deploy  write  Summary of toolspace.ci.deploy (deprecated)\ntest unit  read   Run the unit tests\n',
  );
  assert.equal(stderr, '1 more not yet active: see `axf list --all`\n');
});

for (const [options, expected] of Object.entries({
  '--all': ['hello', 'deploy', 'browser', 'unit'],
  '--limit 1': ['hello'],
  '--scope global --scope workspace': ['hello', 'unit'],
  '--toolspace ci': ['deploy'],
  '--lifecycle draft': ['browser'],
  '--side-effects read': ['unit'],
  '--max-side-effects read': ['hello', 'unit'],
  '--intent validation': ['unit'],
  '--intent validation --scope global': [],
  '--search tests': ['unit'],
  '--search browser-tests --all': ['browser', 'unit'],
  '--search browser-tests --all --limit 1': ['browser'],
  '--search tests --toolspace ci': [],
})) {
  test(`list ${options}`, async () => assert.deepEqual(await names(`list ${options}`), expected));
}

test('a slip gets a suggestion', async () => {
  const made = await project();
  assert.match(
    (await made.axf('list --intent validaton')).stderr,
    /did you mean `--intent validation`/,
  );
  const unquoted = await made.json('list --search unit tests');
  assert.deepEqual(
    [unquoted.exit, unquoted.error.hint],
    [2, 'to search, write --search "unit tests"'],
  );
  for (const words of ['--limit=0', '--limit=x', '--scope=team', '--search='])
    assert.equal((await made.json(`list ${words}`)).exit, 2);
});

test('it refuses a stale catalog', async () => {
  const stale = (await built(FILES)).write(manifests(manifest('workspace.new')));
  assert.equal((await stale.json('list --search new')).error.code, 'stale_catalog');
});
