import { APPROVE, CLIENTS, JOB_TOOLS, withServer } from '../../support/mcp';
import { assertGone, pidsIn } from '../../support/processes';
import { assert, once, posixTest, test, until } from '../../support/rig';
import { SERVER, serves } from '../../support/services';
import { builtModule, takeLog } from '../../support/short-form';

/** Prints a line, and another for each file go-N that appears, until there is the file `end`. */
const PACED = `const fs = require('node:fs'); let next = 1; console.log('begun');
  setInterval(() => {
    if (fs.existsSync('go-' + next)) console.log('line ' + next++);
    if (fs.existsSync('end')) process.exit(Number(process.argv[2]));
  }, 10);`;
const project = once(() =>
  builtModule(
    {
      web: serves('web', 0, { args: { label: 'string = a' }, env: { LABEL: '{label}' } }),
      guarded: serves('guarded', 0, { policies: ['require_confirmation'] }),
      quits: { script: 'echo why >&2; exit 3', service: { readyWhen: { output: 'never' } } },
      never: serves('never', 0, { service: { readyWhen: { output: 'never' } } }),
      quick: { run: 'node say.js done', background: true, outputModes: ['json'] },
      long: { run: 'node paced.js 0', background: true },
      fails: { run: 'node paced.js 4' },
      both: { steps: [{ call: 'quick', as: 'words' }, 'fails'] },
      flood: {
        script: "head -c 70000000 /dev/zero | tr '\\0' x | fold -w 99; echo; echo last",
        background: true,
      },
      counts: {
        script: 'seq 1 20000; echo up; sleep 99',
        service: { readyWhen: { output: 'up' } },
      },
    },
    {},
    { ...SERVER, 'paced.js': PACED },
  ),
);

for (const client of CLIENTS) {
  posixTest(
    `${client}: a service returns as a job when it is ready, once for the same arguments`,
    async () => {
      const here = await project();
      await withServer(here, { client }, async ({ call }) => {
        const [first, second] = await Promise.all([call('web'), call('web', { label: 'a' })]);
        const { job, status, ready, output, since } = first.outcome;
        assert.deepEqual([status, ready, second.outcome.job], ['running', true, job]);
        assert.match(output, /^listening on \d+\n$/);
        await fetch(`http://127.0.0.1:${/\d+/.exec(output)}/page`);
        assert.equal(
          (await call('job_output', { job, since, waitMs: 20_000 })).outcome.output,
          'GET /page\n',
        );

        const pids = pidsIn(here.read('web.pid'));
        const other = (await call('web', { label: 'b' })).outcome.job;
        assert.equal((await call('job_stop', { job })).outcome.status, 'stopped');
        assertGone(pids);
        assert.deepEqual(
          (await call('job_output')).outcome.jobs.map((one) => `${one.job} ${one.status}`).sort(),
          [`${job} stopped`, `${other} running`],
        );
        assert.equal((await call('job_stop', { job })).outcome.status, 'stopped');
        assert.equal((await call('job_stop', { job: 'j99' })).code, 'unknown_job');
      });
      assertGone(pidsIn(here.read('web.pid')));
      assert.deepEqual(takeLog(here), ['web-up', 'web-up', 'web-down', 'web-down']);
    },
  );
}

posixTest('a service that fails or is cancelled before it is ready leaves no job', async () => {
  const here = await project();
  await withServer(here, {}, async ({ call }) => {
    const { isError, text, outcome } = await call('quits');
    assert.deepEqual([isError, outcome.exitCode, outcome.stderr], [true, 3, 'why\n']);
    assert.match(text, /code 3 before it was ready\n(.*\n)?why\n$/);

    const controller = new AbortController();
    call('never', {}, { signal: controller.signal }).catch(() => {});
    await until(() => here.has('log.txt'), 'the start');
    controller.abort();
    await until(() => here.read('log.txt').includes('never-down'), 'the end');
    assert.deepEqual((await call('job_output')).outcome.jobs, []);
  });
  takeLog(here);
});

posixTest(
  'a job starts through its own tool, so confirmation and run_read_only still hold',
  async () => {
    const here = await project();
    await withServer(here, { args: ['--tools', 'router'] }, async ({ call }) => {
      assert.equal((await call('run', { id: 'guarded' })).code, 'confirmation_required');
      assert.equal(
        (await call('run_read_only', { id: 'web', background: true })).code,
        'policy_denied',
      );
    });
    assert.deepEqual(takeLog(here), []);
    await withServer(here, { answer: () => APPROVE }, async ({ call, questions }) => {
      assert.deepEqual([(await call('guarded')).outcome.ready, questions.length], [true, 1]);
    });
    takeLog(here);
  },
);

posixTest(
  'a background call gives its result if that comes within 20 seconds, and else a job',
  async () => {
    const here = await project();
    await withServer(here, { client: '1.x', args: ['--tools', 'router'] }, async ({ call }) => {
      const quick = await call('run', { id: 'quick' });
      assert.deepEqual(
        [quick.outcome.data, quick.outcome.job, quick.text],
        [['done'], undefined, '["done"]'],
      );

      const started = await Promise.all([
        call('run', { id: 'long' }),
        call('run_read_only', { id: 'fails', background: true }),
        call('run', { id: 'both', background: true }),
      ]);
      const [long, fails, both] = started.map(({ outcome }) => outcome);
      assert.deepEqual([long.status, long.output, long.result], ['running', 'begun\n', undefined]);
      assert.equal(both.output, '[quick] ["done"]\n[quick] ok\n[fails] begun\n');
      const read = async (job, more) => (await call('job_output', { job, ...more })).outcome;
      assert.equal((await read(long.job, { since: long.since, waitMs: 50 })).output, '');
      const third = read(long.job, { grep: 'line 3', waitMs: 30_000 });
      here.write({ 'go-1': '', 'go-2': '', 'go-3': '' });
      assert.deepEqual([(await third).output, (await third).at], ['line 3\n', [20]]);

      here.write({ end: '' });
      const ends = await Promise.all(
        [long, fails, both].map(({ job }) => read(job, { grep: 'nothing', waitMs: 30_000 })),
      );
      assert.deepEqual(
        ends.map(({ status, result }) => [status, result.exitCode]),
        [
          ['ok', 0],
          ['failed', 4],
          ['failed', 4],
        ],
      );
      assert.equal(ends[0].result.data, 'begun\nline 1\nline 2\nline 3\n');
      assert.match(
        (await call('job_output', { job: fails.job })).text,
        /: failed\nerror\[command_failed\].*code 4/,
      );
    });
  },
);

posixTest('no amount of output ends a job; the oldest is dropped', async () =>
  withServer(await project(), {}, async ({ call }) => {
    let { outcome } = await call('flood');
    while (outcome.status === 'running')
      ({ outcome } = await call('job_output', { job: outcome.job, grep: '?', waitMs: 30_000 }));
    assert.equal((outcome.result ?? outcome).ok, true);
    assert.ok((await call('job_output', { job: outcome.job })).outcome.dropped > 50e6);
    assert.equal(
      (await call('job_output', { job: outcome.job, since: -5 })).outcome.output,
      'last\n',
    );
  }),
);

posixTest('a log is read in pages that lose and repeat nothing', async () =>
  withServer(await project(), {}, async ({ call }) => {
    const first = await call('counts');
    assert.match(first.text, /for what came before: job_output/);
    const { job } = first.outcome;
    for (const [grep, expected] of [
      [undefined, 20_001],
      ['1', 13_439],
    ]) {
      const lines = [];
      for (
        let page = { since: 0, more: true };
        page.more;
        lines.push(...page.output.split('\n').slice(0, -1))
      ) {
        const { text, outcome } = await call('job_output', { job, since: page.since, grep });
        assert.ok(text.length <= 30_000 && JSON.stringify(outcome).length <= 30_000);
        page = outcome;
      }
      assert.deepEqual([lines.length, new Set(lines).size], [expected, expected]);
    }
  }),
);

test('a capability keeps the name of a job tool, which then takes another', async () => {
  const here = await builtModule({ 'job.output': { run: 'node say.js mine' } });
  await withServer(here, {}, async ({ tools, call }) => {
    assert.deepEqual(
      (await tools()).map(({ name }) => name),
      [JOB_TOOLS[0], 'axf_job_output', JOB_TOOLS[1]],
    );
    assert.equal((await call('job_output')).text, '["mine"]\n');
    assert.match((await call('job_stop', { job: 'j1' })).text, /call axf_job_output/);
  });
});

posixTest('a job and a flow share a service through a mount, whichever comes first', async () => {
  const here = await builtModule(
    {
      'site.web': serves('web', 0),
      'site.check': { run: 'node paced.js 0', sideEffects: 'write', needs: ['site web'] },
    },
    {},
    {
      ...SERVER,
      'paced.js': PACED,
      'manifests/a.mount.json': {
        toolspace: 'a',
        moduleMounts: { site: { source: 'workspace.site', capabilities: ['web', 'check'] } },
      },
    },
  );
  await withServer(here, { args: ['--toolspace', 'a'] }, async ({ call }) => {
    const check = call('a_site_check');
    await until(() => here.has('log.txt'), 'the service');
    const { job, output } = (await call('a_site_web')).outcome;
    assert.match(output, /^listening on/);
    await call('job_stop', { job });
    const { error, steps } = (await check).outcome;
    assert.match(error.message, /was stopped while it was still needed/);
    assert.notEqual(steps[0].status, 'ok');

    await call('a_site_web');
    here.write({ end: '' });
    assert.equal((await call('a_site_check')).outcome.ok, true);
    assert.deepEqual(takeLog(here), ['web-up', 'web-down', 'web-up']);
  });
});
