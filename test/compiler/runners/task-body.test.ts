import { taskBodyReader } from '../../../compiler/runners/task-body';
import { assert, test } from '../../support/rig';

const taskBody = (origin, readFile) => taskBodyReader(readFile)(origin);

// Changing any word in capitals changes what `a` runs. Changing `about` or `other` does not.
const PROJECTS = {
  npm: {
    'package.json': JSON.stringify({
      description: 'about',
      scripts: {
        a: 'npm run b && BODY',
        prea: 'BEFORE',
        posta: 'AFTER',
        b: 'run-s c:*',
        'c:1': 'NEEDED',
        d: 'other',
      },
    }),
  },
  just: {
    justfile:
      "import 'more.just'\nv := w + 'VALUE'\nw := 'INNER'\nx := 'other'\nexport e := 'EXPORTED'\n# about\na p='DEFAULT': b && c\n  BODY {{v}}\nc:\n  AFTER\nd:\n  other\n",
    'more.just': 'b:\n  NEEDED\n',
  },
  task: {
    'Taskfile.yml':
      "includes: { sub: sub.yml }\nvars: { v: VALUE, x: other }\nenv: { e: EXPORTED }\ntasks:\n  a: { desc: about, deps: ['sub:b'], cmds: ['BODY {{.v}}', { defer: { task: c } }] }\n  c: AFTER\n  d: other\n",
    'sub.yml': 'tasks: { b: NEEDED }\n',
  },
  mise: {
    'mise.toml':
      'env.e = "EXPORTED"\n[tasks]\na = { description = "about", run = "BODY", depends = ["b"], depends_post = "c" }\nc.file = "c.sh"\nd = "other"\n',
    'mise-tasks/b': '#!/bin/sh\nNEEDED\n',
    'c.sh': 'AFTER',
  },
  make: {
    Makefile:
      'include more.mk\nv = VALUE $(w)\nw = INNER\nx = other\nexport e = EXPORTED\na: b x.o ## about\n\tBODY $(v)\n\t$(MAKE) c\nc:\n\tAFTER\n%.o:\n\tPATTERN\nd:\n\tother\n',
    'more.mk': 'b:\n\tNEEDED\n',
  },
};

for (const [runner, files] of Object.entries(PROJECTS)) {
  const [file] = Object.keys(files);
  const bodyAfter = (edit, task = 'a') =>
    taskBody({ runner, file, task }, (name) => files[name] && edit(files[name]));

  test(`${runner}: the body changes with what the task runs, and with nothing else`, () => {
    const before = bodyAfter((text) => text);
    for (const word of Object.values(files)
      .join()
      .match(/\b(?!MAKE)[A-Z]{4,}\b/g))
      assert.notEqual(bodyAfter((text) => text.replace(word, 'changed')) ?? before, before, word);
    assert.equal(
      bodyAfter((text) => text.replace(/about|other/g, 'changed')),
      before,
    );
    assert.equal(
      bodyAfter((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`),
      before,
    );
  });

  test(`${runner}: a task that is absent or unreadable has no body`, () => {
    assert.equal(
      bodyAfter((text) => text, 'absent'),
      undefined,
    );
    assert.equal(
      bodyAfter(() => undefined),
      undefined,
    );
    assert.equal(
      bodyAfter(() => '[{"'),
      undefined,
    );
  });
}

test('nor has a task of an unknown runner', () => {
  assert.equal(
    taskBody({ runner: 'rake', file: 'Rakefile', task: 'a' }, () => 'a'),
    undefined,
  );
});
