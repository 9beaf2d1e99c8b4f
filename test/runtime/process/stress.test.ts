import { testWith } from '../../support/needs-program';
import { assertGone, pidsIn, shell } from '../../support/processes';
import { inTerminal } from '../../support/pseudo-terminal';
import {
  assert,
  built,
  IS_WINDOWS,
  manifests,
  once,
  posixTest,
  succeeded,
} from '../../support/rig';

const project = once(() => built(manifests(shell())));

/** Runs `calls`, which makes `outcomes`, and checks that the script is left as it was found. */
async function stress(calls) {
  const root = (await project()).write({ pids: '' });
  const { stdout, stderr } = await succeeded(
    root.script(`
      import { getEventListeners } from 'node:events';
      import { readdirSync } from 'node:fs';
      const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
      const state = async () => (await pause(50), {
        descriptors: readdirSync('/dev/fd').length,
        listeners: process.eventNames().map((name) => [name, process.listenerCount(name)]),
        resources: process.getActiveResourcesInfo().sort(),
      });
      const TREE = 'sleep 99 & echo pids $$ $! >>pids; echo up; wait';
      const shared = new AbortController();
      await capabilities.sh.attempt({ code: 'sleep 9' }, { timeoutMs: 1 });
      const before = await state();
      ${calls}
      assert.deepEqual(await state(), before);
      assert.deepEqual(getEventListeners(shared.signal, 'abort'), []);
      console.log(JSON.stringify(outcomes.map((one) => one.error?.code ?? one.data)));`),
  );
  assert.equal(stderr, '');
  assertGone(pidsIn(root.read('pids')));
  return JSON.parse(stdout);
}

posixTest('200 calls with random aborts leave no process, descriptor or listener', async () => {
  const results = await stress(`
    let seed = 7;
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const outcomes = await Promise.all(Array.from({ length: 200 }, async (_, index) => {
      const life = 1 + Math.floor(random() ** 2 * 1000);
      if (index % 4 === 0) return capabilities.sh.attempt({ code: 'cat', input: String(index) }, { signal: shared.signal });
      if (index % 4 === 1) return capabilities.sh.attempt({ code: TREE }, { timeoutMs: life });
      const own = new AbortController();
      pause(life).then(() => own.abort());
      return capabilities.sh.attempt({ code: TREE }, { signal: own.signal });
    }));`);
  const expected = (index) => [String(index), 'timed_out', 'aborted', 'aborted'][index % 4];
  assert.deepEqual(
    results,
    Array.from({ length: 200 }, (_, index) => expected(index)),
  );
});

posixTest('one abort ends 200 running trees', async () => {
  const results = await stress(`
    let up = 0;
    const options = { signal: shared.signal, onStdout: () => ++up === 200 && shared.abort() };
    const outcomes = await Promise.all(Array.from({ length: 200 }, () => capabilities.sh.attempt({ code: TREE }, options)));`);
  assert.deepEqual(results, Array(200).fill('aborted'));
});

testWith(
  'python3',
  'on a terminal, trees that fork as they are stopped leave nothing either',
  async () => {
    // Without a process group to signal, a child forked just after the listing would be missed.
    const code =
      'trap "" HUP; for n in 1 2 3 4 5 6 7 8 9; do sleep 99 & echo pids $! >>pids; echo up; sleep 0.002; done; wait';
    const attached = (await project()).link().write({
      pids: '',
      'attached.mjs': `import { capabilities } from './generated/index.mjs';
      for (let round = 0; round < 5; round++)
        await Promise.all(Array.from({ length: 5 }, () => {
          const own = new AbortController();
          return capabilities.sh.attempt({ code: process.argv[2] }, { signal: own.signal, onStdout: () => own.abort() });
        }));`,
    });
    const { stderr } = await inTerminal([process.execPath, 'attached.mjs', code], {
      cwd: attached.root,
    });
    assert.equal(stderr, 'exit 0');
    assertGone(pidsIn(attached.read('pids')));
  },
  { skip: IS_WINDOWS },
);
