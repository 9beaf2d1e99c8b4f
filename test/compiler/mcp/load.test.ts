// Jobs under load. These read /proc, so they need Linux.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { rawServer } from '../../support/mcp';
import { assertGone, isAlive, pidsIn, SHELL_TREE } from '../../support/processes';
import { assert, once, scratchFolder, test, until } from '../../support/rig';
import { builtModule } from '../../support/short-form';

const linuxTest = (name, body) => test(name, body, { skip: process.platform !== 'linux' });
const service = (script) => ({
  script,
  args: { n: 'integer = 0' },
  service: { readyWhen: { output: 'pids' } },
});
const project = once(() =>
  builtModule({
    // With enough output for a file.
    tree: service(`seq 1 15000; ${SHELL_TREE}`),
    flood: service(
      "echo pids $$; yes 'a line of a log, of about the length that such lines have in a dev server' | head -c 1000000000 || true; echo; echo flooded; sleep 99",
    ),
  }),
);

async function serve(variables = {}) {
  const temp = scratchFolder();
  const { running, call } = rawServer(await project(), [], { TMPDIR: temp, ...variables });
  const tool = async (name, input = {}) =>
    (await call({ name, arguments: input })).structuredContent;
  const logs = () =>
    readdirSync(temp, { recursive: true })
      .filter((name) => /^axf-jobs.*txt$/.test(name))
      .map((name) => join(temp, name));
  return { running, tool, logs, proc: `/proc/${running.child.pid}` };
}

linuxTest(
  '200 jobs that are started, read and stopped at random leave no process, file or descriptor',
  async () => {
    const { running, tool, logs, proc } = await serve();
    await tool('job_stop', { job: (await tool('tree')).job });
    const descriptors = readdirSync(`${proc}/fd`).length;
    const dice = await fc.sample(fc.noBias(fc.nat(999)), { seed: 20270104, numRuns: 5000 });
    const [live, pids] = [[], []];
    let started = 0;
    const work = async () => {
      while (started < 200) {
        const roll = dice.pop();
        const job = live[roll % live.length];
        if (!job || (roll < 450 && live.length < 24)) {
          const begun = await tool('tree', { n: ++started });
          live.push(begun.job);
          pids.push(...pidsIn(begun.output));
        } else if (roll < 700) {
          assert.equal(
            (
              await tool('job_output', {
                job,
                since: roll * 50,
                grep: roll % 2 ? '777' : undefined,
              })
            ).job,
            job,
          );
        } else {
          live.splice(live.indexOf(job), 1);
          assert.equal((await tool('job_stop', { job })).status, 'stopped');
        }
      }
    };
    await Promise.all([work(), work(), work(), work()]);
    await Promise.all(live.map((job) => tool('job_stop', { job })));
    assert.equal(pids.length, 400);
    assertGone(pids);
    assert.deepEqual([readdirSync(`${proc}/fd`).length, logs().length], [descriptors, 40]);
    running.child.stdin.end();
    assert.deepEqual([(await running).code, logs()], [0, []]);
  },
);

for (const [how, stop] of [
  ['the client leaves', (child) => child.stdin.end()],
  ['the server gets SIGTERM', (child) => child.kill('SIGTERM')],
  ['the server gets SIGINT', (child) => child.kill('SIGINT')],
  ['the server gets SIGHUP', (child) => child.kill('SIGHUP')],
]) {
  linuxTest(`past 32 jobs one more is refused, and all end when ${how}`, async () => {
    const { running, tool, logs } = await serve();
    const all = await Promise.all(Array.from({ length: 33 }, (_, n) => tool('tree', { n })));
    assert.deepEqual(
      all.flatMap(({ error }) => error?.code ?? []),
      ['too_many_jobs'],
    );
    const pids = all.flatMap(({ output = '' }) => pidsIn(output));
    assert.equal(pids.filter(isAlive).length, 64);
    stop(running.child);
    assert.equal((await running).stderr, '');
    assertGone(pids);
    assert.deepEqual(logs(), []);
  });
}

linuxTest(
  'a service that prints 1 GB leaves the server’s memory flat, and its log bounded',
  async () => {
    // Left alone, V8 lets up to 80 MB of garbage pile up, which would pass for a leak.
    const collector = join(scratchFolder(), 'collect.cjs');
    writeFileSync(collector, 'setInterval(gc, 100).unref();');
    const { running, tool, logs, proc } = await serve({
      NODE_OPTIONS: `--expose-gc --max-semi-space-size=2 -r ${collector}`,
    });
    const peakMegabytes = () =>
      Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`${proc}/status`, 'utf8'))[1]) / 1024;
    const { job } = await tool('flood');
    const latest = () => tool('job_output', { job, since: -100 });
    await until(async () => (await latest()).since > 200e6, 'the first fifth');
    const early = peakMegabytes();
    for (const mark of [400e6, 600e6, 800e6, 1e9])
      await until(async () => (await latest()).since > mark, 'more of it');
    await until(async () => (await latest()).output.endsWith('flooded\n'), 'the end');
    assert.ok(peakMegabytes() < early + 30, `from ${early} to ${peakMegabytes()} MB`);
    assert.ok(logs().reduce((sum, file) => sum + statSync(file).size, 0) < 17 * 2 ** 20);
    const oldest = await tool('job_output', { job });
    assert.deepEqual([oldest.status, oldest.dropped > 980e6], ['running', true]);
    running.child.stdin.end();
    await running;
  },
);
