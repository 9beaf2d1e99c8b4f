// Changes behind an unchanged manifest. In each project, a word in capitals is changed in turn.
import { chmodSync, rmSync } from 'node:fs';
import { buildProject } from '../../../compiler/build-project';
import { assert, manifest, manifests, Project, posixTest, test } from '../../support/rig';
import { codes, commit, repository } from './support';

const go = (fields) =>
  manifests(manifest('workspace.go', { executionTarget: undefined, ...fields }));
const judged = async ({ root }) =>
  codes(await buildProject({ projectRoot: root, against: 'HEAD' }));
const json = (value) => JSON.stringify(value);

/** Each `LOUD…` must give a warning when it changes, and all the `quiet` words together must give nothing. */
const PROJECTS = {
  'named files': {
    ...go({
      run: 'psql -f db/seed.sql --init=bin/init "a b.txt"',
      env: { OPTIONS: '--require ./pre.cjs' },
    }),
    'db/seed.sql': 'LOUD1',
    'bin/init': '#!/bin/sh\nLOUD2 "$(dirname "$0")/lib.sh"\ncd sub && python -m pkg.main',
    'bin/lib.sh': 'LOUD3',
    'a b.txt': 'LOUD4',
    'pre.cjs': 'require("./package.json"); LOUD5',
    'sub/pkg/main.py': 'from . import helper',
    'sub/pkg/helper.py': 'LOUD6',
    'package.json': json({ version: 'quiet' }),
    'db/other.sql': 'quiet',
  },
  'a script': {
    ...go({ script: ['cat < in.txt', 'sh -c "node tools/a" > out.txt'] }),
    'in.txt': 'LOUD1',
    'tools/a.js': 'LOUD2',
    'out.txt': 'quiet',
  },
  "a handler's imports": {
    ...go({ executionTarget: { module: 'tools/go.mjs', handler: 'go' } }),
    'tools/go.mjs':
      "import './a.js'; import '#b'; import '@/c'; import '../generated/index.mjs'; export const go = () => import('./d.mjs')",
    'tools/a.ts': "export * from '../lib/deep'",
    'lib/deep/index.ts': 'LOUD1',
    'lib/b.js': 'LOUD2',
    'lib/c.ts': 'LOUD3',
    'tools/d.mjs': "LOUD4(new URL('./q.sql', import.meta.url))",
    'tools/q.sql': 'LOUD5',
    'tools/other.mjs': 'quiet',
    'package.json': json({ imports: { '#b': './lib/b.js' } }),
    'tsconfig.json': json({ compilerOptions: { paths: { '@/*': ['./lib/*'] } } }),
  },
  npm: {
    ...go({ run: 'npm run a -- {...}' }),
    'package.json': json({
      version: 'quiet',
      description: 'quiet',
      config: { port: 'LOUD1' },
      dependencies: { x: '1.0.0-quiet', y: 'file:LOUD2' },
      workspaces: ['p/*'],
      scripts: {
        a: 'npm run b && eslint d LOUD3',
        prea: 'LOUD4',
        b: 'run-s "c:*"',
        'c:1': 'node x.js; npm test --workspaces',
        d: 'quiet',
      },
    }),
    'x.js': 'LOUD5',
    '.npmrc': 'script-shell=LOUD6\nfund=quiet',
    'p/one/package.json': json({ scripts: { test: 'cd ../.. && make t', other: 'quiet' } }),
    Makefile: 't:\n\tLOUD7\nu:\n\tquiet\n',
  },
  just: {
    ...go({ run: 'just --justfile justfile q {v}', args: { v: 'string' } }),
    justfile:
      "import 'more.just'\nmod db\nalias q := a\nset dotenv-path := 'LOUD1'\nv := w + 'LOUD2'\nw := 'LOUD3'\nx := 'quiet'\ny := `LOUD4`\nexport e := 'LOUD5'\n# quiet\n[doc('quiet')]\na p='LOUD6': b && db::up\n  LOUD7 {{v}}\n  {{just_executable()}} c\nc:\n  {{justfile_directory()}}/tools/x\nd:\n  quiet\n",
    'more.just': 'b:\n  LOUD8\n',
    'db/mod.just': 'up:\n  psql -f up.sql\ndown:\n  quiet\n',
    'db/up.sql': 'LOUD9',
    'tools/x': 'LOUD0',
  },
  make: {
    ...go({ run: 'make a' }),
    Makefile:
      'include *.mk\nv = LOUD1 $(w) $(F_$(OS))\nw = LOUD2\nF_x = LOUD3\nx = quiet\ny = LOUD4\nexport y\nz := $(shell LOUD5)\nALL = $(addprefix do-,x)\na: b $(ALL) ## quiet\n\t$(v) $(DIR)/run.sh\n\t$(MAKE) -C sub c\n%.o:\n\tLOUD6\ndo-x: gen.py\n\tpython $<\nother:\n\tquiet\n.LOUDS:\n',
    'more.mk': 'b:\n\tLOUD7\n',
    'tools/run.sh': 'LOUD8',
    'gen.py': 'LOUD9',
    'sub/Makefile': 'c:\n\tLOUD0\nd:\n\tquiet\n',
  },
  task: {
    ...go({ run: 'task x' }),
    'Taskfile.yml':
      "set: [LOUD1]\nincludes: { sub: { taskfile: sub.yml, dir: sub, aliases: [s] } }\nvars: { v: LOUD2, x: quiet, y: { sh: LOUD3 } }\nenv: { e: LOUD4 }\ntasks:\n  a: { desc: quiet, aliases: [x], deps: ['s:b'], cmds: ['LOUD5 {{.v}}', { defer: { task: 'c-{{OS}}' } }] }\n  c-linux: LOUD6\n  d: quiet\n",
    'sub.yml': 'tasks: { b: ./run LOUD7 }\n',
    'sub/run': 'LOUD8',
  },
  mise: {
    ...go({ run: 'mise run x' }),
    'mise.toml':
      'env.e = "LOUD1"\ntools.node = "quiet"\ntask_templates.t.dir = "LOUD2"\n[tasks]\na = { description = "quiet", alias = "x", extends = "t", run = "LOUD3", depends = ["b:*"], depends_post = "c" }\nc.file = "c.sh"\nd = "quiet"\n',
    'mise-tasks/b/one': '#!/bin/sh\nLOUD4 lib.sh\n',
    'c.sh': 'LOUD5',
    'lib.sh': 'LOUD6',
  },
  'a file that cannot be read': {
    ...go({ run: 'just a' }),
    justfile: 'a:\n  x\n\u00a7 LOUD1\n',
  },
  'a workspace that is not installed': {
    ...go({ run: 'node .', cwd: 'web' }),
    'package.json': json({ workspaces: ['p/*'] }),
    'web/package.json': json({ main: 'start.js' }),
    'web/tsconfig.json': json({ compilerOptions: { paths: { '@/*': ['./src/*'] } } }),
    'web/start.js': `import '@/a'; import '@a/lib'; require(join(__dirname, 'x', 'y.js'));
      execSync('npm --prefix .. run b -w @a/lib'); LOUD1`,
    'web/src/a.ts': 'LOUD2',
    'web/x/y.js': 'LOUD3',
    'p/lib/package.json': json({ name: '@a/lib', exports: './main.js', scripts: { b: 'LOUD4' } }),
    'p/lib/main.js': 'LOUD5',
    'p/other/package.json': json({ name: 'other', scripts: { b: 'quiet' } }),
  },
  'names that a shell works out': {
    ...go({ run: 'sh api/a.sh' }),
    'api/a.sh': [
      'HOOK="$' + '{HOOK:-./tools/hook}"; "$HOOK"',
      'PATH="$PWD/bin:$PATH"; mytool',
      '"$(dirname "$0")/b.sh"',
      'sh "steps/$1.sh"',
      'echo "See README.md for help"',
    ].join('\n'),
    'tools/hook': 'LOUD1',
    'bin/mytool': 'LOUD2',
    'api/b.sh': 'LOUD3',
    'steps/one.sh': 'LOUD4',
    'web/b.sh': 'quiet',
    'README.md': 'quiet',
  },
  python: {
    ...go({ script: ['uvicorn app.main:app', 'python3 -c "import tool"'] }),
    'src/app/main.py': 'from app import (\n a, # x (y)\n b,\n)\nsubprocess.run(["./d.sh"])',
    'src/app/b.py': 'LOUD1',
    'd.sh': 'LOUD2',
    'tool.py': 'LOUD3',
    'src/app/c.py': 'quiet',
  },
  "runners' env files and worked-out paths": {
    ...go({ script: ['just a', 'task a', 'make x.out'] }),
    justfile: 'set dotenv-load\na:\n  {{justfile_directory() / "t" / "d"}}\n',
    'Taskfile.yml': json({ dotenv: ['task.env'], tasks: { a: '$CMD' } }),
    Makefile: '%.out: %.py\n\tpython3 $< > $@\n',
    '.env': 'CMD=LOUD1',
    'task.env': 'CMD=LOUD2',
    't/d': 'LOUD3',
    'x.py': 'LOUD4',
    't/e': 'quiet',
  },
};

for (const [name, files] of Object.entries(PROJECTS)) {
  test(`${name}: what it may run gives a warning, and nothing else does`, async () => {
    const all = { ...files, 'README.md': 'quiet' };
    const project = await repository(all);
    const edited = (edit) =>
      Object.fromEntries(
        Object.entries(all).map(([file, text]) => [
          file,
          typeof text === 'string' ? edit(text, file) : text,
        ]),
      );
    const isShell = (text) => text.startsWith('#!');
    project.write(
      edited((text) =>
        (isShell(text) ? text : text.replaceAll('\n', '\r\n')).replaceAll('quiet', 'other'),
      ),
    );
    assert.deepEqual(await judged(project), []);
    const silent = [];
    for (const word of json(all).match(/LOUD\w/g)) {
      const found = await judged(project.write(edited((text) => text.replace(word, 'CHANGED'))));
      if (!found.some((code) => /^(script|task)-changed$/.test(code))) silent.push(word);
    }
    assert.deepEqual(silent, []);
  });
}

test('a file or a hook that appears or goes is a change', async () => {
  const project = await repository({
    ...go({ run: 'npm test' }),
    'package.json': { scripts: { test: 'node a.mjs b.txt' } },
    'a.mjs': 'import "./c"',
    'c.ts': '',
  });
  for (const files of [
    { 'b.txt': '' },
    { 'c.ts': null },
    { 'package.json': { scripts: { test: 'node a.mjs b.txt', posttest: 'x' } } },
  ]) {
    assert.equal((await judged(project.write(files))).length, 1, json(files));
    await commit(project);
  }
});

posixTest(
  'a script that can no longer start is an error, unless a launcher starts it',
  async () => {
    const text = '#!/usr/bin/env node\n1\n';
    const runs = { direct: './a', launched: 'node b', task: 'make t' };
    const project = await repository({
      ...manifests(
        ...Object.entries(runs).map(([name, run]) =>
          manifest(`workspace.${name}`, { executionTarget: undefined, run }),
        ),
      ),
      a: text,
      b: text,
      Makefile: 't:\n\t@./a\n',
    });
    const broken = async () =>
      (await project.json('build --against HEAD')).diagnostics.map(
        ({ code, capability, severity }) => `${severity} ${code} ${capability}`,
      );
    const expected = ['error script-broken workspace.direct', 'error script-broken workspace.task'];
    for (const name of ['a', 'b']) chmodSync(project.path(name), 0o644);
    assert.deepEqual(await broken(), expected);
    for (const name of ['a', 'b']) rmSync(project.path(name));
    project.write({ a: text.replaceAll('\n', '\r\n'), b: text.replaceAll('\n', '\r\n') });
    assert.deepEqual(await broken(), expected);
  },
);

test('a clean tree is quiet, whatever .gitattributes does to its files', async () => {
  const project = await repository({
    ...go({ run: 'bash a.sh b.txt' }),
    '.gitattributes': 'a.sh ident eol=crlf\nb.txt working-tree-encoding=UTF-16LE\n',
    'a.sh': '#!/bin/sh\n# $Id$\n',
    'b.txt': Buffer.from('text', 'utf16le'),
  });
  await project.write({ 'a.sh': null }).git('checkout', 'a.sh');
  assert.match(project.read('a.sh'), /\$Id: \w+ \$\r\n/);
  assert.deepEqual(await judged(project), []);
});

test('a submodule that holds a named file is compared by its commit and its edits', async () => {
  const project = await repository(go({ run: 'sh vendor/run.sh' }));
  const vendor = new Project({ 'axf.workspace.json': null, 'run.sh': '1' }, project.path('vendor'));
  await vendor.git('init', '-q');
  await commit(vendor);
  await commit(project);
  assert.deepEqual(await judged(project), []);
  vendor.write({ 'run.sh': '2' });
  assert.deepEqual(await judged(project), ['script-changed']);
  await commit(vendor);
  assert.deepEqual(await judged(project), ['script-changed']);
});
