// Real tools that only read keep working when confined, with nothing declared.
import { utimesSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { commit } from '../../compiler/gate/support';
import { HAS_SANDBOX } from '../../support/has-sandbox';
import { testWith } from '../../support/needs-program';
import { assert, once, Project, REPOSITORY, scratchFolder, succeeded } from '../../support/rig';
import { moduleOf } from '../../support/short-form';

/** The program that must be installed, the line, and what it prints. */
const READERS = [
  ['git', 'git status --short', / M notes.txt/],
  ['git', 'git log --format=%s', /change/],
  ['git', 'git diff', /\+two/],
  ['node', 'tsc', /^$/],
  ['node', 'biome check src', /Checked 1 file/],
  ['eslint', 'eslint sum.test.mjs', /^$/],
  ['prettier', 'prettier --check src', /use Prettier code style/],
  ['vitest', 'vitest run --globals unit', /1 passed/],
  ['node', 'node --test sum.test.mjs', /pass 1/],
  ['zsh', 'zsh -c "cat <<< here"', /here/],
  ['node', 'pnpm run hello', /from npm/],
];
/** The program, and the path of the task that is imported from its file. */
const TASKS = [
  ['npm', 'npm hello'],
  ['just', 'just hello'],
  ['just', 'just script'],
  ['task', 'task hello'],
  ['make', 'make hello'],
  ['mise', 'mise hello'],
];

const project = once(async () => {
  const made = new Project({
    ...moduleOf(Object.fromEntries(READERS.map(([, run], index) => [`r${index}`, { run }]))),
    'package.json': { private: true, scripts: { hello: 'echo from npm' } },
    justfile: 'hello:\n  echo from just\nscript:\n  #!/bin/sh\n  echo from just\n',
    'Taskfile.yml':
      "version: '3'\ntasks:\n  hello:\n    sources: [notes.txt]\n    cmd: echo from task\n",
    Makefile: '.PHONY: hello\nhello:\n\techo from make\n',
    'mise.toml': '[tasks.hello]\nrun = "echo from mise"\n',
    'tsconfig.json': { compilerOptions: { noEmit: true, types: [] }, include: ['src'] },
    'eslint.config.mjs': "export default [{ rules: { 'no-undef': 'error' } }];",
    'vitest.config.mjs': 'export default {};',
    'src/one.ts': 'export const one: number = 1;\n',
    'unit.spec.mjs': "test('sum', () => expect(1 + 1).toBe(2));",
    'sum.test.mjs': "import test from 'node:test';\ntest('sum', () => {});\n",
    'notes.txt': 'one\n',
    'node_modules/.keep': '',
  });
  await succeeded(made.axf('import'));
  await succeeded(made.axf(['promote', '*', '--to', 'active', '--side-effects', 'read']));
  await made.git('init', '-q');
  await commit(made);
  // With a new time on a file, git would like to write its index.
  utimesSync(made.path('src/one.ts'), 1, 1);
  return made.write({ 'notes.txt': 'one\ntwo\n' });
});

async function assertWorks(path, expected) {
  const here = await project();
  const env = {
    PATH: `${process.env.PATH}${delimiter}${join(REPOSITORY, 'node_modules/.bin')}`,
    // As on a desktop, where a tool has yet to make its own folders.
    HOME: scratchFolder(),
    XDG_RUNTIME_DIR: scratchFolder(),
    MISE_OFFLINE: '1',
    MISE_TRUSTED_CONFIG_PATHS: here.root,
    NO_COLOR: '1',
  };
  const outcome = await here.json(`run --sandbox ${path}`, { env });
  assert.deepEqual([outcome.ok, outcome.confined], [true, true], JSON.stringify(outcome));
  assert.match(outcome.data + outcome.stderr, expected);
}

const options = { skip: !HAS_SANDBOX };
for (const [index, [program, line, expected]] of READERS.entries())
  testWith(
    program,
    `\`${line}\` works confined`,
    () => assertWorks(`r${index}`, expected),
    options,
  );
for (const [program, path] of TASKS)
  testWith(
    program,
    `the imported \`${path}\` works confined`,
    () => assertWorks(path, new RegExp(`from ${program}`)),
    options,
  );
