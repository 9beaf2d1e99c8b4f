import { join } from 'node:path';
import {
  assert,
  built,
  manifest,
  nodeScript,
  once,
  Project,
  scratchFolder,
  succeeded,
  test,
} from '../../support/rig';

const NAMES = ['a', 'b', 'c'];
/** Each capability prints the version of the manifest that it was compiled from. */
const version = (number, names = NAMES) => ({
  'manifests/tool.module.json': {
    module: 'workspace.tool',
    capabilities: Object.fromEntries(
      names.map((name) => [
        name,
        {
          ...manifest('', {
            summary: `v${number}`,
            executionTarget: nodeScript(`console.log("v${number}")`),
          }),
          id: undefined,
        },
      ]),
    ),
  },
});
const second = once(() => built(version(2, ['a', 'b', 'd'])));
const first = once(() => built(version(1)));
const copyOfFirst = async () => new Project((await first()).snapshot('.'));

/** Makes the build die, or find the disk full, at its nth change to the disk. */
const FAULT = `const fs = require('node:fs');
let left = Number(process.env.STEP);
for (const name of ['writeFileSync', 'renameSync', 'rmSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if (left-- !== 0) return real(path, ...rest);
    if (name === 'writeFileSync') real(path, rest[0].slice(0, 20));
    if (process.env.FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  };
}`;

async function assertRightOrRefused(project, expected) {
  const [list, ...runs] = await Promise.all(
    ['list', 'run tool a', 'run tool c', 'run tool d'].map((line) => project.json(line)),
  );
  for (const { data, error } of runs)
    assert.match(
      data ?? error.code,
      new RegExp(`^(${expected}\n|stale_catalog|missing_catalog|unknown_capability)$`),
    );
  assert.match(
    list.error?.code ?? list.capabilities.map(({ summary }) => summary).join(),
    new RegExp(`^(${expected},${expected},${expected}|stale_catalog|missing_catalog)$`),
  );
}

test(
  'a build that is killed at any step gives no wrong run, and the next repairs it',
  async () => {
    let step = 0;
    for (let isKilled = true; isKilled; step += 2) {
      const project = (await copyOfFirst()).write({
        ...version(2, ['a', 'b', 'd']),
        'fault.cjs': FAULT,
      });
      isKilled =
        (
          await project.axf('build', {
            env: { NODE_OPTIONS: '--require ./fault.cjs', FAULT: 'kill', STEP: `${step}` },
          })
        ).code !== 0;
      await assertRightOrRefused(project, 'v2');
      await assertRightOrRefused(project.write(version(1)), 'v1');
      await project.write(version(2, ['a', 'b', 'd'])).build();
      assert.deepEqual(project.snapshot(), (await second()).snapshot(), `killed at step ${step}`);
    }
    assert.ok(step > 10, 'the fault was never reached');
  },
  { timeoutMs: 300_000 },
);

test('a full disk leaves the previous build whole', async () => {
  const project = (await copyOfFirst()).write({ ...version(2), 'fault.cjs': FAULT });
  const { diagnostics } = await project.json('build', {
    env: { NODE_OPTIONS: '--require ./fault.cjs', FAULT: 'full', STEP: '3' },
  });
  assert.match(diagnostics[0].message, /no space left/);
  assert.deepEqual(project.snapshot(), (await first()).snapshot());
});

test('builds at once agree, and calls during them are right or refused', async () => {
  const project = (await copyOfFirst()).write(version(2, ['a', 'b', 'd']));
  let isBuilding = true;
  const builds = Promise.all([1, 2, 3].map(() => project.build())).finally(() => {
    isBuilding = false;
  });
  while (isBuilding) await assertRightOrRefused(project, 'v2');
  await builds;
  assert.deepEqual(project.snapshot(), (await second()).snapshot());
});

for (const [damage, change] of Object.entries({
  truncated: (text) => text.slice(0, text.length / 2),
  emptied: () => '',
  'replaced by other JSON': () => '[1]',
  altered: (text) => text.replaceAll('v1', 'v9').replaceAll('manifests/', 'manifesto/'),
  'of another format version': (text) => text.replace(/(formatVersion"?: ?)\d+/, '$199'),
})) {
  test(`generated files that are ${damage} are refused, and rebuilt`, async () => {
    const project = await copyOfFirst();
    const original = project.snapshot();
    const damaged = (names) =>
      Object.fromEntries(names.map((name) => [name, change(original[name])]));
    project.write(damaged(Object.keys(original).filter((name) => name.endsWith('.json'))));
    for (const line of ['run tool a', 'inspect tool a', 'list']) {
      const { error } = await project.json(line);
      assert.match(error.code, /^(missing|stale)_catalog$/, line);
      assert.match(error.hint, /axf build/);
    }
    await succeeded(
      project.script("await assert.rejects(capabilities.tool.a(), { hint: 'run `axf build`' })"),
    );
    // Outside axf's own folder, a file that has nothing of axf in it is another tool's.
    const isOwn = (name) => name.includes('/axf/') || !damage.includes('other JSON');
    project.write(original).write(damaged(Object.keys(original).filter(isOwn)));
    assert.deepEqual((await project.build()).snapshot(), original);
  });
}

test('a lost entry is named', async () => {
  const project = (await copyOfFirst()).write({ 'generated/axf/workspace.tool.a.json': null });
  assert.match(
    (await project.json('run tool a')).error.message,
    /workspace\.tool\.a\.json is missing/,
  );
  assert.ok((await project.build()).has('generated/axf/workspace.tool.a.json'));
});

test("after a build too, another tool's file is refused and kept, and axf's own wreck is repaired", async () => {
  const project = await copyOfFirst();
  const original = project.snapshot();
  for (const name of ['catalog.json', 'index.mjs', 'index.d.mts'].map(
    (base) => `generated/${base}`,
  )) {
    for (const text of ['{ "capabilities": ["theirs"] }\n', 'export default 1;\n']) {
      const { diagnostics } = await project.write({ [name]: text }).json('build');
      assert.deepEqual(
        [diagnostics.map(({ code, file }) => `${code} ${file}`), project.read(name)],
        [[`foreign-file ${name}`], text],
      );
    }
    const own = original[name];
    for (const wreck of [
      `<<<<<<< ours\n${own}=======\n${own}>>>>>>> theirs\n`,
      '\0'.repeat(own.length),
      own.slice(0, 5),
    ])
      assert.deepEqual((await project.write({ [name]: wreck }).build()).snapshot(), original);
  }
});

test('a project builds and runs in a folder whose name holds glob syntax or a backslash', async () => {
  for (const name of ['a[b]{c,d}(e)!', ...(process.platform === 'win32' ? [] : ['a\\b', '*'])]) {
    const project = await new Project(version(1), join(scratchFolder(), name)).build();
    assert.deepEqual(project.snapshot(), (await first()).snapshot());
    for (const line of ['run tool a', 'list']) await succeeded(project.axf(line));
  }
});
