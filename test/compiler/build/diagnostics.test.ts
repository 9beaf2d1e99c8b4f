import { CODES } from '../../../compiler/diagnostics/codes';
import { argsSchema, assert, manifest, manifests, once, Project, test } from '../../support/rig';

const text = { type: 'string' };
const target = (executionTarget) => ({ executionTarget });
const schema = (value) => ({ argsSchema: argsSchema({ value }) });

/** The fields of one manifest, then the one diagnostic that it gets. */
const MANIFESTS = [
  [
    { sumary: 'x', summary: undefined },
    'unknown-key',
    '`sumary` is not a known key',
    'did you mean `summary`?',
  ],
  [{ sideEffects: undefined }, 'missing-key', '`sideEffects` is required'],
  [{ summary: ' ' }, 'invalid-value', '`summary` must not be empty'],
  [
    { sideEffects: 'Read' },
    'invalid-value',
    '`sideEffects` must be "none", "read", "write", "destructive" or "unknown"',
    'did you mean `read`?',
  ],
  [{ timeoutMs: '5s' }, 'invalid-value', '`timeoutMs` must be an integer'],
  [
    { recommendedFor: ['Session Start'] },
    'invalid-value',
    '`recommendedFor[0]` must be a lower-case kebab word, such as `my-name`',
  ],
  [
    { id: 'repo.runTests' },
    'invalid-id',
    '`repo.runTests` is not a valid ID',
    'did you mean `workspace.repo.run-tests`?',
  ],
  [{ id: 'toolspace.alone' }, 'invalid-id', /not a valid ID/],
  [{ scope: 'global' }, 'invalid-id', /`scope` must be the first part/],
  [{ id: 'workspace.global.x' }, 'reserved-path', /starts like a full ID/],
  [{ sideEffects: 'unknown' }, 'unknown-side-effects', /is active/],
  [
    { policies: ['require_confirmaton'] },
    'unknown-policy',
    'there is no policy `require_confirmaton`',
    'did you mean `require_confirmation`?',
  ],
  [{ policies: ['require_read_only'], sideEffects: 'write' }, 'not-read-only', /must be read-only/],
  [{ writes: ['./'] }, 'invalid-sandbox', /is or holds the execution root/],
  [{ writes: ['~/'] }, 'invalid-sandbox', /is the home folder/],
  [{ writes: ['a', '.git/hooks'] }, 'invalid-sandbox', /overlaps .git/],
  [{ writes: ['generated/more'] }, 'invalid-sandbox', /overlaps generated/],
  [{ writes: ['manifests'] }, 'invalid-sandbox', /overlaps manifests/],
  [{ writes: ['a'], sandbox: false }, 'invalid-sandbox', /which confines it/],
  [{ policies: ['require_sandbox'], sandbox: false }, 'invalid-sandbox', /policy require_sandbox/],
  ...['../up', 'dist/**', 'a\\b', ' a', 'a ', '', '~user/a', 'C:/a', '{root}/a', '$HOME/a'].map(
    (folder) => [
      { writes: [folder] },
      'invalid-value',
      /must be a folder under the execution root/,
    ],
  ),
  [{ sandbox: true }, 'invalid-value', /`sandbox` must be false/],
  [{ adapterType: 'internal' }, 'invalid-target', /must be "cli"/],
  [target({ command: 'git ' }), 'invalid-value', /start or end with a space/],
  [target({}), 'invalid-target', /needs a `command`/],
  [
    target({ command: 'a', target: { path: 'axf.workspace.json' } }),
    'invalid-target',
    /`command` and `target` together/,
  ],
  [target({ command: 'a', launcher: { command: 'sh' } }), 'invalid-target', /needs a `target`/],
  [
    target({ command: 'a', cwd: 5 }),
    'invalid-value',
    '`executionTarget.cwd` must be a string or an object',
  ],
  [
    target({ command: 'a', cwd: { path: 'a', relativeTo: 'framework' } }),
    'invalid-value',
    '`executionTarget.cwd.relativeTo` must be "workspace" or "process"',
  ],
  [
    target({ command: 'a', args: ['b', 5] }),
    'invalid-value',
    '`executionTarget.args[1]` must be a string or an object',
  ],
  [target({ command: 'a', args: ['\0'] }), 'invalid-target', /NUL/],
  [
    target({ command: 'a', env: { A: 1 } }),
    'invalid-value',
    '`executionTarget.env.A` must be a string',
  ],
  [
    target({ target: { path: 5 } }),
    'invalid-value',
    '`executionTarget.target.path` must be a string',
  ],
  [target({ target: { path: '/bin/sh' } }), 'invalid-target', /is absolute/],
  [target({ target: { path: 'C:/x.exe' } }), 'invalid-target', /is absolute/],
  [target({ target: { path: 'a/../../b' } }), 'invalid-target', /climbs out/],
  [target({ target: { path: 'a', relativeTo: 'pack' } }), 'invalid-target', /not in a pack/],
  [target({ target: { path: 'not-built-yet' } }), 'missing-target', /does not exist/],
  [target({ handler: 'echo.sya' }), 'unknown-handler', /no built-in/, 'did you mean `echo.say`?'],
  [target({ handler: 'echo.say', cwd: 'a' }), 'invalid-target', /starts no process/],
  [
    target({ command: 'a', args: [{ arg: 'nope' }] }),
    'invalid-arg-map',
    '`nope` is not an argument',
  ],
  [{ argsSchema: { type: 'array' } }, 'invalid-schema', /must describe an object/],
  [
    { argsSchema: argsSchema({ name: text }, ['nmae']) },
    'invalid-schema',
    /required but not declared/,
    'did you mean `name`?',
  ],
  [
    { argsSchema: { $schema: 'http://json-schema.org/draft-04/schema#' } },
    'unsupported-schema',
    /only JSON Schema 2020-12 and draft-07/,
  ],
  [
    schema({ type: 'int' }),
    'invalid-schema',
    /`argsSchema.properties.value.type` must be "string", .* or an array/,
  ],
  [schema({ ...text, required: true }), 'invalid-schema', /required` must be an array/],
  [schema({ pattern: '(' }), 'invalid-schema', /not a JavaScript regular expression/],
  [schema({ items: [text] }), 'invalid-schema', /one schema, not a list/],
  [schema({ $ref: '#/$defs/nope' }), 'invalid-schema', /points at nothing/],
  [schema({ anyOf: [{ $ref: '#/properties/value' }] }), 'invalid-schema', /without end/],
  [schema({ $ref: './other.json' }), 'unsupported-schema', /only local references/],
  [schema({ $dynamicRef: '#a' }), 'unsupported-schema', /cannot be enforced/],
  [
    schema({ allOf: [{}], unevaluatedProperties: false }),
    'unsupported-schema',
    /cannot be enforced/,
  ],
  [
    schema({ ...text, maxLenght: 3 }),
    'ignored-keyword',
    /checks nothing/,
    'did you mean `maxLength`?',
  ],
  [
    schema({ ...text, default: 5 }),
    'invalid-default',
    'this value would be refused: `value` must be a string',
  ],
  [
    { ...schema(text), defaults: { vaule: 'x' } },
    'unknown-default',
    /takes no `vaule`/,
    'did you mean `value`?',
  ],
  [
    { ...schema({ ...text, writeOnly: true, default: 's3cret' }), argMap: { value: { env: 'A' } } },
    'secret-default',
    /is a secret/,
  ],
  [schema({ ...text, writeOnly: true }), 'secret-in-argv', /`ps` shows it/],
  [
    { ...schema(text), argMap: { value: { position: 0, flag: '-v' } } },
    'invalid-arg-map',
    '`flag` does not go with `position`',
  ],
  [{ ...schema(text), argMap: { value: { rest: true } } }, 'invalid-arg-map', /array of strings/],
  [
    { ...schema(text), argMap: { value: 'v' } },
    'invalid-value',
    /must be one word that starts with `-`/,
  ],
  [
    { ...schema(text), argMap: { vaule: '-v' } },
    'unused-arg-map',
    /not in `argsSchema`/,
    'did you mean `value`?',
  ],
  [
    { argsSchema: argsSchema({ dryRun: text, dry_run: text }) },
    'arg-conflict',
    '`dryRun` and `dry_run` both use the flag `--dry-run`',
  ],
  [
    { argsSchema: argsSchema({ a: text, b: text }), argMap: { a: { env: 'X' }, b: { env: 'x' } } },
    'arg-conflict',
    /the variable `X`/,
  ],
  [
    {
      argsSchema: argsSchema({
        color: { type: 'boolean', default: true },
        noColor: { type: 'boolean' },
      }),
    },
    'arg-conflict',
    /`--no-color`/,
  ],
];

/** These need the rest of the catalog to be whole. */
const REFERENCES = [
  [
    { deprecation: { reason: 'x', replacedBy: 'good' } },
    'unknown-replacement',
    /not the ID/,
    'did you mean `workspace.good`?',
  ],
  [
    {
      id: 'workspace.login',
      ...schema({ ...text, writeOnly: true }),
      argMap: { value: { env: 'A' } },
      examples: ['axf run login --value "$A"', 'axf run login --value hunter2'],
    },
    'secret-in-example',
    /gives a secret a value/,
  ],
  [
    { examples: ['axf run godo'] },
    'invalid-example',
    /no capability `godo`/,
    'did you mean `good`?',
  ],
  [
    { examples: ["axf run good --count 'two words'"] },
    'invalid-example',
    /`count` must be an integer/,
  ],
  [{ examples: ['axf run good --yes'] }, 'invalid-example', /only before the path/],
  MANIFESTS.splice(
    MANIFESTS.findIndex(([, code]) => code === 'unused-arg-map'),
    1,
  )[0],
];

/** The text of one file, then its diagnostic and where that points. */
const TEXTS = [
  ['', 'invalid-json', 'the file is empty', '1:1'],
  ['{\n  "id": "a"\n  "summary": "b" }', 'invalid-json', 'a comma is missing before this', '3:3'],
  ['{ “id”: 1 }', 'invalid-json', /smart quotes/, '1:3'],
  ["{ 'id': 1 }", 'invalid-json', /double quotes/, '1:3'],
  ['{\n\u00a0"id": 1 }', 'invalid-json', /non-breaking space/, '2:1'],
  ['{ "id": "C:\\dir" }', 'invalid-json', /backslash/, '1:9'],
  ['{\n<<<<<<< HEAD\n}', 'invalid-json', /merge conflict/, '2:1'],
  ['[]', 'invalid-value', 'the file must be an object', '1:1'],
  [
    '{ "toolspace": "a", "moduleMounts": {} }',
    'invalid-value',
    /does not end in \.mount\.json/,
    '1:1',
  ],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'bad-encoding', /UTF-16/, '1:1'],
  [Buffer.from('{"summary":"café"}', 'latin1'), 'bad-encoding', /not UTF-8/, '1:1'],
  [
    JSON.stringify(manifest('workspace.twice')).replace('{', '{"summary":"a",\n'),
    'duplicate-key',
    '`summary` is given twice',
    '2:24',
  ],
  [
    JSON.stringify(manifest('workspace.big')).replace('{', '{"x-n":9007199254740993,'),
    'inexact-number',
    /too large/,
    '1:8',
  ],
  ['['.repeat(100_000), 'limit-exceeded', /64 levels/, '1:65'],
  [' '.repeat(2 ** 20 + 1), 'limit-exceeded', /1 MiB/, '1:1'],
];

const good = manifest('workspace.good', {
  argsSchema: argsSchema({ count: { type: 'integer' } }),
  examples: [
    'git log',
    'axf run good --count $N',
    'axf run --yes good --count 1 --json 2>&1 | jq .',
    'axf run good --args - < in.json',
    'axf run good --help',
  ],
  'x-team': { any: 'thing' },
});
const filesOf = (cases, prefix) =>
  Object.fromEntries(
    cases.map(([fields], index) => [
      `manifests/${prefix}${index}.json`,
      manifest(`workspace.${prefix}${index}`, fields),
    ]),
  );
const broken = once(() =>
  new Project({
    ...filesOf(MANIFESTS, 'm'),
    ...Object.fromEntries(TEXTS.map(([content], index) => [`manifests/t${index}.json`, content])),
  }).json('build'),
);
const dangling = once(() =>
  new Project({ ...filesOf(REFERENCES, 'r'), ...manifests(good) }).json('build'),
);

function assertOnly({ diagnostics }, file, code, message) {
  const found = diagnostics.filter((one) => one.file === file);
  assert.deepEqual(
    found.map((one) => one.code),
    [code],
    JSON.stringify(found.map((one) => one.message)),
  );
  assert.equal(found[0].severity, CODES[code].severity);
  if (typeof message === 'string') assert.equal(found[0].message, message);
  else assert.match(found[0].message, message);
  return found[0];
}

for (const [cases, prefix, report] of [
  [MANIFESTS, 'm', broken],
  [REFERENCES, 'r', dangling],
]) {
  for (const [index, [fields, code, message, help]] of cases.entries()) {
    test(`${code}: ${JSON.stringify(fields)}`, async () => {
      const found = assertOnly(await report(), `manifests/${prefix}${index}.json`, code, message);
      if (help) assert.equal(found.help, help);
    });
  }
}

for (const [index, [, code, message, position]] of TEXTS.entries()) {
  test(`${code}: ${message}`, async () => {
    const { line, column } = assertOnly(await broken(), `manifests/t${index}.json`, code, message);
    assert.equal(`${line}:${column}`, position);
  });
}

test('sound examples and x- keys pass, and a secret default is not printed', async () => {
  assert.deepEqual(
    (await dangling()).diagnostics.filter(({ file }) => file.includes('good')),
    [],
  );
  assert.doesNotMatch(JSON.stringify(await broken()), /s3cret/);
  assert.deepEqual([(await broken()).ok, (await broken()).exit], [false, 1]);
});

test('one pass finds every problem of a file', async () => {
  const fields = {
    timeoutMs: 0,
    colour: 1,
    executionTarget: {},
    defaults: { a: 1 },
    outputSchema: { $ref: '#/x' },
  };
  const { diagnostics } = await new Project({ 'manifests/a.json': manifest('Bad', fields) }).json(
    'build',
  );
  assert.deepEqual(
    diagnostics.map(({ code }) => code),
    [
      'invalid-id',
      'invalid-target',
      'invalid-value',
      'unknown-key',
      'unknown-default',
      'invalid-schema',
    ],
  );
});

test('a diagnostic shows its place, the other file and the fix', async () => {
  const project = new Project({
    'manifests/echo.json': manifest('global.echo.say', {
      executionTarget: { handler: 'echo.say' },
    }),
    'manifests/toy.mount.json': `{ "toolspace": "toy", "moduleMounts": { "echo": {
      "source": "global.echo", "capabilities": ["say"],
      "defaults": { "prefx": "[toy]" } } } }`,
  });
  assert.deepEqual(await project.axf('build'), {
    code: 1,
    signal: null,
    stdout: '',
    stderr: `error[unknown-default]: no capability mounted from \`global.echo\` takes \`prefx\`
  manifests/toy.mount.json:3:21
  3 │       "defaults": { "prefx": "[toy]" } } } }
    │                     ^^^^^^^
  note: \`global.echo.say\` is declared here
  manifests/echo.json:2:9
  2 │   "id": "global.echo.say",
    │         ^^^^^^^^^^^^^^^^^
  help: did you mean \`prefix\`?

1 error; nothing was written
`,
  });
});

for (const [workspace, code] of [
  [{ outdir: 'x' }, 'unknown-key'],
  [{ outDir: '../up' }, 'invalid-value'],
  [{ outDir: 'generated ' }, 'invalid-value'],
  [{ outDir: '.' }, 'invalid-value'],
  [{ sandbox: { allways: true } }, 'unknown-key'],
  [{ sandbox: { writes: ['../up'] } }, 'invalid-value'],
  [{ include: 'manifests/*.json' }, 'invalid-value'],
  [{ include: ['/etc/*.json'] }, 'invalid-value'],
  [{ prefer: ['workspace.nope'] }, 'invalid-prefer'],
  [{ packs: ['not-installed'] }, 'invalid-pack'],
]) {
  test(`${code}: the workspace ${JSON.stringify(workspace)}`, async () => {
    assertOnly(
      await new Project({ 'axf.workspace.json': workspace }).json('build'),
      'axf.workspace.json',
      code,
      /./,
    );
  });
}
