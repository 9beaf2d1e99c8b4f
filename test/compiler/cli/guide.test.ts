import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  once,
  test,
} from '../../support/rig';
import { builtModule } from '../../support/short-form';

const advised = (name, intent, fields = {}) =>
  manifest(`workspace.${name}`, {
    summary: `Do ${name}`,
    executionTarget: nodeScript('fs.writeFileSync("ran", "")'),
    recommendedFor: [intent],
    ...fields,
  });
const FOOTER = 'For anything else: axf list --search "what you want to do"\n';
const project = once(() =>
  built(
    manifests(
      advised('status', 'session-start'),
      advised('aged', 'validation', { lifecycleState: 'deprecated' }),
      advised('test', 'validation', {
        argsSchema: argsSchema({ suite: { type: 'string' }, fast: { type: 'boolean' } }, ['suite']),
      }),
      advised('sketch', 'handoff', { lifecycleState: 'draft' }),
      ...[1, 2, 3, 4, 5, 6, 7].map((step) =>
        advised(`ship${step}`, 'release', { sideEffects: 'write' }),
      ),
    ),
  ),
);

test('it gives the intents in the order of work, cuts a long one, and runs nothing', async () => {
  const made = await project();
  const ships = [1, 2, 3, 4, 5, 6].map((step) => `  axf run ship${step}  # Do ship${step} (write)`);
  const lines = [
    'At the start of work (session-start):',
    '  axf run status  # Do status',
    'To validate a change (validation):',
    '  axf run test --suite <suite>  # Do test',
    '  axf run aged  # Do aged (deprecated)',
    'For release:',
    ...ships,
    '  and 1 more: axf guide release',
    FOOTER,
  ];
  assert.equal((await made.axf('guide')).stdout, lines.join('\n'));
  assert.ok(!made.has('ran'));
});

test('one intent is shown whole, and --json cuts nothing', async () => {
  const made = await project();
  assert.match(
    (await made.axf('guide release')).stdout,
    /^For release:\n( {2}axf run ship.*\n){7}For any/,
  );
  const { intents } = await made.json('guide');
  assert.deepEqual(
    intents.map(({ capabilities }) => capabilities.length),
    [1, 2, 7],
  );
  assert.equal(intents[1].capabilities[0].command, 'axf run test --suite <suite>');
});

test('an empty intent says how to fill it, and an unknown one is a wrong call', async () => {
  const made = await project();
  assert.match((await made.axf('guide handoff')).stdout, /add "recommendedFor": \["handoff"\]/);
  const { exit, error } = await made.json('guide relaese');
  assert.deepEqual([exit, error.hint], [2, 'did you mean `release`?']);
});

test('a required bare word is shown, also after optional flags', async () => {
  const args = { file: 'string', fast: 'boolean = false' };
  const made = await builtModule({
    test: { run: 'echo {file}', args, recommendedFor: ['validation'] },
  });
  assert.match((await made.axf('guide')).stdout, /axf run test <file> {2}#/);
});
