// Each mistake in the short form or in a flow gets a placed error that says what to write.
import { assert, once, Project, test } from '../../support/rig';
import { moduleOf } from '../../support/short-form';

const arg = (spec) => ({ run: 'tool {a}', args: { a: spec } });
const line = (run, args = { a: 'string' }) => ({ run, args });
const flow = (steps, fields = {}) => ({ steps, sideEffects: 'write', ...fields });
const PARTS = {
  text: { run: 'tool' },
  typed: {
    run: 'tool',
    outputSchema: {
      type: 'object',
      properties: { n: { type: 'integer' } },
      additionalProperties: false,
    },
  },
  takes: { run: 'tool {n}', args: { n: 'integer' } },
  words: { run: 'tool {word}', args: { word: 'string' } },
  removes: { run: 'tool', sideEffects: 'destructive' },
  sketch: { run: 'tool', lifecycleState: 'draft' },
};

const ANY_HELP = /\w/;
const MISTAKES = [
  [arg('int'), 'invalid-args', /integer/],
  [arg('string?'), 'invalid-args', /end of the key/],
  [arg('boolean'), 'invalid-args', /boolean = false/],
  [arg('integer = ten'), 'invalid-default', ANY_HELP],
  [arg('string = two words'), 'invalid-args', /double quotes/],
  [arg('string = $1'), 'invalid-args', /= \$NAME/],
  [arg('string | integer'), 'invalid-args', /JSON Schema/],
  [arg('string = -x'), 'invalid-default', /allowDash/],
  [arg('a | b = c'), 'invalid-default', ANY_HELP],
  [line('tool {b}'), 'invalid-run', ANY_HELP],
  [line("tool '{a}'"), 'invalid-run', /double quotes/],
  [line('tool {a} | less'), 'invalid-run', /`script`/],
  [line('tool {a} && other'), 'invalid-run', /list of lines/],
  [line('tool *.ts {a}'), 'invalid-run', /`script`/],
  [line('tool $HOME {a}'), 'invalid-run', /= \$DEST/],
  [line('CI=1 tool {a}'), 'invalid-run', /"env": \{ "CI"/],
  [line('cd sub {a}'), 'invalid-run', /"cwd"/],
  [line('tool “{a}”'), 'invalid-run', /plain ones/],
  [line('tool "{a}'), 'invalid-run', /close it/],
  [line('tool [-n {a}'), 'invalid-run', /close the group/],
  [line('tool {a}', { 'a?': 'string' }), 'invalid-run', /in a group/],
  [line('tool [{a?} -x]'), 'invalid-run', /when it has a value/],
  [line('{a} x'), 'invalid-run', ANY_HELP],
  [line('env X=1 {a}'), 'invalid-run', ANY_HELP],
  ...[
    'env -u A {a}',
    'timeout -s KILL 5 {a}',
    'sudo -u root {a}',
    'xargs -I % {a}',
    'nice -n 5 env {a}',
    'npx -p {a} tool',
    'env -S {a} tool',
    'node --import {a} x.js',
    'npx -c {a}',
    'bash --rcfile a.sh -c {a}',
    'node --env-file .env.local -e {a}',
    'watch -n 1 ls {a}',
    'docker exec box bash -euo pipefail -c {a}',
  ].map((run) => [line(run), 'invalid-run', ANY_HELP]),
  [line('tool "$HOME" {a}'), 'invalid-run', /single quotes/],
  [line('tool -o {a} file', { a: 'string[] = []' }), 'invalid-default', /in a group/],
  [line('tool', { path: 'secret' }), 'invalid-args', /rename it/],
  [{ run: 'tool', unless: '.env' }, 'invalid-value', /\{"exists":".env"\}/],
  [{ run: 'tool', needs: 'text' }, 'invalid-value', /\["build","test"\]/],
  [{ run: 'tool', deps: ['text'] }, 'unknown-key', /`needs`/],
  [{ executionTarget: { handler: 'echo.say' }, envFile: '.env' }, 'invalid-target', /remove it/],
  [flow([['text']]), 'invalid-value', /parallel/],
  [flow([{ call: 'words', args: { word: '-x' } }]), 'invalid-wiring', /allowDash/],
  [line('sh -c "echo {a}"'), 'invalid-run', /script/],
  [line('node -e "f({a})"'), 'invalid-run', ANY_HELP],
  [line('ssh host ls {a}'), 'invalid-run', ANY_HELP],
  [{ script: 'echo {a}', args: { a: 'string' } }, 'invalid-script', /\$ARG_A/],
  [{ script: 'echo $ARG_B', args: { a: 'string' } }, 'invalid-script', /gets ARG_A/],
  [flow(['txet']), 'unknown-step', /text/],
  [flow(['takes']), 'invalid-wiring', ANY_HELP],
  [flow([{ call: 'takes', args: { m: 1, n: 1 } }]), 'invalid-wiring', ANY_HELP],
  [flow([{ call: 'takes', args: { n: 'one' } }]), 'invalid-wiring', ANY_HELP],
  [flow([{ call: 'takes', args: { n: '{none}' } }]), 'invalid-wiring', ANY_HELP],
  [
    flow([
      { call: 'text', as: 't' },
      { call: 'takes', args: { n: '{t}' } },
    ]),
    'invalid-wiring',
    ANY_HELP,
  ],
  [
    flow([
      { call: 'typed', as: 't' },
      { call: 'takes', args: { n: '{t.m}' } },
    ]),
    'invalid-wiring',
    ANY_HELP,
  ],
  [flow([{ parallel: [{ call: 'text', as: 't' }, { run: 'tool {t}' }] }]), 'invalid-run', ANY_HELP],
  [
    flow([{ call: 'words', args: { word: '{s}' } }], { args: { s: 'secret' } }),
    'invalid-wiring',
    ANY_HELP,
  ],
  [flow(['removes']), 'unsafe-flow', /destructive/],
  [flow(['sketch']), 'unsafe-flow', ANY_HELP],
  [{ run: 'tool', needs: ['removes'] }, 'unsafe-flow', /destructive/],
  [{ run: 'tool', finally: ['removes'] }, 'unsafe-flow', /destructive/],
];

const report = once(() => {
  const files = MISTAKES.map(([fields], index) => [
    `manifests/m${index}.json`,
    {
      id: `workspace.m${index}`,
      summary: 's',
      sideEffects: 'read',
      lifecycleState: 'active',
      ...fields,
    },
  ]);
  return new Project({ ...moduleOf(PARTS), ...Object.fromEntries(files) }).json('build');
});

for (const [index, [fields, code, help]] of MISTAKES.entries()) {
  test(`${JSON.stringify(fields)} is ${code}`, async () => {
    const found = (await report()).diagnostics.filter(
      ({ file }) => file === `manifests/m${index}.json`,
    );
    assert.deepEqual(
      found.map((one) => [one.severity, one.code]),
      [['error', code]],
    );
    assert.ok(found[0].line > 1);
    assert.match(found[0].help ?? '', help);
  });
}

test('an argument is no mistake where a wrapper or a script takes it as data', async () => {
  const lines = [
    'npx prettier -c {a}',
    'bash a.sh -c {a}',
    'bun run build -e {a}',
    'timeout {a} tool',
    'sudo -u {a} tool',
    'nice -n {a} tool',
    'xargs -n {a} tool',
    'watch -n {a} ls',
    'node --import tsx a.ts {a}',
  ];
  await new Project(
    moduleOf(Object.fromEntries(lines.map((run, at) => [`c${at}`, line(run)]))),
  ).build();
});

async function refusal(capabilities) {
  const project = new Project(moduleOf(capabilities));
  const { diagnostics } = await project.json('build');
  assert.ok(!project.has('generated'));
  return diagnostics;
}

/** Each level starts the one below it `width` times. */
const levels = (depth, width) =>
  Object.fromEntries(
    Array.from({ length: depth + 1 }, (_, level) => [
      `f${level}`,
      level === 0 ? { run: 'tool' } : { steps: Array(width).fill(`f${level - 1}`) },
    ]),
  );

test('a cycle is shown whole, through steps, needs and `finally`', async () => {
  const [first] = await refusal({
    a: { steps: ['b'] },
    b: { run: 'tool', needs: ['c'] },
    c: { run: 'tool', finally: ['a'] },
  });
  assert.equal(first.code, 'flow-cycle');
  assert.match(first.message, /a → .*b → .*c → .*a/);
});

test('32 flows inside one another build, and 33 do not', async () => {
  await new Project(moduleOf(levels(32, 1))).build();
  assert.deepEqual(
    (await refusal(levels(33, 1))).map(({ code }) => code),
    ['limit-exceeded'],
  );
});

test('a flow of a billion steps, or 3,000 deep, is refused without being unfolded', async () => {
  for (const capabilities of [levels(30, 2), levels(3000, 1), levels(1, 10_001)])
    assert.equal((await refusal(capabilities))[0].code, 'limit-exceeded');
});
