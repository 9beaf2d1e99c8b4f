import { assert, test } from '../../support/rig';
import { moduleOf } from '../../support/short-form';
import { codes, repository } from './support';

const WRITE = { sideEffects: 'write' };
const REQUIRED = { ...WRITE, policies: ['require_sandbox'] };

/** The fields before, the fields after, and what the gate finds. */
const CHANGES = [
  [{ writes: ['a'] }, { writes: ['a', 'b'] }, ['writes-widened']],
  [{ writes: ['a/b'] }, { writes: ['a'] }, ['writes-widened']],
  [{ writes: ['a'] }, { writes: ['ab'] }, ['sandbox-tightened', 'writes-widened']],
  [{ writes: ['a'] }, { writes: ['~/a'] }, ['sandbox-tightened', 'writes-widened']],
  [{ writes: ['./~/a'] }, { writes: ['~/a'] }, ['sandbox-tightened', 'writes-widened']],
  [{ ...WRITE, writes: ['.'] }, { ...WRITE, writes: ['.', '/var/a'] }, ['writes-widened']],
  [{}, { writes: ['a'] }, ['sandbox-tightened', 'writes-widened']],
  [REQUIRED, { ...REQUIRED, writes: ['a'] }, ['writes-widened']],
  [{ ...WRITE, writes: ['a'] }, WRITE, ['writes-dropped']],
  [{ writes: [] }, {}, ['writes-dropped']],
  [{}, { sandbox: false }, ['sandbox-weakened']],
  [REQUIRED, WRITE, ['policy-removed']],
  [{ sandbox: false }, {}, ['sandbox-tightened']],
  [WRITE, { ...WRITE, writes: ['.'] }, ['sandbox-tightened']],
  [{ writes: ['a'] }, { writes: ['a/b'] }, ['sandbox-tightened']],
  [{ writes: ['a', 'b'] }, { writes: ['./b/', 'a', 'a/c'] }, []],
];

test('a wider or dropped `writes`, or a weaker `sandbox`, is an error', async () => {
  const side = (index) =>
    moduleOf(
      Object.fromEntries(CHANGES.map((row, at) => [`c${at}`, { run: 'true', ...row[index] }])),
    );
  const report = await (await repository(side(0))).write(side(1)).json('build --against main');
  assert.deepEqual(
    CHANGES.map((_, at) => codes(report, `workspace.c${at}`)),
    CHANGES.map(([, , expected]) => expected),
  );
  const errors = report.diagnostics.filter(({ severity }) => severity === 'error');
  assert.deepEqual(
    [...new Set(codes({ diagnostics: errors }))],
    ['policy-removed', 'sandbox-weakened', 'writes-dropped', 'writes-widened'],
  );
});

test('so is a weaker `sandbox` of the workspace, for each capability that it bears on', async () => {
  const project = await repository({
    ...moduleOf({ read: { run: 'true' }, write: { run: 'true', ...WRITE } }),
    'axf.workspace.json': { sandbox: { always: true } },
  });
  const found = async (sandbox) => {
    const report = await project
      .write({ 'axf.workspace.json': { sandbox } })
      .json('build --against main');
    return [report.exit, codes(report, 'workspace.read'), codes(report, 'workspace.write')];
  };
  assert.deepEqual(await found({ always: false }), [1, ['sandbox-weakened'], []]);
  assert.deepEqual(await found({ always: true, writes: ['~/.cache'] }), [
    1,
    ['writes-widened'],
    [],
  ]);
  assert.deepEqual(await found({ always: true, writes: [] }), [0, [], []]);
});
