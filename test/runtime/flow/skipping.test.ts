import { chmodSync, readFileSync, renameSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { codes, commit } from '../../compiler/gate/support';
import { withServer } from '../../support/mcp';
import { inTerminal } from '../../support/pseudo-terminal';
import { AXF, assert, Project, posixTest, start, succeeded, until } from '../../support/rig';
import { skippingProject } from '../../support/skipping';

const BUILD = {
  script: 'ran build; mkdir -p dist; cat src/a > dist/a; echo built',
  inputs: ['src/**', '!src/**/*.md'],
  outputs: ['dist/**'],
};
const SOURCES = { 'src/a': 'one', 'src/deep/b': 'two', 'src/notes.md': '' };
const shell = (project, line) =>
  start('sh', ['-c', line.replaceAll('axf', `'${process.execPath}' '${AXF}'`)], {
    cwd: project.root,
  });

posixTest('it runs again after each kind of change, and only then', async () => {
  const project = await skippingProject(
    {
      build: {
        ...BUILD,
        inputs: [...BUILD.inputs, 'config', { env: 'MODE' }],
        envFile: '.env',
        args: { level: 'integer = 1' },
      },
    },
    { ...SOURCES, 'config/x': '', 'elsewhere/c': 'three' },
  );
  const at = (name) => project.path(name);
  const changes = {
    'an edit': () => project.write({ 'src/a': 'uno' }),
    'an edit that keeps size and mtime': () => {
      const { atime, mtime } = statSync(at('src/deep/b'));
      utimesSync(project.write({ 'src/deep/b': 'dos' }).path('src/deep/b'), atime, mtime);
    },
    'a dotfile': () => project.write({ 'src/.hidden/.rc': '' }),
    'a rename': () => renameSync(at('src/deep/b'), at('src/deep/c')),
    'a deletion': () => project.write({ 'src/deep': null }),
    'an executable bit': () => chmodSync(at('src/a'), 0o755),
    'a linked folder': () => symlinkSync('../elsewhere', at('src/link')),
    'an edit behind the link': () => project.write({ 'elsewhere/c': 'tres' }),
    'a link that leads nowhere yet': () => {
      symlinkSync('../later', at('src/later'));
      project.write({ 'src/a': 'eins' });
    },
    'and then does': () => project.write({ later: '' }),
    'a file in a folder that is named': () => project.write({ 'config/y': '' }),
    'an edited output': () => project.write({ 'dist/a': 'other' }),
    'a stray output': () => project.write({ 'dist/b': '' }),
    'a lockfile': () => project.write({ 'pnpm-lock.yaml': '' }),
    'an env file': () => project.write({ '.env': 'A=1' }),
    'its declaration': () =>
      project
        .write({
          'manifests/all.module.json': project
            .read('manifests/all.module.json')
            .replace('built', 'done'),
        })
        .build(),
    'a deleted .axf': () => project.write({ '.axf': null }),
    'a damaged .axf': () =>
      project.write(
        Object.fromEntries(
          Object.keys(project.snapshot('.axf')).map((name) => [name, '{"facts":']),
        ),
      ),
  };
  assert.equal(await project.run('build'), 'build');
  for (const [name, change] of Object.entries(changes)) {
    assert.equal(await project.run('build'), '', `before ${name}`);
    await change();
    assert.equal(await project.run('build'), 'build', name);
  }
  project.write({ 'src/notes.md': 'excluded', 'README.md': '', 'src/a': project.read('src/a') });
  assert.equal(await project.run('build', { env: { OTHER: 'x' } }), '');
  for (const [line, env] of [
    ['build', { MODE: 'x' }],
    ['build --level 2', {}],
    ['--rerun build --level 2', {}],
  ])
    assert.equal(await project.run(line, { env }), 'build', line);
});

posixTest('the program, a target file, a named script and a handler count', async () => {
  const inputs = ['src'];
  const project = await skippingProject(
    {
      program: { run: 'tool', inputs },
      target: {
        executionTarget: { target: { path: 'a.js' }, launcher: { command: 'node' } },
        inputs,
      },
      script: { run: 'node b.js', inputs },
      handler: { executionTarget: { module: 'c.mjs', handler: 'go' }, inputs },
    },
    {
      ...SOURCES,
      'node_modules/.bin/tool': '#!/bin/sh\n',
      'a.js': '',
      'b.js': '',
      'c.mjs': 'export const go = () => ({ n: 1 });',
    },
  );
  for (const [path, file] of Object.entries({
    program: 'node_modules/.bin/tool',
    target: 'a.js',
    script: 'b.js',
    handler: 'c.mjs',
  })) {
    const first = await project.json(`run ${path}`);
    const second = await project.json(`run ${path}`);
    assert.deepEqual(
      [first.skipped, second.skipped, second.data],
      [undefined, true, first.data],
      path,
    );
    project.write({ [file]: `${project.read(file)}\n` });
    assert.equal((await project.json(`run ${path}`)).skipped, undefined, path);
  }
});

posixTest(
  'a failure, a kill, an edit during the run and a glob that matches nothing leave no stamp',
  async () => {
    const project = await skippingProject(
      {
        flaky: {
          script: 'ran flaky; test ! -e fail; if [ -e hold ]; then touch held; sleep 30; fi',
          inputs: ['src'],
        },
        undone: {
          script: 'ran undone; cp src/a saved; echo x > src/a; sleep 0.02; cp saved src/a',
          inputs: ['src'],
        },
        typo: { script: 'ran typo', inputs: ['src', 'scr/**'] },
        barren: { script: 'ran barren', inputs: ['src'], outputs: ['nothing/**'] },
        odd: { script: 'ran odd', inputs: ['odd/**'] },
      },
      { ...SOURCES, 'odd/a': '', 'odd/line\nbreak': '' },
    );
    await project.run('flaky');
    assert.equal((await project.write({ fail: '' }).axf('run --rerun flaky')).code, 1);
    assert.equal(await project.write({ fail: null }).run('flaky'), 'flaky flaky');
    const held = project.write({ hold: '' }).axf('run --rerun flaky');
    await until(() => project.has('held'));
    held.child.kill('SIGTERM');
    await held;
    assert.equal(await project.write({ hold: null }).run('flaky'), 'flaky flaky');
    for (const name of ['undone', 'typo', 'barren', 'odd'])
      assert.deepEqual([await project.run(name), await project.run(name)], [name, name]);
  },
);

posixTest('of two runs that write at once, neither leaves a stamp', async () => {
  const project = await skippingProject(
    {
      build: {
        script:
          'ran build; touch "began-$ARG_MODE"; until [ -e "go-$ARG_MODE" ]; do sleep 0.02; done; echo "$ARG_MODE" > out',
        args: { mode: 'string' },
        inputs: ['src'],
        outputs: ['out'],
      },
    },
    SOURCES,
  );
  const runs = ['a', 'b'].map((mode) => project.axf(`run build --mode ${mode}`));
  await until(() => project.has('began-a') && project.has('began-b'));
  project.write({ 'go-a': '', 'go-b': '' });
  await Promise.all(runs.map(succeeded));
  project.ran();
  for (const mode of ['a', 'b', 'a']) {
    assert.equal(await project.run(`build --mode ${mode}`), 'build');
    assert.equal(project.read('out'), `${mode}\n`);
  }
  assert.equal(await project.run('build --mode a'), '');
});

posixTest(
  'a writer without outputs remembers only its last arguments, and a reader each',
  async () => {
    const task = { script: 'ran task', args: { to: 'string' }, inputs: ['src'] };
    const project = await skippingProject(
      { deploy: task, lint: { ...task, sideEffects: 'read' } },
      SOURCES,
    );
    for (const [path, expected] of [
      ['deploy', 'task'],
      ['lint', ''],
    ]) {
      for (const to of ['a', 'b']) await project.run(`${path} --to ${to}`);
      assert.equal(await project.run(`${path} --to a`), expected);
    }
  },
);

posixTest('it follows the state of its needs', async () => {
  const after = (name, needs) => ({ script: `ran ${name}`, inputs: ['test'], needs });
  const project = await skippingProject(
    {
      build: BUILD,
      blind: { script: 'ran blind' },
      look: { script: 'ran look', sideEffects: 'read' },
      setup: { script: 'ran setup; touch done', unless: { exists: 'done' } },
      group: { steps: ['build'] },
      a: after('a', ['group', 'look', 'setup']),
      b: after('b', ['blind']),
      c: after('c', ['build']),
      all: { steps: [{ parallel: ['a', 'c'] }] },
    },
    { ...SOURCES, 'test/x': '' },
  );
  assert.deepEqual(
    [await project.run('a'), await project.run('a'), await project.run('a')],
    ['build look setup a', 'look a', 'look'],
  );
  assert.equal(await project.write({ 'src/a': 'new' }).run('build'), 'build');
  assert.equal(await project.run('a'), 'look a');
  assert.deepEqual([await project.run('b'), await project.run('b')], ['blind b', 'blind b']);
  await project.run('all');
  assert.equal(await project.run('all'), 'look');
});

posixTest(
  'a caller gets the same from a skip: data, a pipe, a file, named outputs and an agent',
  async () => {
    const project = await skippingProject(
      {
        data: {
          script: 'ran data; echo \'{"n":1}\'; echo note >&2; exit 3',
          successExitCodes: [3],
          outputModes: ['json'],
          inputs: ['src'],
        },
        bytes: { script: "ran bytes; printf '\\377\\0'", outputModes: ['bytes'], inputs: ['src'] },
        handler: { executionTarget: { module: 'h.mjs', handler: 'go' }, inputs: ['src'] },
        user: {
          steps: [
            { call: 'data', as: 'data' },
            { run: 'echo {data.n}', as: 'said' },
          ],
        },
      },
      {
        ...SOURCES,
        'h.mjs': "export const go = () => { console.log('printed'); return 'returned'; };",
      },
    );
    const { steps: _, ...first } = await project.json('run data');
    const { steps, ...second } = await project.json('run data');
    assert.deepEqual([second, steps[0].status], [{ ...first, skipped: true }, 'skipped']);
    assert.equal((await succeeded(shell(project, 'axf run data | cat'))).stdout, '{"n":1}\n');
    assert.deepEqual((await project.json('run user')).data, { data: { n: 1 }, said: '1' });
    await succeeded(project.script('assert.deepEqual(await capabilities.data(), { n: 1 })'));
    const result = await withServer(project, {}, ({ call }) => call('data', {}));
    assert.deepEqual(
      [result.outcome.data, result.outcome.skipped, project.ran()],
      [{ n: 1 }, true, 'data'],
    );
    assert.match(result.text, /\{"n":1\}.*skipped, since it is up to date/s);

    await succeeded(shell(project, 'axf run bytes > one; axf run bytes > two'));
    assert.deepEqual(
      [
        [...readFileSync(project.path('one'))],
        [...readFileSync(project.path('two'))],
        project.ran(),
      ],
      [[255, 0], [255, 0], 'bytes'],
    );
    for (const status of ['ok', 'skipped']) {
      const { stdout, stderr } = await project.axf('run handler');
      assert.deepEqual([stdout, /ok|skipped/.exec(stderr)[0]], ['printed\nreturned\n', status]);
    }
  },
);

posixTest(
  'at a terminal the command owns the screen, so nothing is stored for a later pipe',
  async () => {
    const project = await skippingProject(
      { build: { ...BUILD, script: `${BUILD.script}; test -t 1 && echo tty || true` } },
      SOURCES,
    );
    const atTerminal = async () =>
      (await succeeded(inTerminal([process.execPath, AXF, 'run', 'build'], { cwd: project.root })))
        .stdout;
    assert.match(await atTerminal(), /built\s+tty/);
    assert.doesNotMatch(await atTerminal(), /built/);
    assert.equal(project.ran(), 'build');
    assert.deepEqual(
      [(await project.axf('run build')).stdout, project.ran()],
      ['built\n', 'build'],
    );
  },
);

posixTest(
  'a secret argument, a stream option or piped input always runs, and no secret is stored',
  async () => {
    const project = await skippingProject(
      {
        secret: { script: 'ran secret', args: { token: 'secret' }, inputs: ['src'] },
        leak: { script: 'ran leak; echo "$API_KEY"', inputs: ['src', { env: 'API_KEY' }] },
        filter: { script: 'ran filter; cat', inputs: ['src'] },
      },
      SOURCES,
    );
    const env = { API_KEY: 'sk-1234567890abc' };
    for (const [line, name] of [
      ['secret --token hunter22', 'secret'],
      ['leak', 'leak'],
    ])
      assert.deepEqual(
        [await project.run(line, { env }), await project.run(line, { env })],
        [name, name],
      );
    const stored = Object.values(project.snapshot('.axf')).join();
    for (const secret of [env.API_KEY, btoa(env.API_KEY).slice(0, 16), 'hunter22'])
      assert.ok(!stored.includes(secret));

    await project.run('filter');
    assert.equal(
      (await shell(project, 'echo a | axf run filter; echo b | axf run filter')).stdout,
      'a\nb\n',
    );
    await succeeded(
      project.script(`assert.equal(await capabilities.filter({}, { stdin: 'c' }), 'c');
      assert.equal(await capabilities.filter(), '');
      await capabilities.filter();
      await capabilities.filter({}, { env: { A: '1' } });
      await capabilities.filter({}, { env: { A: '1' }, rerun: true });`),
    );
    assert.equal(project.ran().split(' ').length, 6);
  },
);

posixTest("a flow with inputs is skipped whole, and its steps' own inputs count too", async () => {
  const project = await skippingProject(
    {
      plain: { script: 'ran plain; echo p' },
      narrow: { script: 'ran narrow; echo n', inputs: ['other'] },
      all: {
        inputs: ['src'],
        steps: ['plain', { call: 'narrow', as: 'n' }, { script: 'ran inline; echo i' }],
        finally: [{ script: 'ran last' }],
      },
    },
    { ...SOURCES, 'other/x': '' },
  );
  assert.equal(await project.run('all'), 'plain narrow inline last');
  const { data, skipped } = await project.json('run all');
  assert.deepEqual(
    [data, skipped, (await project.axf('run all')).stdout, project.ran()],
    [{ n: 'n' }, true, 'p\ni\n', 'last last'],
  );
  assert.equal(await project.write({ 'other/x': '1' }).run('all'), 'plain narrow inline last');
  assert.equal(await project.write({ 'src/a': '1' }).run('all'), 'plain inline last');
});

posixTest('a dry run says what would run and why, and writes nothing', async () => {
  const project = await skippingProject(
    { build: BUILD, test: { script: 'ran test', inputs: ['test'], needs: ['build'] } },
    { ...SOURCES, 'test/x': '' },
  );
  const forecast = async () => (await project.axf('run --dry-run test')).stdout.match(/would .*/g);
  project.write({ '.axf': null });
  assert.match((await forecast())[0], /would run, since no success is on record/);
  assert.equal(project.has('.axf'), false);
  await project.run('test');
  assert.deepEqual(await forecast(), Array(2).fill('would be skipped, since it is up to date'));
  project.write({ 'src/deep/b': 'new' });
  assert.deepEqual(await forecast(), [
    'would run, since its inputs have changed: src/deep/b',
    'would run, since one of its needs runs, and may change anything',
  ]);
  assert.equal((await project.json('run --dry-run build')).wouldRun, true);
  assert.match(
    (await project.axf('inspect build')).stdout,
    /inputs: src\/\*\*, !src\/\*\*\/\*\.md\n.*outputs: dist/,
  );
});

posixTest(
  'vars and {root} work in globs, state is under the execution root, and git ignores it',
  async () => {
    const project = await skippingProject(
      {
        lint: {
          script: 'ran lint',
          cwd: 'pkg',
          vars: { dirs: ['a', 'b'] },
          inputs: ['{dirs}/*.{ts,js}', '{root}/shared/**'],
        },
      },
      Object.fromEntries(
        ['', 'wt/'].flatMap((root) =>
          ['pkg/a/x.ts', 'pkg/b/y.js', 'shared/z'].map((name) => [root + name, '']),
        ),
      ),
    );
    await project.git('init', '-q');
    await commit(project);
    assert.deepEqual([await project.run('lint'), await project.run('lint')], ['lint', '']);
    assert.equal((await project.git('status', '--porcelain')).stdout, '');
    for (const name of ['pkg/b/y.js', 'shared/z'])
      assert.equal(await project.write({ [name]: '1' }).run('lint'), 'lint');
    assert.equal(await project.run('--execution-root wt lint'), 'lint');
    assert.ok(project.has('wt/.axf/.gitignore'));
    project.write({
      'manifests/all.module.json': project
        .read('manifests/all.module.json')
        .replace('shared/**', 'shared/z'),
    });
    assert.deepEqual(codes(await project.json('build --against HEAD')), ['skipping-changed']);
  },
);

posixTest(
  'a process that lives on sees each change, and a state that cannot be written is no error',
  async () => {
    const project = await skippingProject({ build: BUILD }, SOURCES);
    await sleep(60);
    await succeeded(
      project.script(`import { writeFileSync, readFileSync } from 'node:fs';
      for (let round = 0; round < 40; round++) {
        writeFileSync('src/a', String(round % 10));
        await capabilities.build();
        assert.equal(readFileSync('dist/a', 'utf8'), String(round % 10));
        assert.equal((await capabilities.build.attempt()).skipped, true);
      }`),
    );
    project.write({ '.axf': null }).write({ '.axf': 'a file' }).ran();
    assert.deepEqual([await project.run('build'), await project.run('build')], ['build', 'build']);
  },
);

posixTest('the build refuses what could never be skipped rightly', async () => {
  const mistakes = [
    [{ inputs: ['src'], sideEffects: 'destructive' }, /destructive capability is never skipped/],
    [{ inputs: ['src'], service: { readyWhen: { port: 1 } } }, /service is never skipped/],
    [{ outputs: ['dist'] }, /`outputs` would do nothing/],
    [{ inputs: ['!src'] }, /only excludes/],
    [{ inputs: ['/etc/**'] }, /counts from the working directory/],
    [{ inputs: ['{file}'], args: { file: 'path' } }, /known only at the call/],
    [{ inputs: ['{nothing}/**'] }, /names no argument/],
    [{ inputs: ['{a,b}'.repeat(30)] }, /limit of 1,000/],
    [{ inputs: ['{v}/{v}/{v}/{v}'], vars: { v: [...'x'.repeat(100)] } }, /limit of 1,000/],
    [{ inputs: ['*a'.repeat(5)] }, /4 `\*` in one name/],
    [{ run: 'echo {v}'.repeat(2000), vars: { v: 'x'.repeat(9000) } }, /limit of 8 MiB/],
    [{ inputs: ['a'], outputs: ['dist/**'], writes: ['dist'], cwd: 'web' }, /output `web\/dist`/],
  ];
  const files = mistakes.map(([fields], index) => [
    `manifests/${10 + index}.json`,
    { id: `workspace.a${index}`, summary: 'A', run: 'true', sideEffects: 'write', ...fields },
  ]);
  const { diagnostics } = await new Project(Object.fromEntries(files)).json('build');
  assert.equal(diagnostics.length, mistakes.length, JSON.stringify(diagnostics));
  for (const [index, [, message]] of mistakes.entries())
    assert.match(diagnostics[index].message, message);
});

posixTest(
  'a glob covers what is in the folders that it matches, whatever their names',
  async () => {
    const files = {
      'src/*': 'src/deep/b',
      'pk/*/src': 'pk/one/src/x',
      '**/lib': 'pk/one/lib/x',
      'app/(shop)/**': 'app/(shop)/page',
      'app/(shop)/[id]': 'app/(shop)/[id]/page',
      'src/{a,deep}/b': 'src/deep/b',
    };
    const project = await skippingProject(
      Object.fromEntries(
        Object.keys(files).map((glob, index) => [
          `t${index}`,
          { script: 'ran it', inputs: [glob] },
        ]),
      ),
      { ...SOURCES, ...Object.fromEntries(Object.values(files).map((name) => [name, ''])) },
    );
    for (const [index, [glob, name]] of Object.entries(files).entries()) {
      const run = () => project.run(`t${index}`);
      assert.deepEqual([await run(), await run()], ['it', ''], glob);
      project.write({ [name]: glob });
      assert.equal(await run(), 'it', glob);
    }
  },
);

posixTest('empty folders count, and so does where a link leads', async () => {
  const script =
    'ran build; mkdir -p dist/logs; cp src/a dist/1; cp src/a dist/2; ln -sfn 2 dist/now';
  const project = await skippingProject({ build: { ...BUILD, script } }, SOURCES);
  await project.run('build');
  for (const line of ['rmdir dist/logs', 'ln -sfn 1 dist/now', 'mkdir src/new', 'ln -s no src/l']) {
    assert.equal(await project.run('build'), '', `before ${line}`);
    await succeeded(shell(project, line));
    assert.equal(await project.run('build'), 'build', line);
  }
});

posixTest('a file that came and went makes it run again, unless it does so each time', async () => {
  const project = await skippingProject(
    {
      once: {
        script: 'ran once; if [ -e flag ]; then rm flag; : >src/t; rm src/t; fi',
        inputs: ['src'],
      },
      always: { script: 'ran always; : >src/t; rm src/t', inputs: ['src'] },
    },
    { ...SOURCES, flag: '' },
  );
  for (const name of ['once', 'always'])
    for (const ran of [name, name, '']) assert.equal(await project.run(name), ran);
});

posixTest('a flow runs when a step has run otherwise since, or is needed again', async () => {
  const inputs = ['src'];
  const project = await skippingProject(
    {
      deploy: { inputs, args: { to: 'string' }, script: 'ran deploy; [ "$ARG_TO" != bad ]' },
      setup: { script: 'ran setup; : > made', unless: { exists: 'made' } },
      inner: { inputs, steps: ['setup', { call: 'deploy', args: { to: 'a' } }] },
      outer: { inputs, steps: ['inner'] },
    },
    SOURCES,
  );
  assert.deepEqual([await project.run('inner'), await project.run('outer')], ['setup deploy', '']);
  for (const to of ['b', 'bad']) {
    await project.axf(`run deploy --to ${to}`);
    project.ran();
    assert.deepEqual([await project.run('outer'), await project.run('outer')], ['deploy', ''], to);
  }
  project.write({ made: null });
  assert.deepEqual([await project.run('outer'), await project.run('outer')], ['setup', '']);
});

posixTest("another runner's file counts, and so does the script of a needed service", async () => {
  const server = 'console.log("up"); setInterval(() => {}, 1000);';
  const project = await skippingProject(
    {
      npm: { run: 'npm run -s t', cwd: 'web', inputs: ['a'] },
      serve: { run: 'node s.js', sideEffects: 'read', service: { readyWhen: { output: 'up' } } },
      smoke: { run: 'true', needs: ['serve'], inputs: ['src'] },
    },
    { ...SOURCES, 'web/a': '', 'web/package.json': { scripts: { t: 'true' } }, 's.js': server },
  );
  for (const [path, edit] of Object.entries({
    npm: { 'web/package.json': { scripts: { t: 'echo' } } },
    smoke: { 's.js': `${server} 1` },
  })) {
    const isSkipped = async () => (await project.json(`run ${path}`)).skipped === true;
    assert.deepEqual([await isSkipped(), await isSkipped()], [false, true], path);
    project.write(edit);
    assert.equal(await isSkipped(), false, path);
  }
});

posixTest('a dry run names the input that a command keeps writing', async () => {
  const project = await skippingProject(
    { lint: { script: 'echo $$ > src/cache', inputs: ['src'] } },
    SOURCES,
  );
  await project.run('lint');
  assert.match(
    (await project.axf('run --dry-run lint')).stdout,
    /src\/cache was written while it ran/,
  );
});

posixTest('a direct tool takes `rerun` when some of its work can be skipped', async () => {
  const project = await skippingProject(
    { build: BUILD, all: { steps: ['build'] }, plain: { run: 'true' } },
    SOURCES,
  );
  await withServer(project, {}, async ({ call, tools }) => {
    const having = (await tools()).filter(({ inputSchema }) => inputSchema.properties?.rerun);
    assert.deepEqual(
      having.map(({ name }) => name),
      ['all', 'build'],
    );
    for (const [input, ran] of [
      [{}, 'build'],
      [{ rerun: false }, ''],
      [{ rerun: true }, 'build'],
    ]) {
      assert.equal((await call('all', input)).outcome.ok, true);
      assert.equal(project.ran(), ran);
    }
    assert.equal((await call('plain', { rerun: true })).code, 'invalid_args');
  });
});
