import { APPROVE, CLIENTS, withServer } from '../../support/mcp';
import { assert, once, test } from '../../support/rig';
import { builtModule, logs, statuses, takeLog } from '../../support/short-form';

const project = once(() =>
  builtModule(
    {
      wipe: logs('one', { sideEffects: 'destructive' }),
      drop: logs('two', { sideEffects: 'destructive', private: true }),
      purge: logs('three', { sideEffects: 'destructive', needs: ['wipe'], envFile: 'conf' }),
      show: { run: 'node say.js {file}', args: { file: 'path' } },
      reset: { steps: ['wipe', 'drop'] },
    },
    {},
    {
      'manifests/ops.mount.json': {
        toolspace: 'ops',
        moduleMounts: { db: { source: 'workspace', capabilities: ['reset'] } },
      },
    },
  ),
);

for (const client of CLIENTS) {
  test(`${client}: a flow asks once, reports each step, and gives each one's output`, async () => {
    const made = await project();
    await withServer(made, { client, answer: () => APPROVE }, async (session) => {
      assert.ok(!(await session.names()).includes('drop'));
      const messages = [];
      const { outcome, text } = await session.call(
        'reset',
        {},
        { onprogress: ({ message }) => messages.push(message) },
      );
      assert.deepEqual(statuses(outcome), ['wipe ok', 'drop ok']);
      assert.equal(session.questions.length, 1);
      assert.match(session.questions[0], /log\.js one.*log\.js two/s);
      assert.match(messages.join(), /wipe.*drop/);
      assert.match(text, /wipe.*one.*drop.*two/s);
    });
    assert.deepEqual(takeLog(made), ['one', 'two']);
  });
}

test('the question shows the command itself after its needs', async () => {
  await withServer(await project(), { answer: () => ({ action: 'decline' }) }, async (session) => {
    await session.call('purge');
    assert.match(session.questions[0], /log\.js one.*log\.js three/s);
  });
});

test('an agent cannot name the env file of another capability', async () => {
  await withServer(await project(), {}, async ({ call }) => {
    const codes = [
      (await call('show', { file: 'conf' })).code,
      (await call('show', { file: 'other' })).code,
    ];
    assert.deepEqual(codes, ['unsafe_argument', undefined]);
  });
});

test('a flow that is declined starts nothing', async () => {
  const made = await project();
  await withServer(made, { answer: () => ({ action: 'decline' }) }, async ({ call }) =>
    assert.equal((await call('reset')).outcome.ok, false),
  );
  assert.deepEqual(takeLog(made), []);
});

test('a fenced agent runs a mounted flow, and knows its steps only by number', async () => {
  const made = await project();
  await withServer(
    made,
    { args: ['--toolspace', 'ops'], answer: () => APPROVE },
    async (session) => {
      const [name, ...others] = await session.names();
      assert.deepEqual(others, []);
      const { outcome } = await session.call(name, {}, { onprogress: () => {} });
      assert.deepEqual(statuses(outcome), ['step 1 ok', 'step 2 ok']);
      assert.doesNotMatch(JSON.stringify(session.received), /wipe|drop/);
    },
  );
  assert.deepEqual(takeLog(made), ['one', 'two']);
});
