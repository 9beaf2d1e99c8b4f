import { parse } from 'shell-quote';
import { APPROVE, CLIENTS, rawServer, withServer } from '../../support/mcp';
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

const wipe = (fields = {}) =>
  manifest('workspace.db.wipe', {
    sideEffects: 'destructive',
    executionTarget: nodeScript('fs.appendFileSync("ran", process.argv[2] + ";")'),
    argsSchema: argsSchema({ table: { type: 'string' }, confirm: { type: 'boolean' } }, ['table']),
    ...fields,
  });
const shared = once(() => built(manifests(wipe(), wipe({ id: 'workspace.db.other' }))));
const project = async () => (await shared()).write({ ran: '' });

for (const client of CLIENTS) {
  test(`${client}: only the person's yes runs it, each time`, async () => {
    const made = await project();
    const answers = [
      { action: 'decline' },
      { action: 'cancel' },
      { action: 'accept', content: { confirm: false } },
      APPROVE,
      { action: 'decline' },
    ];
    await withServer(
      made,
      { client, answer: () => answers.shift() },
      async ({ call, questions }) => {
        const codes = [];
        for (const table of ['a', 'b', 'c', 'd', 'd'])
          codes.push((await call('db_wipe', { table })).code);
        const no = 'confirmation_declined';
        assert.deepEqual(codes, [no, no, no, undefined, no]);
        assert.match(
          questions[3],
          /^Run workspace\.db\.wipe \(side effects: destructive\)\?\n.*\n.* --table d$/,
        );
        assert.equal((await call('db_wipe', {})).code, 'invalid_args');
        assert.equal(questions.length, 5);
      },
    );
    assert.equal(made.read('ran'), 'd;');
  });

  test(`${client}: without elicitation it is refused, with a line that a person can run`, async () => {
    const made = await project();
    const refused = await withServer(
      made,
      { client, args: ['--tools', 'router'] },
      async ({ call }) => {
        assert.equal(
          (await call('run', { id: 'db wipe', args: { table: 'a' }, confirm: true })).code,
          'invalid_args',
        );
        return call('run', { id: 'db wipe', args: { table: "it's", confirm: true } });
      },
    );
    assert.equal(refused.code, 'confirmation_required');
    assert.equal(made.read('ran'), '');
    const [, ...words] = parse(refused.text.split('terminal: axf ')[1]);
    assert.equal((await made.json(['run', ...words])).error.code, 'confirmation_required');
    assert.equal((await made.json(['run', '--yes', ...words])).ok, true);
    assert.equal(made.read('ran'), "it's;");
  });
}

test('an answer approves only the call that it was asked about, once', async () => {
  const made = await built(manifests(wipe(), wipe({ id: 'workspace.db.other' }))).then((one) =>
    one.write({ ran: '' }),
  );
  const { call, running } = rawServer(made);
  const asked = { name: 'db_wipe', arguments: { table: 'a' } };
  const yes = { inputResponses: { confirm: APPROVE } };
  const token = async () => ({ requestState: (await call(asked)).requestState });
  const asksAgain = async (params) =>
    assert.equal((await call(params)).resultType, 'input_required');

  await asksAgain({ ...asked, ...yes });
  await asksAgain({ ...asked, ...yes, requestState: 'made-up' });
  await asksAgain({ ...asked, ...(await token()) });
  await asksAgain({ ...asked, ...yes, ...(await token()), arguments: { table: 'b' } });
  await asksAgain({ ...asked, ...yes, ...(await token()), name: 'db_other' });

  const declined = await token();
  await call({ ...asked, ...declined, inputResponses: { confirm: { action: 'decline' } } });
  await asksAgain({ ...asked, ...yes, ...declined });

  const beforeRebuild = await token();
  await made.write(manifests(wipe({ argMap: { table: '--all-of' } }))).build();
  await asksAgain({ ...asked, ...yes, ...beforeRebuild });
  assert.equal(made.read('ran'), '');

  const approved = { ...asked, ...yes, ...(await token()) };
  assert.equal((await call(approved)).structuredContent.ok, true);
  await asksAgain(approved);
  assert.equal(made.read('ran'), 'a;');
  running.child.stdin.end();
  await running;
});

test('an answer that comes after ten minutes is asked for again', async () => {
  const made = (await project()).write({
    minutes: '0',
    'clock.cjs': `const { now } = Date; Date.now = () => now() + 60_000 * require('node:fs').readFileSync('minutes', 'utf8');`,
  });
  const { call, running } = rawServer(made, [], { NODE_OPTIONS: '--require ./clock.cjs' });
  const asked = { name: 'db_wipe', arguments: { table: 'a' } };
  const answer = ({ requestState }) =>
    call({ ...asked, requestState, inputResponses: { confirm: APPROVE } });
  const [first, second] = [await call(asked), await call(asked)];
  made.write({ minutes: '9' });
  assert.equal((await answer(first)).structuredContent.ok, true);
  made.write({ minutes: '11' });
  assert.equal((await answer(second)).resultType, 'input_required');
  assert.equal(made.read('ran'), 'a;');
  running.child.stdin.end();
  await running;
});
