import { assertGone, pidsIn } from '../../support/processes';
import { assert, once, Project, posixTest, succeeded, test, until } from '../../support/rig';
import { freePort, holdPort, SERVER, serves } from '../../support/services';
import { builtModule, logs, moduleOf, statuses, takeLog } from '../../support/short-form';

const WRITE = { sideEffects: 'write' };
const fixture = once(async () => {
  const port = await freePort();
  const get = (words, fields) => ({
    run: `node get.js ${port} ${words}`,
    ...WRITE,
    needs: ['web'],
    ...fields,
  });
  const project = await builtModule(
    {
      build: logs('build', WRITE),
      db: serves('db', 0, { finally: [{ run: 'node log.js db-cleaned' }] }),
      web: serves('web', port, { needs: ['build', 'db'] }),
      e2e: get('/', { needs: ['build', 'web'], finally: [{ run: 'node log.js last' }] }),
      smoke: get('/'),
      kills: get('/die 60000'),
      after: logs('after', WRITE),
      all: { steps: [{ parallel: ['e2e', 'smoke'] }, 'after', 'smoke'] },
      up: { steps: ['web'] },
      through: { ...WRITE, steps: ['up', { run: `node get.js ${port} /die 60000` }, 'after'] },
      outlives: { ...WRITE, steps: ['smoke', { run: `node get.js ${port} /die 300` }, 'after'] },
      waits: get('/ 60000', { finally: [{ run: `node get.js ${port}` }] }),
      forks: { script: 'sleep 99 & echo pids $!', service: { readyWhen: { output: 'pids' } } },
      'needs-forks': { run: 'sleep 99', needs: ['forks'] },
      'needs-never': { ...logs('unreached', WRITE), needs: ['never'] },
      never: serves('never', 0, { service: { readyWhen: { output: 'never' } } }),
      chosen: serves('chosen', '{port}', { args: { port: 'integer' } }),
      visits: {
        args: { port: 'integer' },
        ...WRITE,
        needs: [{ call: 'chosen', args: { port: '{port}' } }],
        run: 'node get.js {port}',
      },
      quits: { run: 'node log.js quits', service: { readyWhen: { output: 'never' } } },
      slow: serves('slow', 0, {
        service: { readyWhen: { output: 'never' }, readyTimeoutMs: 1000 },
      }),
      'needs-quits': { ...logs('unreached'), needs: ['quits'] },
      'needs-slow': { ...logs('unreached', WRITE), needs: ['slow'] },
    },
    {},
    SERVER,
  );
  return { project, port };
});
const assertDown = (project, ...names) =>
  assertGone(names.flatMap((name) => pidsIn(project.read(`${name}.pid`))));
const UP = ['build', 'db-up', 'web-up'];
const DOWN = ['web-down', 'db-down', 'db-cleaned'];

posixTest(
  'a needed service is awaited, and stopped after the call’s `finally`, the latest first',
  async () => {
    const { project } = await fixture();
    const outcome = await project.json('run --jobs 1 e2e');
    assert.deepEqual(
      [outcome.data, takeLog(project)],
      ['hello\n', [...UP, 'got', 'last', ...DOWN]],
    );
    assert.deepEqual(statuses(outcome), [
      'build ok',
      'db ok',
      'db#1 ok',
      'web ok',
      'e2e ok',
      'e2e#1 ok',
    ]);
    assertDown(project, 'db', 'web');
    const { stdout } = await succeeded(project.axf('run e2e'));
    assert.match(stdout, /^\[web\] GET \/\n/m);
    takeLog(project);
  },
);

posixTest('steps share one run of a service, also after a step that writes', async () => {
  const { project } = await fixture();
  await succeeded(project.axf('run all'));
  assert.deepEqual(
    takeLog(project).filter((line) => /-/.test(line)),
    ['db-up', 'web-up', ...DOWN],
  );
});

posixTest(
  'when a service dies, what needs it fails at once with its output, and nothing else does',
  async () => {
    const { project } = await fixture();
    for (const words of ['kills', '--keep-going kills', 'through']) {
      const { error, exit, stderr } = await project.json(`run ${words}`);
      assert.deepEqual(
        [error.message, exit, stderr],
        ['`workspace.web` exited with code 9 while it was still needed', 9, 'the cause\n'],
        words,
      );
      assert.deepEqual(takeLog(project), [...UP, 'db-down', 'db-cleaned']);
    }
    assert.equal((await project.json('run outlives')).ok, true);
    assert.ok(takeLog(project).includes('after'));
  },
);

test('a service that exits or is silent before it is ready fails, with its output', async () => {
  const { project } = await fixture();
  const quits = await project.json('run needs-quits');
  assert.deepEqual(
    [quits.error.message, quits.stdout, quits.exit],
    ['`workspace.quits` exited with code 0 before it was ready', 'quits\n', 1],
  );
  const slow = await project.json('run needs-slow');
  assert.deepEqual(
    [slow.error.message, slow.exit],
    ['`workspace.slow` did not print "never" within 1000 ms', 124],
  );
  assertDown(project, 'slow');
  assert.ok(!takeLog(project).includes('unreached'));
});

test('a port may be an argument, and one that is taken is a failure', async () => {
  const { project } = await fixture();
  const { port, release } = await holdPort();
  const { error } = await project.json(`run visits --port ${port}`).finally(release);
  assert.match(error.message, new RegExp(`port ${port} is already in use`));
  assert.deepEqual(takeLog(project), []);
  assert.equal((await project.json(`run visits --port ${port}`)).data, 'hello\n');
  assert.equal((await project.json('run visits --port 0')).error.code, 'invalid_args');
  takeLog(project);
});

posixTest('called by itself it runs in the foreground; a signal ends all services', async () => {
  const { project } = await fixture();
  await succeeded(project.axf('run quits'));
  for (const [path, sign] of [
    ['web', /^.*listen/m],
    ['waits', /hello/],
  ]) {
    const running = project.axf(`run ${path}`);
    await until(() => sign.test(running.output.stdout.replace(/^\[db\].*/gm, '')), path);
    running.child.kill('SIGTERM');
    assert.equal((await running).code, 143);
    assertDown(project, 'db', 'web');
    assert.ok(takeLog(project).includes('db-cleaned'));
  }
});

posixTest('two calls of one script share a service until the later one ends', async () => {
  const { project } = await fixture();
  await succeeded(project.script('await Promise.all([capabilities.smoke(), capabilities.e2e()]);'));
  assert.deepEqual(
    takeLog(project).filter((line) => /-/.test(line)),
    ['db-up', 'web-up', ...DOWN],
  );
});

test('the build refuses a service that could not work', async () => {
  const service = (readyWhen, fields) => ({ run: 'a', service: { readyWhen }, ...fields });
  const { diagnostics } = await new Project(
    moduleOf({
      a: service({}),
      b: service({ output: 'up', port: 1 }),
      c: service({ port: '{prot}' }, { run: 'a {port}', args: { port: 'integer' } }),
      d: service({ port: '{port}' }, { run: 'a [{port}]', args: { 'port?': 'integer' } }),
      e: service({ port: 1 }, { run: ['a', 'b'] }),
      f: service({ port: 1 }, { outputModes: ['json'] }),
      g: service({ port: 70_000 }),
      h: service({ port: 1 }),
      i: { steps: [{ call: 'h', as: 'up' }] },
    }),
  ).json('build');
  assert.deepEqual(
    diagnostics.map(({ code }) => code),
    [...Array(6).fill('invalid-service'), 'invalid-value', 'invalid-wiring'],
  );
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  posixTest(
    `after ${signal}, \`finally\` still has its service, and a wait for readiness ends`,
    async () => {
      const { project } = await fixture();
      const interrupted = async (path, sign) => {
        const running = project.axf(`run ${path}`);
        await until(() => running.output.stdout.includes(sign), sign);
        running.child.kill(signal);
        assert.notEqual((await running).code, 0);
        return takeLog(project);
      };
      assert.deepEqual(await interrupted('waits', 'hello'), [...UP, 'got', 'got', ...DOWN]);
      assert.deepEqual(await interrupted('needs-never', 'listen'), ['never-up', 'never-down']);
    },
  );
}

posixTest(
  'a service that puts itself in the background is ended, and the terminal says why',
  async () => {
    const { code, stdout, stderr } = await (await fixture()).project.axf('run needs-forks');
    assert.equal(code, 1);
    assert.match(stderr, /help: a service has to run in the foreground/);
    assertGone(pidsIn(stdout));
  },
);
