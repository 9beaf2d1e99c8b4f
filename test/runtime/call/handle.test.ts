// The steps of a call, as a front end uses them.
import { once as nextEvent } from 'node:events';
import { findEntry } from '../../../compiler/catalog/find-entry';
import { currentHost } from '../../../runtime/base/disk';
import { authorise } from '../../../runtime/call/authorise';
import { createContext } from '../../../runtime/call/context';
import { prepareCall } from '../../../runtime/call/prepare';
import { start } from '../../../runtime/call/start';
import { BuiltProject } from '../../../runtime/catalog/built-project';
import { invoke } from '../../../runtime/flow/invoke';
import { WRAPPER_HINTS } from '../../../runtime/wrappers/hints';
import { withServer } from '../../support/mcp';
import { assert, built, manifest, manifests, nodeScript, once, test } from '../../support/rig';

const project = once(() =>
  built(
    manifests(
      manifest('workspace.old', { lifecycleState: 'deprecated', deprecation: { reason: 'slow' } }),
      manifest('workspace.serve', {
        executionTarget: nodeScript('console.log("up"); setInterval(() => {}, 1000)'),
      }),
      manifest('workspace.wipe', { sideEffects: 'destructive' }),
    ),
  ),
);

async function partsOf(path) {
  const { root } = await project();
  const events = [];
  const context = createContext(
    currentHost({ projectRoot: root, executionRoot: root }, () => root),
  );
  const options = {
    hints: WRAPPER_HINTS,
    withoutTerminal: true,
    wantsOutput: true,
    onEvent: (event) => events.push(event),
  };
  return { events, call: [findEntry(new BuiltProject(root), [path]).entry, {}, context, options] };
}

test('a call reports its warning, start, output and result, in that order', async () => {
  const { events, call } = await partsOf('old');
  const outcome = await invoke(...call);
  assert.deepEqual(events, [
    { type: 'warning', message: '`workspace.old` is deprecated: slow' },
    { type: 'started', isConfined: false },
    { type: 'output', stream: 'stdout', text: '[]\n' },
    { type: 'finished', outcome },
  ]);
});

test('a refused call finishes without having started', async () => {
  const { events, call } = await partsOf('wipe');
  const outcome = await invoke(...call);
  assert.equal(outcome.error.code, 'confirmation_required');
  assert.deepEqual(events, [{ type: 'finished', outcome }]);
});

test('a handle gives the streams of its own call, and stops that call alone', async () => {
  const [first, second] = await Promise.all(
    [1, 2].map(async () => {
      const handle = start(await authorise(prepareCall(...(await partsOf('serve')).call)));
      assert.equal(`${await nextEvent(handle.stdout, 'data')}`, 'up\n');
      return handle;
    }),
  );
  const stopped = await first.stop();
  assert.deepEqual([stopped.error.code, stopped.stdout], ['aborted', 'up\n']);
  assert.equal(await first.result, stopped);
  assert.equal(await Promise.race([second.result, 'running']), 'running');
  await second.stop();
});

test('each front end words the remedy for its own caller', async () => {
  const made = await project();
  assert.match((await made.json('run wipe')).error.hint, /^[^:]*`axf run --yes wipe`$/);
  const { stdout } = await made.script(
    'console.log((await capabilities.wipe.attempt()).error.hint)',
  );
  assert.equal(stdout, 'approve it with the option `confirm: true`\n');
  const { outcome } = await withServer(made, {}, ({ call }) => call('wipe'));
  assert.match(outcome.error.hint, /in a terminal: axf run wipe$/);
});
