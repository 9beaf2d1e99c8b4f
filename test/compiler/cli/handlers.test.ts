import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  once,
  Project,
  succeeded,
  test,
} from '../../support/rig';

const MODULE = `
import { execFileSync } from 'node:child_process';
import { writeFileSync, writeSync } from 'node:fs';
writeFileSync('imported', '');
export function summarize(args, { signal, projectRoot, executionRoot }) {
  return { args, projectRoot, executionRoot, hasSignal: signal instanceof AbortSignal };
}
export const noisy = async () => {
  console.log('one');
  process.stdout.write('two\\n');
  writeSync(1, 'three\\n');
  execFileSync(process.execPath, ['-p', '"four"'], { stdio: 'inherit' });
  setInterval(() => console.log('late'), 60000);
  return 'done';
};
export const waits = (_, { signal }) => new Promise(() => {
  setInterval(() => {}, 1000);
  signal.addEventListener('abort', () => writeFileSync('told', ''));
});
export const throws = () => { throw new Error('no luck'); };
export const throwsLater = () => new Promise(() => setTimeout(() => { throw new Error('no luck'); }));
export const exits = () => process.exit(0);
export const never = () => new Promise(() => {});
export const wrong = () => ({ count: 'many' });
export const cyclic = () => { const loop = {}; loop.loop = loop; return loop; };
export const constant = 1;
`;
const handled = (name, handler = name, fields = {}, module = 'tools/repo.mjs') =>
  manifest(`workspace.${name}`, { executionTarget: { module, handler }, ...fields });

const project = once(() =>
  built({
    'tools/repo.mjs': MODULE,
    'tools/old.cjs': 'const run = () => "common"; module.exports = { run, other() {} };',
    ...manifests(
      handled('summarize', 'summarize', {
        argsSchema: argsSchema({
          depth: { type: 'integer', default: 2 },
          name: { type: 'string' },
        }),
      }),
      ...['noisy', 'waits', 'throws', 'exits', 'never', 'cyclic'].map((name) => handled(name)),
      handled('throws-later', 'throwsLater'),
      handled('wrong', 'wrong', {
        outputSchema: argsSchema({ count: { type: 'integer' } }, ['count']),
      }),
      handled('old', 'other', {}, 'tools/old.cjs'),
    ),
  }),
);

test('only a real run imports the module', async () => {
  const here = await project();
  for (const line of ['inspect summarize', 'run --dry-run summarize', 'list'])
    await succeeded(here.axf(line));
  assert.equal(here.has('imported'), false);
  const { data } = await here.json('run summarize --name x');
  assert.deepEqual(data, {
    args: { depth: 2, name: 'x' },
    projectRoot: here.root,
    executionRoot: here.root,
    hasSignal: true,
  });
  assert.equal(here.has('imported'), true);
  assert.equal((await here.json('run old')).ok, true);
});

test('what a handler prints never corrupts --json', async () => {
  const here = await project();
  const { stdout, stderr } = await succeeded(here.axf('run noisy --json'));
  assert.equal(JSON.parse(stdout).data, 'done');
  assert.deepEqual(stderr.trim().split(/\r?\n/).sort(), ['four', 'one', 'three', 'two']);
  assert.match((await succeeded(here.axf('run noisy'))).stdout, /^one\n.*done\n$/s);
});

for (const [words, code, message] of [
  ['throws', 'handler_failed', /no luck/],
  ['throws-later', 'handler_failed', /no luck/],
  ['exits', 'handler_failed', /process\.exit/],
  ['never', 'handler_failed', /never settled/],
  ['wrong', 'invalid_output', /`count` must be an integer/],
  ['cyclic', 'invalid_output', /no JSON value/],
]) {
  test(`a handler that ${words} is ${code}`, async () => {
    const { error, exit } = await (await project()).json(`run ${words}`);
    assert.equal(error.code, code);
    assert.match(error.message, message);
    assert.notEqual(exit, 0);
  });
}

test('a timeout reaches the handler through its signal', async () => {
  const here = await project();
  const { error, exit } = await here.json('run waits --timeout 500');
  assert.deepEqual([error.code, exit, here.has('told')], ['timed_out', 124, true]);
});

test('wrappers run handlers, and Handler<id> types them', async () => {
  const here = await project();
  await succeeded(here.script('assert.equal((await capabilities.summarize()).args.depth, 2)'));
  await succeeded(
    here.typeCheck(`
      import type { Handler } from './generated/index.mjs';
      export const summarize: Handler<'workspace.summarize'> = ({ depth, name }, { signal }) => [depth + 1, name?.length, signal.aborted];
      export const right: Handler<'workspace.wrong'> = async () => ({ count: 1 });
      // @ts-expect-error
      export const wrong: Handler<'workspace.wrong'> = () => ({ count: 'many' });
      // @ts-expect-error
      export type Missing = Handler<'workspace.nope'>;
    `),
  );
});

test('the build finds exports of every form without running the module', async () => {
  const modules = {
    'named.js': ['export async function run() {}', true],
    'renamed.mjs': ['const a = () => 1; export { a as run };', true],
    'passed-on.mjs': ['export * from "./renamed.mjs";', true],
    'wrapped.mjs': [
      'import { wrap } from "not-installed"; export const run = wrap(() => 1);',
      true,
    ],
    'assigned.cjs': ['exports.run = () => 1;', true],
    'assigned.js': ['module.exports.run = () => 1;', true],
    'object.js': ['module.exports = { run: async () => 1 };', true],
    'object.cjs': ['function run() {} module.exports = { run };', true],
    'compiled.cjs': ['Object.defineProperty(exports, "run", { get: () => () => 1 });', true],
    'typed.ts': ['export const run = (a: number): number => a;', true],
    'other.mjs': ['export function ran() {}', false],
    'private.mjs': ['function run() {} export const other = run;', false],
    'number.mjs': ['export const run = 1;', false],
    'only-type.ts': ['export type run = () => void;', false],
    'absent.cjs': ['module.exports = { ran() {} };', false],
    'script.js': ['function run() {}', false],
  };
  const entries = Object.entries(modules);
  const project = new Project({
    ...Object.fromEntries(entries.map(([name, [code]]) => [name, code])),
    ...Object.fromEntries(
      entries.map(([name], index) => [
        `manifests/${name}.json`,
        handled(`h${index}`, 'run', {}, name),
      ]),
    ),
  });
  const { diagnostics } = await project.json('build');
  const expected = entries
    .filter(([, [, isFound]]) => !isFound)
    .map(([name]) => `unknown-handler manifests/${name}.json`);
  assert.deepEqual(
    diagnostics.map(({ code, file }) => `${code} ${file}`),
    expected.sort(),
  );
  assert.equal(project.has('generated'), false);
});

test('a handler that changes its arguments changes them for no other call', async () => {
  const made = await built({
    ...manifests(
      manifest('workspace.add', {
        executionTarget: { module: 'add.mjs', handler: 'add' },
        argsSchema: argsSchema({ tags: { type: 'array', default: ['a'] } }),
      }),
    ),
    'add.mjs': 'export const add = ({ tags }) => (tags.push("b"), tags);',
  });
  await succeeded(
    made.script(`for (const _ of [1, 2]) assert.deepEqual(await capabilities.add(), ['a', 'b']);`),
  );
});
