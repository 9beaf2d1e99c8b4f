import { rawServer, withServer } from '../../support/mcp';
import { cancelEndsTree, SLEEPING_TREE, treeEnds, WRITES_PIDS } from '../../support/mcp-processes';
import { assert, built, manifest, manifests, once, posixTest, test } from '../../support/rig';

const HANDLERS = {
  noisy: `
    console.log('log'); process.stdout.write('write\\n'); console.error('error');
    fs.writeSync(1, 'descriptor\\n'); fs.writeFileSync('/dev/stdout', 'device\\n');
    execFileSync(process.execPath, ['-p', '"child"'], { stdio: 'inherit' });
    return { done: true };`,
  reads: `
    execFileSync(process.execPath, ['-e', 'fs.readFileSync(0)'], { stdio: 'inherit' });
    return fs.readFileSync(0).length;`,
  exits: 'process.exit(7);',
  kills: 'process.kill(process.pid);',
  throws: "console.log('before'); throw new Error('no luck');",
  stray: "setTimeout(() => { throw new Error('later'); }); await new Promise(() => {});",
  never: 'await new Promise(() => {});',
  spins: 'for (;;);',
  tidies: `
    const timer = setInterval(() => {}, 1000);
    if (!context.signal.aborted)
      await new Promise((stop) => context.signal.addEventListener('abort', stop));
    console.log(context.signal.reason.code);`,
  lingers: "setInterval(() => console.log('tick'), 5000); return 'left';",
  ceiling: 'return process.env.AXF_MAX_SIDE_EFFECTS;',
  word: 'return imported;',
  spawns: "await new Promise((done) => spawn(process.execPath, ['tree.cjs']).on('exit', done));",
  blocks: "execFileSync(process.execPath, ['tree.cjs']);",
};
const project = once(() =>
  built({
    'tree.cjs': SLEEPING_TREE,
    'word.mjs': "export const imported = 'old';",
    'tools.mjs': [
      "import { execFileSync, spawn } from 'node:child_process';",
      "import fs from 'node:fs';",
      "import { imported } from './word.mjs';",
      ...Object.entries(HANDLERS).map(
        ([name, body]) => `export async function ${name}(args, context) { ${body} }`,
      ),
    ].join('\n'),
    ...manifests(
      ...Object.keys(HANDLERS).map((handler) =>
        manifest(`workspace.${handler}`, {
          executionTarget: { module: 'tools.mjs', handler },
          ...(['spawns', 'blocks'].includes(handler) && WRITES_PIDS),
          ...(['spins', 'tidies'].includes(handler) && { timeoutMs: 1500 }),
        }),
      ),
    ),
  }),
);

test('what a handler prints comes back as stderr, and it cannot read the protocol', async () =>
  withServer(await project(), { client: '1.x' }, async (session) => {
    const { outcome } = await session.call('noisy');
    assert.deepEqual(outcome.data, { done: true });
    assert.equal(outcome.stderr, 'log\nwrite\nerror\ndescriptor\ndevice\nchild\n');
    assert.equal((await session.call('reads')).outcome.data, 0);
    assert.deepEqual([session.errors, session.log], [[], '']);
  }));

test('no handler ends or hangs the server', async () =>
  withServer(await project(), {}, async ({ call }) => {
    for (const [name, expected] of Object.entries({
      exits: /handler_failed.*code 7/,
      kills: /handler_failed.*killed by SIGTERM/,
      throws: /handler_failed.*no luck\n(help: it ran confined.*\n)?stderr:\nbefore/,
      stray: /handler_failed.*later/,
      never: /handler_failed.*never settled/,
      lingers: /^left$/,
    }))
      assert.match((await call(name)).text, expected);
    const [spins, tidies] = await Promise.all([call('spins'), call('tidies')]);
    assert.equal(spins.code, 'timed_out');
    assert.deepEqual([tidies.code, tidies.outcome.stderr], ['timed_out', 'timed_out\n']);
  }));

test('a handler gets the ceiling, and is reloaded with its imports', async () =>
  withServer(await project(), { args: ['--max-side-effects', 'write'] }, async ({ call }) => {
    assert.equal((await call('ceiling')).text, 'write');
    assert.equal((await call('word')).text, 'old');
    (await project()).write({ 'word.mjs': "export const imported = 'new';" });
    assert.equal((await call('word')).text, 'new');
  }));

for (const name of ['spawns', 'blocks']) {
  posixTest(
    `the processes of a handler that ${name} end with its call, or with the server`,
    async () => {
      const made = await project();
      await withServer(made, {}, ({ call }) => cancelEndsTree(made, call, name));
      const { running, send } = rawServer(made);
      await treeEnds(
        made,
        () => send({ name }),
        () => running.child.stdin.end(),
      );
      assert.equal((await running).code, 0);
    },
  );
}
