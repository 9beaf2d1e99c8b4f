import { childEnvironment } from '../../../runtime/plan/environment';
import { fakeHost } from '../../support/fake-host';
import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  once,
  posixTest,
  succeeded,
  test,
} from '../../support/rig';

const BIN = '/project/node_modules/.bin';
const printsEnv = (id, target, fields = {}) =>
  manifest(id, {
    executionTarget: nodeScript('console.log(JSON.stringify(process.env))', target),
    outputModes: ['json'],
    ...fields,
  });
const project = once(() =>
  built({
    ...manifests(
      printsEnv(
        'workspace.layers',
        { env: { C: 'manifest', D: 'manifest', RAW: '$HOME %OS%' }, cwd: 'app' },
        { argsSchema: argsSchema({ d: { type: 'string' } }), argMap: { d: { env: 'D' } } },
      ),
      printsEnv('workspace.sealed', { passEnv: ['KEEP', 'AWS_*'], env: { MODE: 'ci' } }),
    ),
    'app/.keep': '',
  }),
);

test('lowest first: inherited, the caller, the manifest, arguments', async () => {
  const code = `
    const env = { B: 'caller', C: 'caller', D: 'caller', GONE: undefined };
    const { A, B, C, D, GONE, RAW } = await capabilities.layers({ d: 'argument' }, { env });
    assert.deepEqual([A, B, C, D, GONE, RAW], ['inherited', 'caller', 'manifest', 'argument', undefined, '$HOME %OS%']);
    assert.equal(process.env.B, 'inherited');`;
  const env = Object.fromEntries(['A', 'B', 'C', 'D', 'GONE'].map((name) => [name, 'inherited']));
  await succeeded((await project()).script(code, { env }));
});

test('passEnv keeps everything else from a real child, but never the ceiling', async () => {
  const env = {
    KEEP: '1',
    KEEP_NOT: '2',
    AWS_REGION: '3',
    TOKEN: '4',
    AXF_MAX_SIDE_EFFECTS: 'read',
  };
  const { data } = await (await project()).json('run sealed', { env });
  assert.deepEqual(
    [...Object.keys(env), 'MODE'].map((name) => data[name]),
    ['1', undefined, '3', undefined, 'read', 'ci'],
  );
});

posixTest("PWD names the child's directory", async () => {
  const root = await project();
  assert.equal(
    (await root.json('run layers', { env: { PWD: root.root } })).data.PWD,
    root.path('app'),
  );
});

test('an empty passEnv leaves what a process needs to start', () => {
  const env = { PATH: '/bin', LANG: 'C', LC_ALL: 'C', TERM: 'x', TMPDIR: '/t' };
  const host = fakeHost({ env: { ...env, HOME: '/h', NODE_OPTIONS: 'x' } });
  assert.deepEqual(childEnvironment({ passEnv: [] }, host), { ...env, PATH: `${BIN}:/bin` });
});

test('in passEnv only * is special, case counts, and the caller is not filtered', () => {
  const host = fakeHost({ env: { 'a.b': '1', axb: '2', 'A.B': '3', X_1_KEY: '4', X_1_KEYS: '5' } });
  assert.deepEqual(childEnvironment({ passEnv: ['a.b', 'X_*_KEY'] }, host, { GIVEN: '6' }), {
    'a.b': '1',
    X_1_KEY: '4',
    GIVEN: '6',
    PATH: BIN,
  });
});

test("the project's programs lead PATH unless the manifest declares it", () => {
  assert.equal(childEnvironment({}, fakeHost(), { PATH: '/mine' }).PATH, `${BIN}:/mine`);
  assert.equal(childEnvironment({ env: { PATH: '/only' } }, fakeHost()).PATH, '/only');
  assert.equal(childEnvironment({}, fakeHost({ projectRoot: '/a:b' })).PATH, '/bin');
});
