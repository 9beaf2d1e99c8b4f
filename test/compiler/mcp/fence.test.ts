import { withServer } from '../../support/mcp';
import { assert, built, manifest, manifests, nodeScript, once, test } from '../../support/rig';

// Everything outside the toolspace `ci` has `hidden` in its name, or `shared`.
const FILES = {
  ...manifests(
    manifest('global.hidden.look', { summary: 'Look around' }),
    manifest('workspace.hidden.deploy', {
      sideEffects: 'write',
      recommendedFor: ['hidden-intent', 'handoff'],
    }),
    manifest('toolspace.hidden.look'),
    manifest('workspace.ci.shared'),
    manifest('toolspace.ci.shared'),
    manifest('toolspace.ci.old', {
      lifecycleState: 'deprecated',
      recommendedFor: ['validation'],
      deprecation: { reason: 'Superseded', replacedBy: 'workspace.hidden.deploy' },
      examples: ['axf run hidden deploy'],
    }),
    manifest('toolspace.ci.ceiling', {
      sideEffects: 'none',
      executionTarget: nodeScript('process.stdout.write(process.env.AXF_MAX_SIDE_EFFECTS)'),
    }),
  ),
  'manifests/ci.mount.json': {
    toolspace: 'ci',
    moduleMounts: { tools: { source: 'global.hidden', mode: 'proxy', capabilities: ['look'] } },
  },
};
const project = once(() => built(FILES));
const FENCED_ROUTER = { args: ['--toolspace', 'ci', '--tools', 'router'] };

test('a toolspace fence lists and runs only what is inside', async () =>
  withServer(
    await project(),
    { args: ['--toolspace', 'ci'] },
    async ({ names, call, received }) => {
      assert.deepEqual(await names(), [
        'ci_ceiling',
        'ci_old',
        'toolspace_ci_shared',
        'ci_tools_look',
      ]);
      assert.equal((await call('ci_tools_look')).text, '[]\n');
      assert.match((await call('ci_old')).text, /Superseded/);
      assert.doesNotMatch(JSON.stringify(received), /hidden/);
      await assert.rejects(call('hidden_deploy'), { code: -32602 });
    },
  ));

test('no answer of the router names anything outside the fence', async () =>
  withServer(await project(), FENCED_ROUTER, async (session) => {
    const { call, received } = session;
    for (const query of ['hidden', 'deploy', 'look', 'old', 'shared', 'zebra'])
      await call('search', { query });
    for (const intent of [undefined, 'handoff', 'validation', 'hiden-intent'])
      await call('guide', { intent });
    for (const tool of ['inspect', 'run', 'run_read_only'])
      for (const id of [
        'hiden deploy',
        'deploy',
        'look',
        'workspace',
        'ci',
        'ci old',
        'ci shared',
        'ci tools look',
      ])
        await call(tool, { id });
    assert.equal(received.length, 34);
    assert.doesNotMatch(JSON.stringify(received) + session.log, /hidden|workspace\.ci/);

    // Its refusal is the same as for one that never existed.
    const outside = await call('run', { id: 'workspace.hidden.deploy' });
    const absent = await call('run', { id: 'workspace.absent.deploy' });
    assert.equal(outside.code, 'unknown_capability');
    assert.equal(outside.text, absent.text.replace('absent', 'hidden'));
  }));

test('without a fence a contested path is ambiguous', async () =>
  withServer(await project(), { args: ['--tools', 'router'] }, async ({ call }) => {
    assert.equal((await call('run', { id: 'ci shared' })).code, 'ambiguous_path');
    assert.match((await call('search', { query: 'old' })).text, /use workspace\.hidden\.deploy/);
  }));

test('the lower of the option and the variable holds, for children too', async () => {
  for (const [option, variable] of [
    ['none', 'write'],
    ['write', 'none'],
  ]) {
    const options = {
      args: ['--max-side-effects', option],
      env: { AXF_MAX_SIDE_EFFECTS: variable },
    };
    await withServer(await project(), options, async ({ names, call }) => {
      assert.deepEqual(await names(), ['ci_ceiling']);
      assert.equal((await call('ci_ceiling')).text, 'none');
    });
  }
});

test('a mistyped fence never serves', async () => {
  const made = await project();
  assert.equal((await made.axf('mcp --max-side-effects raed')).code, 2);
  assert.equal((await made.axf(['mcp', '--toolspace', ''])).code, 2);
  const { code, stdout, stderr } = await made.axf('mcp', { env: { AXF_MAX_SIDE_EFFECTS: 'raed' } });
  assert.deepEqual([code, stdout], [1, '']);
  assert.match(stderr, /not a side-effects level/);
  await withServer(await project(), { args: ['--toolspace', 'cj'] }, async ({ names }) =>
    assert.deepEqual(await names(), []),
  );
});

test('a stale source outside the fence is refused without its name', async () => {
  const stale = await built(FILES);
  stale.write(manifests(manifest('global.hidden.look', { summary: 'Edited' })));
  stale.write({ 'generated/axf/toolspace.ci.old.json': null });
  await withServer(stale, FENCED_ROUTER, async ({ call, received }) => {
    for (const id of ['ci tools look', 'ci old'])
      assert.equal((await call('run', { id })).code, 'stale_catalog');
    assert.doesNotMatch(JSON.stringify(received), /hidden/);
  });
});
