import { HAS_SANDBOX } from '../../support/has-sandbox';
import { CLIENTS, JOB_TOOLS, withServer } from '../../support/mcp';
import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  once,
  test,
} from '../../support/rig';

const project = once(() =>
  built(
    manifests(
      manifest('workspace.repo.log', {
        summary: 'Show recent commits',
        recommendedFor: ['session-start'],
        argsSchema: argsSchema(
          {
            count: { type: 'integer', minimum: 1, default: 10, description: 'How many' },
            ref: { type: 'string' },
            extra: { type: 'array', items: { type: 'string' } },
          },
          ['ref'],
        ),
        argMap: { ref: { position: 0 }, extra: { rest: true } },
        examples: ['axf run repo log main', 'axf run repo log main -- --stat'],
      }),
      manifest('workspace.only-rest', {
        argsSchema: argsSchema({ words: { type: 'array', items: { type: 'string' } } }, ['words']),
        argMap: { words: { rest: true } },
      }),
      manifest('workspace.open', {
        sideEffects: 'none',
        argsSchema: {
          ...argsSchema({ extra: { type: 'array', items: { type: 'string' } } }),
          additionalProperties: true,
        },
        argMap: { extra: { rest: true } },
      }),
      manifest('workspace.save', { sideEffects: 'write', outputModes: ['json'] }),
      manifest('workspace.wipe', { sideEffects: 'destructive' }),
      manifest('workspace.fail', {
        executionTarget: nodeScript(
          'console.log("out"); console.error("err"); process.exitCode = 3',
        ),
      }),
      manifest('workspace.ceiling', {
        executionTarget: nodeScript(
          'process.stdout.write(String(process.env.AXF_MAX_SIDE_EFFECTS))',
        ),
      }),
      manifest('workspace.old', {
        lifecycleState: 'deprecated',
        deprecation: { reason: 'Too slow', replacedBy: 'workspace.save' },
      }),
      manifest('workspace.sketch', { lifecycleState: 'draft' }),
      manifest('workspace.seen', { lifecycleState: 'reviewed' }),
    ),
  ),
);
const router = async (body, options = {}) =>
  withServer(await project(), { args: ['--tools', 'router'], ...options }, body);

for (const client of CLIENTS) {
  test(`${client}: direct tools are listed and called`, async () =>
    withServer(await project(), { client }, async ({ tools, call, errors }) => {
      const listed = Object.fromEntries((await tools()).map((tool) => [tool.name, tool]));
      assert.deepEqual(Object.keys(listed), [
        'ceiling',
        'fail',
        'old',
        'open',
        'repo_log',
        'save',
        'wipe',
        ...JOB_TOOLS,
      ]);
      assert.deepEqual(
        [listed.repo_log.title, listed.save._meta, listed.wipe._meta],
        ['repo log', undefined, { 'anthropic/requiresUserInteraction': true }],
      );
      assert.deepEqual(listed.repo_log.inputSchema, {
        type: 'object',
        properties: {
          count: { type: 'integer', minimum: 1, default: 10, description: 'How many' },
          ref: { type: 'string' },
        },
        required: ['ref'],
        additionalProperties: false,
      });
      const hints = (name) =>
        ['readOnly', 'destructive', 'idempotent', 'openWorld'].map(
          (hint) => listed[name].annotations[`${hint}Hint`],
        );
      assert.deepEqual(['open', 'repo_log', 'save', 'wipe'].map(hints), [
        [true, false, true, false],
        [true, false, true, true],
        [false, true, false, true],
        [false, true, false, true],
      ]);

      const log = await call('repo_log', { ref: 'main' });
      assert.equal(log.text, '["--count","10","main"]\n');
      assert.deepEqual(log.outcome, {
        ok: true,
        id: 'workspace.repo.log',
        data: log.text,
        exitCode: 0,
        stderr: '',
        ...(HAS_SANDBOX && { confined: true }),
      });
      assert.deepEqual((await call('save')).outcome.data, []);

      const failed = await call('fail');
      assert.equal(failed.isError, true);
      assert.equal(failed.outcome.exitCode, 3);
      assert.match(
        failed.text,
        /^error\[command_failed\]: .* code 3\n(help: it ran confined.*\n)?(out\nerr|err\nout)\n$/,
      );
      for (const name of ['sketch', 'seen', 'only-rest', 'run', 'constructor'])
        await assert.rejects(call(name), { code: -32602 });
      assert.deepEqual(errors, []);
    }));

  test(`${client}: one search is enough to call through the router`, () =>
    router(
      async ({ tools, call }) => {
        const listed = await tools();
        assert.deepEqual(
          listed.map(({ name }) => name),
          ['search', 'guide', 'inspect', 'run', 'run_read_only', ...JOB_TOOLS],
        );
        assert.deepEqual(
          listed.map(({ annotations }) => annotations.readOnlyHint),
          [true, true, true, false, true, true, false],
        );
        assert.ok(JSON.stringify(listed).length <= 4000);
        assert.equal(
          (await call('search', { query: 'commit history', limit: 1 })).text,
          'workspace.repo.log(ref: string, count?: integer = 10) [read] Show recent commits',
        );
        for (const id of ['workspace.repo.log', 'repo.log', 'repo log', 'repo_log'])
          assert.equal(
            (await call('run', { id, args: { ref: 'x' } })).text,
            '["--count","10","x"]\n',
          );
        await assert.rejects(call('repo_log'), { code: -32602 });
      },
      { client },
    ));
}

test('invalid_args says enough to get the next call right', () =>
  router(async ({ call }) => {
    const run = (args) => call('run', { id: 'repo.log', args });
    const wrong = await run({ count: 0 });
    assert.equal(wrong.code, 'invalid_args');
    assert.match(
      wrong.text,
      /count: integer \(default 10, at least 1\) How many\n {2}ref: string \(required\)$/,
    );
    assert.doesNotMatch(wrong.text, /--help|extra/);
    assert.match((await run({ reff: 'x' })).text, /did you mean `ref`/);
    assert.equal((await run({ ref: '--output=x' })).code, 'unsafe_argument');
    assert.match((await call('run', { id: 'repo.log', ref: 'x' })).text, /go inside `args`/);
    assert.match((await call('run', { id: 'repo.lgo' })).text, /did you mean `repo log`/);
    for (const [name, input] of [
      ['run', {}],
      ['run', { id: 7 }],
      ['run', { id: 'save', args: [] }],
      ['search', { query: 'x', limit: 0 }],
      ['inspect', { id: 'save', constructor: 1 }],
    ])
      assert.equal((await call(name, input)).code, 'invalid_args');
    for (const id of ['', ' ', '../x', 'save now', 'sketch', 'x'.repeat(100_000)])
      assert.equal((await call('run', { id })).code, 'unknown_capability');
  }));

test('a rest argument is neither shown nor taken, even by an open schema', () =>
  router(async ({ call }) => {
    for (const id of ['repo.log', 'open']) {
      const refused = await call('run', { id, args: { ref: 'x', extra: ['--force'] } });
      assert.match(refused.text, /invalid_args.*`extra` is passed on unchecked/);
      assert.doesNotMatch((await call('inspect', { id })).text, /extra|--stat/);
    }
    assert.match((await call('search', { query: 'extra' })).text, /^Nothing matches/);
  }));

test('run_read_only refuses writes, and holds children to the same', () =>
  router(async ({ call }) => {
    for (const id of ['save', 'wipe'])
      assert.equal((await call('run_read_only', { id })).code, 'policy_denied');
    assert.equal((await call('run_read_only', { id: 'ceiling' })).text, 'read');
    assert.equal((await call('run', { id: 'ceiling' })).text, 'undefined');
  }));

test('guide, inspect and the warning of a deprecated capability', () =>
  router(async ({ call }) => {
    assert.match(
      (await call('guide')).text,
      /^At the start of work \(session-start\):\n {2}workspace\.repo\.log\(ref/,
    );
    assert.match((await call('guide', { intent: 'handoff' })).text, /^Nothing is recommended/);
    const details = JSON.parse((await call('inspect', { id: 'repo log' })).text);
    assert.deepEqual(details.argsSchema.required, ['ref']);
    assert.deepEqual(details.examples, ['axf run repo log main']);
    const old = await call('run', { id: 'old' });
    assert.match(old.text, /^warning: .*Too slow \(use `workspace.save`\)\n\[\]/);
    assert.match(old.outcome.warning, /Too slow/);
  }));
