// Random flows of real processes, with random failures and aborts. Each step logs its start and end.
import * as fc from 'fast-check';
import { isAlive } from '../support/processes';
import { assert, posixTest, succeeded } from '../support/rig';
import { builtModule } from '../support/short-form';

const FLOWS = 40;
const SIZE = 7;

const node = fc.record({
  needs: fc.uniqueArray(fc.nat(SIZE - 1), { maxLength: 3 }),
  fails: fc.nat(9).map((roll) => roll === 0),
  pause: fc.constantFrom('0', '0.01', '0.04'),
});
const graph = fc.record({
  nodes: fc.array(node, { minLength: SIZE, maxLength: SIZE }),
  groups: fc.array(fc.uniqueArray(fc.nat(SIZE - 1), { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 3,
  }),
  abortAfterMs: fc.option(fc.nat(150), { freq: 2 }),
  jobs: fc.integer({ min: 1, max: 3 }),
});

/** A node needs only those before it, so there is no cycle. */
const needsOf = ({ nodes }, index) => nodes[index].needs.filter((need) => need < index);

function capabilitiesOf(one, at) {
  const name = (index) => `g${at}-n${index}`;
  const step = (label, { pause, fails }) =>
    `sleep 99 >/dev/null 2>&1 & echo start ${label} $$ $! >> g${at}.log; sleep ${pause}; kill $!; echo end ${label} >> g${at}.log; exit ${Number(fails)}`;
  const nodes = one.nodes.map((own, index) => [
    name(index),
    {
      script: step(index, own),
      ...(needsOf(one, index).length > 0 && { needs: needsOf(one, index).map(name) }),
    },
  ]);
  const flow = {
    sideEffects: 'read',
    // Each group is the needs of the flow, so that nothing is asked for twice.
    needs: one.groups.map((group) => ({ parallel: group.map(name) })),
    steps: [{ script: step('body', { pause: 0, fails: false }) }],
    finally: [{ script: step('last', { pause: 0, fails: false }) }],
  };
  return [...nodes, [`g${at}`, flow]];
}

posixTest(
  'order and run-once hold, only `finally` follows a failure, and no process survives',
  async () => {
    const graphs = await fc.sample(fc.noBias(graph), { seed: 13, numRuns: FLOWS });
    const project = await builtModule(Object.fromEntries(graphs.flatMap(capabilitiesOf)));
    const seen = new Set();
    for (const [at, one] of graphs.entries()) {
      const limit = one.abortAfterMs === null ? '' : `--timeout ${one.abortAfterMs + 1}`;
      const result = await project.json(`run --jobs ${one.jobs} ${limit} g${at}`);
      const events = project
        .read(`g${at}.log`)
        .trim()
        .split('\n')
        .map((line) => line.split(' '));
      const place = (kind, label) =>
        events.findIndex(([is, of]) => is === kind && of === `${label}`);
      const starts = events.filter(([kind]) => kind === 'start');
      const labels = starts.map(([, label]) => label);
      const about = JSON.stringify({ one, events, steps: result.steps });
      seen.add(result.error?.code);

      assert.deepEqual(labels, [...new Set(labels)], about);
      assert.equal(labels.at(-1), 'last', about);
      assert.equal(events.at(-1).join(' '), 'end last', about);
      assert.deepEqual(
        starts.flatMap((start) => start.slice(2).map(Number)).filter(isAlive),
        [],
        about,
      );
      const endedWell = (index, before) =>
        !one.nodes[index].fails && place('end', index) >= 0 && place('end', index) < before;
      for (const label of labels.filter((text) => text !== 'last')) {
        const needs = label === 'body' ? one.groups.flat() : needsOf(one, Number(label));
        assert.ok(
          needs.every((need) => endedWell(need, place('start', label))),
          about,
        );
      }
      const failed = one.nodes
        .map((own, index) => (own.fails ? place('end', index) : -1))
        .filter((end) => end >= 0);
      if (failed.length > 0) {
        // The other jobs may have been on their way when the step failed.
        const later = events
          .slice(Math.min(...failed))
          .filter(([kind, label]) => kind === 'start' && label !== 'last');
        assert.ok(!result.ok && (one.jobs > 1 || later.length === 0), about);
      }
      let running = 0;
      for (const [kind] of result.ok ? events : []) {
        running += kind === 'start' ? 1 : -1;
        assert.ok(running <= one.jobs, about);
      }
      if (result.ok) assert.ok(labels.includes('body'), about);
      else assert.ok(failed.length > 0 || one.abortAfterMs !== null, about);
    }
    assert.deepEqual([...seen].sort(), ['command_failed', 'timed_out', undefined]);
  },
);

posixTest('`finally` runs, and no process survives, when a wrapper’s signal aborts', async () => {
  const project = await builtModule({
    wait: { script: 'sleep 99 & echo $$ $! > pids.tmp; mv pids.tmp pids; wait' },
    all: {
      steps: ['wait', { script: 'touch next' }],
      finally: [{ script: 'touch last' }],
      sideEffects: 'write',
    },
  });
  await succeeded(
    project.script(`const { existsSync } = await import('node:fs');
      const stop = new AbortController();
      setInterval(() => existsSync('pids') && stop.abort(), 10).unref();
      await assert.rejects(capabilities.all({}, { signal: stop.signal }), { code: 'aborted' });`),
  );
  assert.deepEqual(project.read('pids').trim().split(' ').map(Number).filter(isAlive), []);
  assert.deepEqual([project.has('next'), project.has('last')], [false, true]);
});
