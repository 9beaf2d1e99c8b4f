import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildHash } from '../../../scripts/bundle/build-hash';
import { LOADERS } from '../../../scripts/bundle/chunks';
import {
  assert,
  built,
  manifest,
  manifests,
  REPOSITORY,
  start,
  succeeded,
  test,
} from '../../support/rig';

test('a code cache that is absent, cut short, damaged, foreign or unwritable changes no result', async () => {
  const project = await built(manifests(manifest('workspace.a')));
  cpSync(join(REPOSITORY, 'dist'), project.path('dist'), {
    recursive: true,
    filter: (path) => !/[\\/](cache|types)$/.test(path),
  });
  const run = async () => {
    const { stdout, stderr } = await succeeded(
      start(process.execPath, ['dist/axf.cjs', 'run', 'a'], { cwd: project.root }),
    );
    assert.deepEqual([stdout, stderr], ['[]\n', '']);
  };
  await run();
  const name = `dist/cache/${readdirSync(project.path('dist/cache')).find((one) => one.includes('start.js'))}`;
  const whole = readFileSync(project.path(name));
  await run();
  assert.ok(readFileSync(project.path(name)).equals(whole), 'a sound cache was not used');
  const zeroed = (at) => Buffer.from(whole).fill(0, at, at + 4096);
  const flipped = (at) => whole.map((byte, index) => (index === at ? byte ^ 1 : byte));
  const places = [1, 3, 5, 7].map((eighths) => (whole.length * eighths) >> 3);
  for (const damaged of [
    whole.subarray(0, whole.length >> 1),
    Buffer.alloc(0),
    Buffer.alloc(5000, 'x'),
    ...places.map(zeroed),
    ...places.map(flipped),
  ]) {
    project.write({ [name]: damaged });
    await run();
    assert.ok(!readFileSync(project.path(name)).equals(damaged), 'it was not made again');
  }
  project.write({ 'dist/cache': null }).write({ 'dist/cache': 'not a folder' });
  await run();
});

test('caches are named by the content of the chunks, since V8 compares only their lengths', async () => {
  await built(manifests(manifest('workspace.a')));
  const dist = join(REPOSITORY, 'dist');
  const names = readdirSync(dist).filter((name) => name.endsWith('.js') && !LOADERS.includes(name));
  const used = [...new Set(readdirSync(join(dist, 'cache')).map((name) => name.split('-')[0]))];
  // The hash is put into the chunks after it is made.
  const textOf = (name) =>
    readFileSync(join(dist, name), 'utf8').replace(used[0], 'AXF_BUILD_HASH');
  const chunks = new Map(names.map((name) => [name, textOf(name)]));
  const hash = buildHash(chunks);
  assert.deepEqual(used, [hash]);
  chunks.set('start.js', chunks.get('start.js').replace('"draft"', '"dr4ft"'));
  assert.notEqual(buildHash(chunks), hash);
});

test('wrappers have a cache too, and a handler still imports its module through it', async () => {
  const project = await built({
    ...manifests(
      manifest('workspace.a', {
        adapterType: 'internal',
        executionTarget: { module: 'a.mjs', handler: 'a' },
      }),
    ),
    'a.mjs': 'export const a = () => 42;',
    'node_modules/axf-compiler': null,
  });
  const installed = project.path('node_modules/axf-compiler');
  cpSync(join(REPOSITORY, 'package.json'), join(installed, 'package.json'));
  cpSync(join(REPOSITORY, 'dist'), join(installed, 'dist'), {
    recursive: true,
    filter: (path) => !/[\\/](cache|types)$/.test(path),
  });
  const call = () => succeeded(project.script('assert.equal(await capabilities.a(), 42)'));
  await call();
  assert.match(readdirSync(join(installed, 'dist/cache')).join(), /-wrappers-runtime-core\.js/);
  await call();
});
