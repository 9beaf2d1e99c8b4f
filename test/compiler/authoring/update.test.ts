// A task changes under its capability: the run, the gate, `import --check` and `import --update`.
import { assertShows, call, catalogOf, imported, SHOW, toolTest } from '../../support/importing';
import { assert, Project, succeeded, test, until } from '../../support/rig';
import { codes } from '../gate/support';

const JUST = 'manifests/just.module.json';
const copy = (header, body = '{{quote(src)}} {{quote(dst)}}') => ({
  justfile: `copy ${header}:\n  @node show.js ${body}\n\nother:\n  echo\n`,
});
const edit = (project, name, from, to) => {
  assert.ok(project.read(name).includes(from), project.read(name));
  return project.write({ [name]: project.read(name).replace(from, to) });
};
const refusalOf = async (project, path, args) => (await call(project, path, args)).error?.code;

/** An entry as the first release wrote it. */
function released(runner, file, task, words, properties, argMap, required = []) {
  const entry = {
    summary: 'Ours',
    executionTarget: { command: runner, args: words },
    sideEffects: 'write',
    lifecycleState: 'active',
    argsSchema: { type: 'object', properties, required },
    argMap,
    importedFrom: { runner, file, task },
  };
  return {
    [`manifests/${runner}.module.json`]: {
      module: `workspace.${runner}`,
      capabilities: { [task]: entry },
    },
  };
}
const text = { type: 'string' };
const word = (name) => ({
  ...text,
  pattern: '^[\\w@%+=:,./][\\w@%+=:,./-]*$',
  description: `Sets ${name}`,
});

toolTest(
  'just',
  'swapped parameters are refused before and after a build, until --update, which keeps hand edits',
  async () => {
    const project = await imported(copy('src dst'));
    edit(project, JUST, '"src": "string"', '"from": "path # Ours" /* keep */');
    edit(project, JUST, 'justfile copy {src}', 'justfile --no-highlight copy {from}');
    await succeeded(project.axf('promote just copy --to active --side-effects write'));
    project.write({
      'manifests/ops.mount.json': {
        toolspace: 'ops',
        moduleMounts: { j: { source: 'workspace.just', capabilities: ['copy'] } },
      },
    });
    await project.build();
    const args = { from: 'a', dst: 'b' };
    await assertShows(project, 'just.copy', args, ['a', 'b']);

    project.write(copy('dst src'));
    for (const isBuilt of [false, true]) {
      if (isBuilt) assert.deepEqual(codes(await project.json('build')), ['task-mismatch']);
      for (const path of ['just.copy', 'ops.j.copy'])
        assert.equal(await refusalOf(project, path, args), 'stale_catalog');
      const script = await project.script(`await capabilities.just.copy(${JSON.stringify(args)})`);
      assert.match(script.stderr, /stale_catalog/);
    }
    assert.equal(await refusalOf(project, 'just.other'), undefined);
    assert.match((await project.axf('import --check')).stderr, /`from` would arrive as `dst`/);

    const before = project.read(JUST);
    assert.equal((await project.json('import --update --dry-run')).updated.length, 1);
    assert.equal(project.read(JUST), before);
    await succeeded(project.axf('import --update'));
    assert.match(
      project.read(JUST),
      /--no-highlight copy \{dst\} \{from\}".*"from": "path # Ours" \/\* keep \*\/.*"active"/s,
    );
    await assertShows(project, 'ops.j.copy', args, ['a', 'b']);
    assert.deepEqual((await project.json('import --update')).files, []);
  },
);

toolTest(
  'just',
  'an edit to a body or a sibling makes nothing stale, and a new attribute or import does',
  async () => {
    const project = await imported({
      ...copy('src dst'),
      'package.json': { version: '1.0.0', scripts: { a: 'x' } },
    });
    const args = { src: 'a', dst: 'b' };
    project.write({
      justfile: `# Note\r\n${copy('src dst', 'x {{quote(dst)}}').justfile.replace('other', 'other x="1"')}`,
    });
    edit(project, 'package.json', '1.0.0', '2.0.0');
    await assertShows(project, 'just.copy', args, ['x', 'b']);
    await succeeded(project.axf('build --check'));
    for (const above of ["[arg('src', long)]\n", "import? 'more.just'\n"]) {
      project.write({ justfile: above + copy('src dst').justfile });
      assert.equal(await refusalOf(project, 'just.copy', args), 'stale_catalog');
    }
  },
);

toolTest(
  'mise',
  "the order of a mise task's arguments is held too, in a table and in a script",
  async () => {
    const files = (first, second, more = '') => ({
      'mise.toml': `[tasks.a]\nrun = '''\n[ -n x ]\nnode show.js "$usage_x" "$usage_y" ${more}'''\nusage = '''\narg "<${first}>"\narg "<${second}>"'''\n[tasks.c]\nusage = 'arg "[z]" help="${more}"'\n`,
      'mise-tasks/b': `#!/bin/sh\n#USAGE arg "<${first}>"\n#USAGE arg "<${second}>"\nnode show.js "$usage_x" "$usage_y" ${more}\n`,
    });
    const project = await imported(files('x', 'y'));
    const args = { x: '1', y: '2' };
    project.write(files('x', 'y', 'more'));
    for (const path of ['mise.a', 'mise.b'])
      await assertShows(project, path, args, ['1', '2', 'more']);
    project.write(files('y', 'x'));
    for (const path of ['mise.a', 'mise.b'])
      assert.equal(await refusalOf(project, path, args), 'stale_catalog');
    await succeeded(project.axf('import --update'));
    for (const path of ['mise.a', 'mise.b']) await assertShows(project, path, args, ['1', '2']);
  },
);

for (const [name, files, expected, after] of [
  ['a new required parameter', copy('src dst mode'), ['task-mismatch'], ['src', 'dst', 'mode']],
  ['a new optional parameter', copy('src dst mode="x"'), [], ['src', 'dst', 'mode']],
  ['a lost parameter', copy('src', 'x'), ['task-mismatch'], ['src']],
  ['a renamed parameter', copy('src to', 'x'), ['task-mismatch'], ['src', 'to']],
  ['a value that is now pasted', copy('src dst', '{{src}}'), ['task-unsafe'], ['src', 'dst']],
  ['a value that is now run', copy('src dst="x"', '; {{dst}}'), ['task-unsafe'], ['src']],
  [
    'a parameter that is now an option',
    { justfile: "[arg('src', long)]\ncopy src dst:\nother:\n" },
    ['task-mismatch'],
    ['src', 'dst'],
  ],
  [
    'a recipe that is now `[no-cd]`',
    { justfile: '[no-cd]\ncopy src dst:\nother:\n' },
    ['task-unsafe'],
    ['src', 'dst'],
  ],
  [
    'a new name, with the old as an alias',
    { justfile: 'alias copy := cp\ncp src dst:\nother:\n' },
    [],
    ['src', 'dst'],
  ],
]) {
  test(`${name}: ${expected.join(', ') || 'nothing'}, and --update mends it`, async () => {
    const project = (await imported(copy('src dst'))).write(files);
    assert.deepEqual(codes(await project.json('build')), expected);
    assert.equal((await project.axf('import --check')).code, expected.length > 0 ? 1 : 0);
    await succeeded(project.axf('import --update'));
    assert.deepEqual(await project.json('build'), { ok: true, diagnostics: [] });
    assert.deepEqual(
      catalogOf(project)
        ['workspace.just.copy'].parameters.map((one) => one.name)
        .sort(),
      after.toSorted(),
    );
  });
}

test('a task that is renamed, or whose file is broken, fails every build', async () => {
  const project = await imported({
    Makefile: 'a:\n',
    'package.json': { scripts: { b: 'x' } },
    'Taskfile.yml': 'tasks: { c: x, d: x }',
  });
  project.write({
    Makefile: 'a:\n  x\n',
    'package.json': { scripts: { bb: 'x' } },
    'Taskfile.yml': 'tasks: { c: { internal: true }, d: { requires: { vars: [X] } } }',
  });
  const report = await project.json('build');
  assert.deepEqual(
    [report.exit, codes(report)],
    [1, ['task-gone', 'task-gone', 'task-mismatch', 'task-unreadable']],
  );
  assert.equal((await project.axf('import --update')).code, 1);
});

test('an argument that an author took out stays out, and a line with fixed values is left to the author', async () => {
  const project = await imported({ Makefile: 'a:\n\techo $(A) $(B)\n', ...copy('src dst') });
  const module = JSON.parse(project.read('manifests/make.module.json'));
  delete module.capabilities.a.args['a?'];
  delete module.capabilities.a.env.A;
  edit(edit(project, JUST, '{src}', 'fixed'), JUST, '"src": "string", ', '');
  project.write({
    'manifests/make.module.json': module,
    Makefile: 'a:\n\techo $(A) $(B) $(C)\n',
    ...copy('dst src'),
  });
  const before = project.read(JUST);
  const { exit, updated, misfits } = await project.json('import --update');
  assert.deepEqual(
    [exit, updated.map(({ added }) => added), project.read(JUST)],
    [1, [['c']], before],
  );
  assert.match(misfits[0].obstacle, /words that an author wrote/);
});

toolTest(
  'just',
  "the first release's entry is refused where a swap can be proved, and keeps its form",
  async () => {
    const entry = (first) =>
      released(
        'just',
        'justfile',
        'copy',
        ['--justfile', 'justfile', 'copy'],
        { [first]: { ...text, description: 'Ours' }, dst: text },
        { [first]: { position: 0 }, dst: { position: 1 } },
        [first, 'dst'],
      );
    const project = await new Project({
      ...SHOW,
      ...copy('source dst', '{{quote(source)}}'),
      ...entry('from'),
    }).build();
    await assertShows(project, 'just.copy', { from: 'a', dst: 'b' }, ['a']);
    project.write({ ...copy('dst src'), ...entry('src') });
    assert.equal((await project.axf('build')).code, 1);
    assert.equal(await refusalOf(project, 'just.copy', { src: 'a', dst: 'b' }), 'stale_catalog');
    await succeeded(project.axf('import --update'));
    await assertShows(project, 'just.copy', { src: 'a', dst: 'b' }, ['a', 'b']);
    const { argMap, argsSchema } = JSON.parse(project.read(JUST)).capabilities.copy;
    assert.deepEqual(
      [argMap.src, argsSchema.properties.src.description],
      [{ position: 1 }, 'Ours'],
    );
  },
);

test('--check reports what the first release offered and is unsafe, and --update takes it out or mends it', async () => {
  const variables = (...names) => [
    Object.fromEntries(names.map((name) => [name.toLowerCase(), word(name)])),
    Object.fromEntries(names.map((name) => [name.toLowerCase(), { env: name }])),
  ];
  const [properties, argMap] = variables('TOOL', 'TAG', 'PICKED');
  const project = new Project({
    Makefile: 'a:\n\tA=1 $(TOOL) x $(TAG); $(PICKED)\n',
    ...released(
      'make',
      'Makefile',
      'a',
      ['a'],
      { ...properties, picked: { enum: ['ls'] } },
      argMap,
    ),
    'Taskfile.yml':
      'includes: { m: m.yml }\ntasks: { b: { requires: { vars: [STAGE] }, cmd: { for: [x], cmd: \'echo {{.ITEM}} {{.STAGE}} {{"{{.X}}"}}\' } } }',
    'm.yml': 'vars: { STAGE: production }',
    ...released(
      'task',
      'Taskfile.yml',
      'b',
      ['--taskfile', 'Taskfile.yml', '--exit-code', 'b'],
      ...variables('ITEM', 'STAGE', 'X'),
    ),
  });
  const { exit, misfits } = await project.json('import --check');
  assert.deepEqual(
    [exit, misfits.map(({ argument }) => argument)],
    [1, ['tool', 'item', 'stage', 'x']],
  );
  assert.equal((await project.axf('build')).code, 0);
  const { updated } = await project.json('import --update');
  assert.deepEqual(
    updated.map(({ removed }) => removed),
    [['tool'], ['item', 'x']],
  );
  await succeeded(project.axf('import --check'));
});

test('--watch builds again when a header changes', async () => {
  const project = await imported(copy('src dst'));
  const watching = project.axf('build --watch --json');
  await until(() => watching.output.stdout.includes('\n'), 'the first build');
  project.write(copy('dst src'));
  await until(() => watching.output.stdout.includes('task-mismatch'), 'the second build');
  watching.child.kill();
  await watching;
});

test('drafts are short', async () => {
  const targets = Array.from(
    { length: 37 },
    (_, index) => `t${index}: ## About\n\techo ${index % 4 ? '' : '$(TAG)'}\n`,
  );
  const project = await imported({ Makefile: targets.join('') });
  assert.ok(project.read('manifests/make.module.json').split('\n').length < 37 * 10);
});

toolTest(
  'just',
  "a default that import had to copy follows the task, unless it is the author's",
  async () => {
    const project = await imported(copy('src="a" dst="b"'));
    project.write(copy('src="c" dst="b"'));
    assert.deepEqual(codes(await project.json('build')), ['task-mismatch']);
    await succeeded(project.axf('import --update'));
    await assertShows(project, 'just.copy', {}, ['c', 'b']);
    edit(project, JUST, 'string = c', 'string = ours').write(copy('src="d" dst="b"'));
    await succeeded(project.axf('import --update'));
    await assertShows(project, 'just.copy', {}, ['ours', 'b']);
  },
);

test('a choice that the task has dropped is reported, and --update takes the new ones', async () => {
  const project = await imported({ justfile: '[arg("x", pattern="a|b")]\nf x:\n  echo {{x}}\n' });
  edit(project, 'justfile', 'a|b', 'a|c');
  assert.match((await project.axf('import --check')).stderr, /no longer takes `b` for `x`/);
  await succeeded(project.axf('import --update'));
  assert.match(project.read(JUST), /"x": "a \| c"/);
});
