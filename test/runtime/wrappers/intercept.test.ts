import { assert, once, posixTest, succeeded, test } from '../../support/rig';
import { SERVER, serves } from '../../support/services';
import { builtModule, logs, takeLog } from '../../support/short-form';

const project = once(() =>
  builtModule(
    {
      absent: { run: 'not-installed-anywhere [{count}]', args: { count: 'integer = 2' } },
      rows: { run: 'not-installed-anywhere', outputModes: ['lines'] },
      push: logs('push', { sideEffects: 'destructive' }),
      hidden: logs('hidden', { private: true, sideEffects: 'write' }),
      release: {
        sideEffects: 'destructive',
        steps: [{ call: 'absent', as: 'got' }, 'hidden', { run: 'node log.js {got}' }, 'push'],
      },
      flaky: { run: 'node flaky.js', sideEffects: 'write' },
      retried: { steps: ['flaky', 'hidden'] },
      web: serves('web', 0),
      visit: logs('visit', { needs: ['web'], sideEffects: 'write' }),
    },
    {},
    {
      ...SERVER,
      'flaky.js': `const fs = require('node:fs'); fs.appendFileSync('log.txt', 'try\\n');
        const tries = fs.readFileSync('log.txt', 'utf8').split('try').length - 1;
        console.log('try ' + tries); process.exitCode = tries % 3 ? 5 : 0;`,
    },
  ),
);
const passes = async (body) => {
  const here = await project();
  await succeeded(
    here.script(
      `import fs from 'node:fs'; const using = (intercept) => createCapabilities({ intercept });\n${body}`,
    ),
  );
  return takeLog(here);
};

test('a double needs no command, and comes after validation and the permissions', async () => {
  const ran = await passes(`
    const calls = [];
    const fake = using((call) => (calls.push(call), 'faked'));
    assert.deepEqual(await fake.absent.attempt(), { ok: true, id: 'workspace.absent', data: 'faked', exitCode: 0, stderr: '' });
    for (const [outcome, code] of [
      [fake.absent.attempt({ count: 'x' }), 'invalid_args'],
      [fake.push.attempt(), 'confirmation_required'],
      [fake.flaky.attempt({}, { maxSideEffects: 'read' }), 'policy_denied'],
      [using((call, next) => next()).absent.attempt(), 'command_not_found'],
      [using(() => { throw new Error('boom'); }).absent.attempt(), 'handler_failed'],
      [using(() => { throw new CapabilityError('command_failed', 'as if'); }).absent.attempt(), 'command_failed'],
      [using(() => new Promise(() => {})).absent.attempt({}, { timeoutMs: 50 }), 'timed_out'],
    ])
      assert.equal((await outcome).error.code, code);
    assert.deepEqual(calls, [{ id: 'workspace.absent', args: { count: 2 } }]);`);
  assert.deepEqual(ran, []);
});

test('it goes around a flow, and around each step that has a wrapper', async () => {
  const ran = await passes(`
    const ids = [];
    const fake = using(({ id }, next) => (ids.push(id), id === 'workspace.release' ? next() : 'doubled'));
    assert.deepEqual(await fake.release({}, { confirm: true }), { got: 'doubled' });
    assert.deepEqual(ids, ['workspace.release', 'workspace.absent', 'workspace.push']);
    await using(({ id }, next) => (id === 'workspace.web' ? null : next())).visit();`);
  assert.deepEqual(ran, ['hidden', 'doubled', 'visit']);
});

test('it can try again, also inside a flow and into a file, and passes a failure on whole', async () => {
  const ran = await passes(`
    const retrying = using(({ id }, next) => (id === 'workspace.flaky' ? next().catch(next).catch(next) : next()));
    assert.equal(await retrying.flaky(), 'try 3\\n');
    assert.deepEqual((await retrying.retried.attempt()).steps.map(({ status }) => status), ['ok', 'ok']);
    await retrying.flaky({}, { stdout: { file: 'tries.txt' } });
    assert.equal(fs.readFileSync('tries.txt', 'utf8'), 'try 9\\n');
    await assert.rejects(using((call, next) => next()).flaky(), { exitCode: 5, stdout: 'try 10\\n', message: /\\$ node flaky.js/ });
    const stdin = (await import('node:stream')).Readable.from(['a']);
    await assert.rejects(retrying.flaky({}, { stdin }), { exitCode: 5 });`);
  assert.equal(ran.filter((line) => line === 'try').length, 11);
});

posixTest(
  'a double’s data is the output of a job or a file, and a real service starts through it',
  async () => {
    const ran = await passes(`
    const lines = [];
    for await (const line of using(() => ['a', 'b']).rows.start().lines()) lines.push(line);
    assert.deepEqual(lines, ['a', 'b']);
    await using(() => 'bytes').absent({}, { stdout: { file: 'given.txt' } });
    await using(() => undefined).absent({}, { stdout: { file: 'none.txt' } });
    assert.deepEqual([fs.readFileSync('given.txt', 'utf8'), fs.existsSync('none.txt')], ['bytes', false]);
    await using(() => null).web.start().ready;
    const real = using((call, next) => next()).web.start();
    await real.ready;
    await real.stop();`);
    assert.deepEqual(ran, ['web-up', 'web-down']);
  },
);

test('the output of a failed try is taken back, or the failure stands', async () => {
  await passes(`
    import { PassThrough } from 'node:stream';
    import { text } from 'node:stream/consumers';
    const reset = () => fs.writeFileSync('log.txt', 'try\\n');
    const retrying = using((call, next) => next().catch(next));
    const forgiving = (data) => using((call, next) => next().catch(() => data));
    for (const [data, expected] of [['spare', 'spare'], [undefined, 'old']]) {
      reset();
      fs.writeFileSync('kept.txt', 'old');
      await forgiving(data).flaky({}, { stdout: { file: 'kept.txt' } });
      assert.equal(fs.readFileSync('kept.txt', 'utf8'), expected);
    }
    for (const wrappers of [retrying, forgiving('spare')]) {
      reset();
      const stdout = new PassThrough();
      await assert.rejects(wrappers.flaky({}, { stdout }), { exitCode: 5 });
      assert.equal(await text(stdout), 'try 2\\n');
      reset();
      await assert.rejects(text(wrappers.flaky.start().stdout), { exitCode: 5 });
    }
    reset();
    const unread = retrying.flaky.start();
    await unread.result;
    assert.equal(await text(unread.stdout), 'try 3\\n');`);
});

test('a job that is stopped at once runs nothing', async () => {
  const ran = await passes(`
    const jobs = [using(() => new Promise(() => {})).flaky, capabilities.retried].map((one) => one.start().stop());
    for (const { error } of await Promise.all(jobs)) assert.equal(error.code, 'aborted');`);
  assert.deepEqual(ran, []);
});
