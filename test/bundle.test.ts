// How dist/ is split: see "Start-up" in docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, built, manifest, manifests, REPOSITORY, succeeded, test } from './support/rig';

test('`axf run` loads one chunk, and reads only what lies behind its capability', async () => {
  const project = await built({
    ...manifests(manifest('workspace.a'), manifest('workspace.b')),
    'trace.cjs': `const fs = require('node:fs'), { readFileSync } = fs, read = [];
      fs.readFileSync = (file, ...rest) => (read.push(require('node:path').basename(file)), readFileSync(file, ...rest));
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

test('Ajv, fast-glob and the compiler are each in one file, and the runtime in two', () => {
  const dist = join(REPOSITORY, 'dist');
  const holders = (text) =>
    readdirSync(dist).filter(
      (name) => /\.c?js$/.test(name) && readFileSync(join(dist, name), 'utf8').includes(text),
    );
  assert.deepEqual(holders('CodeGen: invalid export name'), ['lib.ajv.js']);
  assert.deepEqual(holders('Patterns must be a string'), ['lib.fast-glob.js']);
  assert.deepEqual(holders('has two mount files'), ['core.js']);
  assert.deepEqual(holders('was not found on PATH'), ['runtime.js', 'start.js']);
});
