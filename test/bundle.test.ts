// How dist/ is split: see "Start-up" in docs/architecture.md.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  nodeScript,
  once,
  REPOSITORY,
  start,
  succeeded,
  test,
} from './support/rig';

test('`axf run` loads one chunk, and reads only what lies behind its capability', async () => {
  const project = await built({
    ...manifests(manifest('workspace.a'), manifest('workspace.b')),
    'trace.cjs': `const fs = require('node:fs'), { readFileSync } = fs, read = [];
      fs.readFileSync = (file, ...rest) => (read.push(require('node:path').basename(file)), readFileSync(file, ...rest));
      const { openSync } = fs;
      fs.openSync = (file, ...rest) => (/\\.js$/.test(file) && read.push(require('node:path').basename(file)), openSync(file, ...rest));
      if (process.argv.includes('run')) process.on('exit', () => fs.writeFileSync('read.json', JSON.stringify(read)));`,
  });
  await succeeded(project.axf('run a', { env: { NODE_OPTIONS: '--require ./trace.cjs' } }));
  assert.deepEqual([...new Set(JSON.parse(project.read('read.json')))].sort(), [
    'axf.cjs',
    'axf.workspace.json',
    'start.js',
    'workspace.a.json',
  ]);
});

test('Ajv, fast-glob and the compiler are each in one file, and the runtime only in its own', () => {
  const dist = join(REPOSITORY, 'dist');
  const holders = (text) =>
    readdirSync(dist).filter(
      (name) =>
        /\.c?js$/.test(name) &&
        readFileSync(join(dist, name), 'utf8').replaceAll('\\\n', '').includes(text),
    );
  assert.deepEqual(holders('CodeGen: invalid export name'), ['lib.ajv.js']);
  assert.deepEqual(holders('Patterns must be a string'), ['lib.fast-glob.js']);
  assert.deepEqual(holders('has two mount files'), ['core.js']);
  assert.deepEqual(holders('was not found on PATH'), [
    'runtime-core.js',
    'runtime-flows.js',
    'start.js',
  ]);
});

const remover = (id, code, fields) =>
  manifest(id, {
    executionTarget: nodeScript(`fs.rmSync('dist', { recursive: true }); ${code}`),
    ...fields,
  });
const secret = {
  argsSchema: argsSchema({ token: { type: 'string', writeOnly: true } }),
  argMap: { token: { env: 'TOKEN' } },
};
const mail = { outputSchema: { type: 'array', items: { format: 'email' }, uniqueItems: true } };
const removers = once(() =>
  built(
    manifests(
      remover('workspace.secret', 'process.exit(3)', secret),
      remover('workspace.lost', 'process.exit(127)'),
      remover('workspace.good', 'console.log(JSON.stringify(["a@example.com"]))', mail),
      remover('workspace.bad', 'console.log(JSON.stringify(["a"]))', mail),
    ),
  ),
);

for (const [line, exitCode, errorCode] of [
  ['secret --token s3cr3t-value', 3],
  ['--json secret --token s3cr3t-value', 3, 'command_failed'],
  ['lost', 127],
  ['--json good', 0],
  ['--json bad', 125, 'invalid_output'],
]) {
  test(`\`axf run ${line}\` reports on a command that deletes axf, as \`npm ci\` does`, async () => {
    const project = await removers();
    const filter = (path) => !/[\\/](cache|types)$/.test(path);
    cpSync(join(REPOSITORY, 'dist'), project.path('dist'), { recursive: true, filter });
    const { code, stdout, stderr } = await start(
      process.execPath,
      ['dist/axf.cjs', 'run', ...line.split(' ')],
      { cwd: project.root },
    );
    assert.deepEqual(
      [code, stderr, (stdout && JSON.parse(stdout).error?.code) || undefined],
      [exitCode, '', errorCode],
    );
  });
}
