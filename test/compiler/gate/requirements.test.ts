import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rulesPage } from '../../../scripts/rules-page';
import { assert, manifest, manifests, Project, REPOSITORY, test, until } from '../../support/rig';
import { codes, commit, repository } from './support';

const gated = (gate) => ({ 'axf.workspace.json': { gate } });
const STATES = ['draft', 'reviewed', 'active', 'deprecated'];
const inEachState = manifests(
  ...STATES.map((lifecycleState) => manifest(`workspace.${lifecycleState}`, { lifecycleState })),
);
const failing = ({ diagnostics }) =>
  diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ code, capability }) => `${code} ${capability}`)
    .sort();

test('--min-lifecycle fails on what is below it, and changes no emitted byte', async () => {
  const project = new Project(inEachState);
  const reviewed = await project.json('build --min-lifecycle reviewed');
  assert.deepEqual(
    [reviewed.exit, failing(reviewed)],
    [1, ['below-min-lifecycle workspace.draft']],
  );
  assert.equal((await project.axf('run --any-lifecycle draft')).code, 0);
  const written = project.snapshot();
  const active = await project.axf('build --check --min-lifecycle active');
  assert.match(
    active.stderr,
    /axf promote workspace\.reviewed --to active.*The gate failed with 2 errors/s,
  );
  assert.doesNotMatch(active.stderr, /nothing was written/);
  assert.deepEqual((await project.write({ generated: null }).build()).snapshot(), written);
});

test('owners and policies, with other requirements for single toolspaces', async () => {
  const owned = (id, fields) => manifest(id, { owner: 'ops', ...fields });
  const project = new Project({
    ...gated({
      minLifecycle: 'reviewed',
      requireOwner: true,
      requirePolicies: { write: ['require_workspace_binding'] },
      toolspaces: {
        prod: { minLifecycle: 'active' },
        lab: { minLifecycle: 'draft', requireOwner: false },
        prd: {},
      },
    }),
    ...manifests(
      manifest('workspace.orphan'),
      owned('workspace.reads'),
      owned('workspace.wipes', { sideEffects: 'destructive' }),
      owned('workspace.bound', { sideEffects: 'write', policies: ['require_workspace_binding'] }),
      owned('toolspace.prod.early', { lifecycleState: 'reviewed' }),
      manifest('toolspace.lab.idea', { lifecycleState: 'draft' }),
    ),
  });
  const expected = [
    'below-min-lifecycle toolspace.prod.early',
    'missing-owner workspace.orphan',
    'missing-policy workspace.wipes',
    'unknown-toolspace gate',
  ];
  assert.deepEqual(failing(await project.json('build')), expected);
  assert.deepEqual(failing(await project.json('build --min-lifecycle reviewed')), [
    'below-min-lifecycle toolspace.lab.idea',
    ...expected,
  ]);
});

test('a mistake in the gate is a build error, with a suggestion', async () => {
  const project = new Project(
    gated({
      minLifecyle: 'active',
      waivers: [{ rule: 'missing-ownr', capability: 'x', reason: ' ' }],
    }),
  );
  const { code, stderr } = await project.axf('build');
  assert.equal(code, 1);
  assert.match(
    stderr,
    /did you mean `minLifecycle`.*did you mean `missing-owner`.*must not be empty/s,
  );
});

test('each way of weakening the gate is an error, and tightening it is none', async () => {
  const binding = ['require_workspace_binding'];
  const gate = {
    minLifecycle: 'reviewed',
    requireOwner: true,
    requirePolicies: { write: binding },
  };
  const project = await repository({
    ...gated(gate),
    ...manifests(manifest('toolspace.lab.go', { owner: 'ops' })),
  });
  const messages = async (files) =>
    (await project.write(files).json('build --against HEAD')).diagnostics.map(
      ({ code, message }) => `${code}: ${message}`,
    );
  assert.deepEqual(
    await messages(
      gated({
        ...gate,
        minLifecycle: 'active',
        requirePolicies: { write: [...binding, 'require_confirmation'] },
      }),
    ),
    [],
  );
  assert.deepEqual(
    await messages(
      gated({
        ...gate,
        requirePolicies: { destructive: binding },
        toolspaces: { lab: { requireOwner: false } },
      }),
    ),
    [
      'gate-weakened: the gate no longer requires `require_workspace_binding` for side effects `write`',
      'gate-weakened: in the toolspace `lab`, the gate no longer requires an owner',
    ],
  );
  assert.equal((await messages({ 'axf.workspace.json': null })).length, 3);
});

test('a waiver works in the change that adds it, always shows, and expires once it has merged', async () => {
  const project = await repository({
    ...gated({ requireOwner: true }),
    ...manifests(manifest('workspace.a'), manifest('workspace.b')),
  });
  const waivers = [
    { rule: 'capability-removed', capability: 'workspace.a', reason: 'never used' },
    { rule: 'gate-weakened', capability: 'gate', reason: 'one team now' },
  ];
  project.write({ ...gated({ waivers }), 'manifests/workspace.a.json': null });
  const { code, stderr } = await project.axf('build --against HEAD --fail-on warning');
  assert.equal(code, 0);
  assert.match(
    stderr,
    /waived\[gate-weakened\].*waived\[capability-removed\].*error waived in this change: never used/s,
  );
  assert.deepEqual(codes(await project.json('build')), []);

  await commit(project);
  const spent = await project
    .write({ 'manifests/workspace.b.json': null })
    .json('build --against HEAD');
  assert.deepEqual(codes(spent), ['capability-removed', 'waiver-expired', 'waiver-expired']);
  assert.deepEqual(failing(spent), ['capability-removed workspace.b']);
});

test('an expired waiver excuses nothing and fails nothing, and one with a new reason works', async () => {
  const waiving = (reason) =>
    gated({ waivers: [{ rule: 'side-effects-raised', capability: 'workspace.a', reason }] });
  const project = await repository({ ...waiving('first'), ...manifests(manifest('workspace.a')) });
  assert.equal((await project.axf('build --against HEAD --fail-on warning')).code, 0);
  project.write(manifests(manifest('workspace.a', { sideEffects: 'write' })));
  assert.deepEqual(failing(await project.json('build --against HEAD')), [
    'side-effects-raised workspace.a',
  ]);
  assert.equal((await project.write(waiving('second')).axf('build --against HEAD')).code, 0);
});

test('a waiver of a standing requirement shows in every build', async () => {
  const waivers = ['workspace.a', 'b'].map((capability) => ({
    rule: 'missing-owner',
    capability,
    reason: 'vendored',
  }));
  const project = new Project({
    ...gated({ requireOwner: true, waivers }),
    ...manifests(manifest('workspace.a'), manifest('workspace.b', { owner: 'x' })),
  });
  const {
    exit,
    diagnostics: [unused, waived],
  } = await project.json('build');
  assert.deepEqual(
    [exit, unused.code, unused.help],
    [0, 'unused-waiver', 'did you mean `workspace.b`?'],
  );
  assert.deepEqual(
    [waived.severity, waived.waiver],
    ['info', { reason: 'vendored', severity: 'error', isNew: false }],
  );
});

test('--watch keeps judging against the catalog that it started from', async () => {
  const project = await new Project(manifests(manifest('workspace.a'))).build();
  project.write(manifests(manifest('workspace.a', { sideEffects: 'write' })));
  const watching = project.axf('build --watch --json --against generated/catalog.json');
  const reports = () =>
    watching.output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  await until(() => reports().length > 0, 'the first build');
  project.write(manifests(manifest('workspace.b')));
  await until(() => codes(reports().at(-1)).includes('arrives-active'), 'the second build');
  watching.child.kill();
  await watching;
  assert.deepEqual(failing(reports().at(-1)), ['side-effects-raised workspace.a']);
});

test('docs/rules.md is up to date: run `npm run docs`', () => {
  // The formatter pads the tables.
  const unpadded = (page) => page.replace(/\s+/g, ' ').replace(/-{3,}/g, '---');
  const written = readFileSync(join(REPOSITORY, 'docs/rules.md'), 'utf8');
  assert.ok(unpadded(written) === unpadded(rulesPage()), 'the page differs from the table');
});
