// Two copies of a project get the same edits. One runs with skipping, the other always with `rerun`.
import { chmodSync, existsSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { assert, posixTest, until } from '../support/rig';
import { skippingProject } from '../support/skipping';

const SEED = Number(process.env.AXF_TEST_SEED ?? 18);
const STEPS = Number(process.env.AXF_TEST_RUNS ?? 400);
const FILES = [
  'src/a',
  'src/b',
  'src/.c',
  'src/x/d',
  'src/x/y/e',
  'lib/f',
  'lib/g.md',
  'mid/all',
  'out/all',
  'out/stray',
];

const contents = (folders) =>
  `find ${folders} -type f ! -name '*.md' | sort | while read -r f; do echo "$f $(cat "$f") $(test -x "$f" && echo x || true)"; done`;
/** Each is a function of its inputs and arguments. `BAD` in an input fails it, halfway through its writing. */
const CAPABILITIES = {
  first: {
    script: [
      'ran first; rm -rf mid; mkdir mid',
      `${contents('src')} > mid/all`,
      'if [ -e hold ]; then touch held; sleep 0.3; exit 1; fi',
      '! grep -q BAD mid/all || exit 4',
      'echo "$ARG_MODE" >> mid/all; cksum mid/all',
    ],
    args: { mode: 'string = p' },
    inputs: ['src/**'],
    outputs: ['mid/**'],
  },
  second: {
    script: [
      'ran second; rm -rf out; mkdir out',
      `${contents('mid lib')} > out/all`,
      'cksum out/all',
    ],
    needs: ['first'],
    inputs: ['lib', '!**/*.md'],
    outputs: ['out'],
  },
  look: { script: ['ran look', contents('lib')], sideEffects: 'read', inputs: ['lib/**'] },
  all: {
    steps: [
      {
        parallel: [
          { call: 'second', as: 'second' },
          { call: 'look', as: 'look' },
        ],
      },
    ],
  },
  whole: {
    inputs: ['lib/**'],
    steps: [
      { call: 'second', as: 'second' },
      { script: ['ran whole', contents('lib')], as: 'own' },
    ],
  },
};

const file = fc.constantFrom(...FILES);
const call = fc.constantFrom(
  ['first', {}],
  ['first', { mode: 'q' }],
  ['second', {}],
  ['look', {}],
  ['all', {}],
  ['whole', {}],
);
const action = fc.oneof(
  { weight: 50, arbitrary: fc.record({ call }) },
  {
    weight: 14,
    arbitrary: fc.record({
      write: file,
      text: fc.constantFrom('one', 'two', 'one', 'two', 'six', 'BAD'),
      keepsTime: fc.boolean(),
    }),
  },
  {
    weight: 4,
    arbitrary: fc.record({ remove: fc.constantFrom(...FILES, 'src/x', 'mid', 'out', '.axf') }),
  },
  { weight: 4, arbitrary: fc.record({ rename: file, to: file }) },
  { weight: 2, arbitrary: fc.record({ chmod: file }) },
  { weight: 1, arbitrary: fc.record({ kill: fc.constantFrom('SIGKILL', 'SIGTERM') }) },
);

async function change(project, { write, text, keepsTime, remove, rename, to, chmod, kill }) {
  const at = (name) => project.path(name);
  if (write) {
    const before = statSync(at(write), { throwIfNoEntry: false });
    project.write({ [write]: text });
    if (before && keepsTime) utimesSync(at(write), before.atime, before.mtime);
  }
  if (remove) rmSync(at(remove), { recursive: true, force: true });
  if (rename && rename !== to && existsSync(at(rename)))
    renameSync(at(rename), project.write({ [to]: '' }).path(to));
  if (chmod && existsSync(at(chmod))) chmodSync(at(chmod), statSync(at(chmod)).mode ^ 0o111);
  if (!kill) return;
  const running = project.write({ hold: '' }).axf('run --rerun first');
  await until(() => project.has('held'));
  running.child.kill(kill);
  await running;
  project.write({ hold: null, held: null });
}

posixTest(
  'after any edits, failures and kills, skipping gives the outputs and the result of a rerun',
  async () => {
    const start = { 'src/keep': '', 'src/a': 'one', 'lib/keep': '' };
    const projects = await Promise.all([0, 1].map(() => skippingProject(CAPABILITIES, start)));
    const wrappers = await Promise.all(
      projects.map(
        async (one) =>
          (await import(pathToFileURL(one.link().path('generated/index.mjs')).href)).capabilities,
      ),
    );
    const actions = await fc.sample(fc.noBias(action), { seed: SEED, numRuns: STEPS });
    const seen = { skipped: 0, ran: 0, failed: 0 };
    for (const [index, step] of actions.entries()) {
      if (!step.call) {
        await Promise.all(projects.map((project) => change(project, step)));
        continue;
      }
      const [name, args] = step.call;
      const [skipping, rerunning] = await Promise.all(
        wrappers.map(async (capabilities, side) => {
          const { ok, data, exitCode, error, steps } = await capabilities[name].attempt(args, {
            rerun: side === 1,
          });
          if (side === 0)
            seen[
              !ok ? 'failed' : steps.every(({ status }) => status === 'skipped') ? 'skipped' : 'ran'
            ]++;
          const outputs = ['mid', 'out'].map(
            (folder) => projects[side].has(folder) && projects[side].snapshot(folder),
          );
          return { ok, data, exitCode, code: error?.code, outputs };
        }),
      );
      assert.deepEqual(
        skipping,
        rerunning,
        `seed ${SEED}, after ${JSON.stringify(actions.slice(Math.max(0, index - 8), index + 1))}`,
      );
    }
    assert.ok(Math.min(...Object.values(seen)) >= STEPS / 50, JSON.stringify(seen));
  },
  { timeoutMs: STEPS * 300 },
);
