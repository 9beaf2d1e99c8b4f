import { argsSchema, assert, test } from '../../support/rig';
import { moduleOf } from '../../support/short-form';
import { codes, repository } from './support';

async function change(before, after) {
  const project = await repository(moduleOf(before));
  return project.write(moduleOf(after)).json('build --against main');
}

test('a rewrite in the short form with the same meaning finds nothing', async () => {
  const list = { type: 'array', items: { type: 'string' } };
  const long = {
    diff: {
      executionTarget: { command: 'git', args: ['diff'] },
      argsSchema: argsSchema({ ref: { type: 'string' }, paths: list }),
      argMap: { ref: { position: 0 }, paths: { position: 1, afterDoubleDash: true } },
    },
    unit: {
      executionTarget: { command: 'vitest' },
      argsSchema: argsSchema({
        rest: { ...list, default: [] },
      }),
      argMap: { rest: { rest: true } },
    },
    plain: {
      executionTarget: {
        command: 'git',
        args: ['commit', '-m', 'two words'],
        env: { A: 'b' },
        cwd: 'sub',
      },
    },
    log: {
      executionTarget: { command: 'git', args: ['log'] },
      argsSchema: argsSchema(
        {
          count: { type: 'integer', default: 10, description: 'How many' },
          ref: { type: 'string' },
        },
        ['ref'],
      ),
      argMap: { count: '-n', ref: { position: 0 } },
    },
    publish: {
      executionTarget: { command: 'npm', args: ['publish'] },
      argsSchema: argsSchema(
        {
          npmToken: { type: 'string', writeOnly: true },
          tag: { type: 'string', enum: ['next', 'latest'] },
        },
        ['npmToken'],
      ),
      argMap: { npmToken: { env: 'NPM_TOKEN' } },
    },
  };
  const short = {
    diff: {
      run: 'git diff [{ref}] -- [{paths}]',
      args: { 'ref?': 'string', 'paths?': 'string[]' },
    },
    unit: { run: 'vitest {...}' },
    plain: { run: 'git commit -m "two words"', env: { A: 'b' }, cwd: 'sub' },
    log: {
      run: 'git log [-n {count}] {ref}',
      args: { count: 'integer = 10 # How many', ref: 'string' },
    },
    publish: { run: 'npm publish', args: { npmToken: 'secret', 'tag?': 'next | latest' } },
  };
  assert.deepEqual((await change(long, short)).diagnostics, []);
  const reordered = { ...short, log: { ...short.log, run: 'git log {ref} -- [-n {count}]' } };
  assert.notDeepEqual(codes(await change(long, reordered), 'workspace.log'), []);
});

const PARTS = { a: { run: 'a' }, b: { run: 'b', private: true }, all: { steps: ['a', 'b'] } };

test('a step that may do more is reported on the flow too', async () => {
  const report = await change(PARTS, { ...PARTS, b: { ...PARTS.b, sideEffects: 'write' } });
  assert.ok(codes(report, 'workspace.all').includes('side-effects-raised'));
  assert.equal(report.exit, 1);
});

test('other steps, and a host that is dropped, are reported', async () => {
  const report = await change(PARTS, {
    ...PARTS,
    a: { run: 'a', platforms: { windows: null } },
    all: { steps: ['b', 'a'] },
  });
  assert.deepEqual(codes(report, 'workspace.a'), ['platform-dropped']);
  assert.ok(codes(report, 'workspace.all').includes('steps-changed'));
});

test('becoming a service is an error, and another sign of readiness or `background` a warning', async () => {
  const ready = (port) => ({ run: 'a', service: { readyWhen: { port } } });
  const report = await change(
    { a: { run: 'a' }, b: ready(1), c: { run: 'a' } },
    { a: ready(1), b: ready(2), c: { run: 'a', background: true } },
  );
  assert.deepEqual(report.diagnostics.map(({ severity, code }) => `${severity} ${code}`).sort(), [
    'error service-changed',
    'warning background-changed',
    'warning readiness-changed',
  ]);
});
