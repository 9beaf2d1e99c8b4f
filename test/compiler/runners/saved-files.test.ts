import { watch } from 'node:fs';
import { folderWith, imported } from '../../support/importing';
import { assert, posixTest, test } from '../../support/rig';

const FILES = {
  'package.json': '{\n  "scripts": { "café": "echo é" }\n}\n',
  justfile: '# Café\na x="1": \\\n  b\n  echo {{x}}\nb:\n',
  'Taskfile.yml': "version: '3'\ntasks:\n  a:\n    desc: Café\n",
  'mise.toml': '[tasks.a]\ndescription = "Café"\n',
  Makefile: 'a: \\\n  b ## Café\n\techo\n',
};
const savedAs = (change) =>
  Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, change(text)]));

test('a BOM and CRLF change nothing', async () => {
  const clean = await imported(FILES);
  const windows = await imported(savedAs((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`));
  assert.equal(clean.report.added.length, 6);
  assert.deepEqual(windows.snapshot('manifests'), clean.snapshot('manifests'));
});

for (const [form, change, cause] of [
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le'), /UTF-16/],
  ['a code page', (text) => Buffer.from(text, 'latin1'), /not UTF-8/],
  ['a merge conflict', (text) => `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> other\n`, /line 1/],
]) {
  test(`${form} is reported for each file`, async () => {
    const { exit, unreadable, added } = await folderWith(savedAs(change)).json('import');
    // make itself takes any bytes.
    const isRead = (name) => name === 'Makefile' && form === 'a code page';
    assert.deepEqual(
      [exit, added.map(({ file }) => file), unreadable.map(({ file }) => file)],
      [1, Object.keys(FILES).filter(isRead), Object.keys(FILES).filter((name) => !isRead(name))],
    );
    for (const { message } of unreadable) assert.match(message, cause);
  });
}

test('the tasks of an unreadable file have not gone, and other files are still imported', async () => {
  const project = await imported({ Makefile: 'a:\n' });
  const { exit, gone, added, unreadable } = await project
    .write({ Makefile: 'a:\n    echo\n', justfile: 'b:\n' })
    .json('import');
  assert.deepEqual([exit, gone, added.length], [1, [], 1]);
  assert.match(unreadable[0].message, /line 2: .*start with a tab/);
});

posixTest(
  'a killed import leaves each file old or new, and the next one finishes the job',
  async () => {
    const project = await imported(FILES);
    project.write({
      Makefile: `${FILES.Makefile}c:\n`,
      justfile: `${FILES.justfile}c:\n`,
      'mise.toml': `${FILES['mise.toml']}[tasks.c]\n`,
    });
    const before = project.snapshot('manifests');
    await project.axf('import');
    const after = project.snapshot('manifests');
    for (const events of [1, 2, 4, 7]) {
      project.write({ manifests: null }).write(before);
      const running = project.axf('import');
      let seen = 0;
      const watcher = watch(
        project.path('manifests'),
        () => ++seen === events && running.child.kill('SIGKILL'),
      );
      await running;
      watcher.close();
      for (const name of Object.keys(before))
        assert.ok([before[name], after[name]].includes(project.read(name)), name);
      assert.equal((await project.axf('import')).code, 0);
      for (const name of Object.keys(after)) assert.equal(project.read(name), after[name]);
    }
  },
);

test('a non-breaking space is named', async () => {
  const { unreadable } = await folderWith({
    'mise.toml': 'tasks.a =\u00a0"x"',
    'Taskfile.yml': 'version:\u00a03\ntasks: {}',
  }).json('import');
  assert.equal(
    unreadable.filter(({ message }) => /line 1 has a non-breaking space/.test(message)).length,
    2,
  );
});
