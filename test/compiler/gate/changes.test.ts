// One capability for each kind of change, so that one comparison judges them all.
import { argsSchema, assert, manifest, manifests, once, test } from '../../support/rig';
import { codes, commit, repository } from './support';

const text = { type: 'string' };
const whole = { type: 'integer' };
const path = { type: 'string', format: 'workspace-path' };
const args = (properties, required = [], more = {}) => ({
  argsSchema: argsSchema(properties, required),
  ...more,
});
const arg = (schema, more = {}) => args({ a: schema }, [], more);
const output = (properties, required = []) => ({ outputSchema: argsSchema(properties, required) });
const closed = (properties, required = []) => ({
  ...argsSchema(properties, required),
  additionalProperties: false,
});
const state = (lifecycleState, more = {}) => ({ lifecycleState, ...more });
const target = (more) => ({ executionTarget: { command: 'node', ...more } });
const launched = (command) => ({
  executionTarget: { target: { path: 'tool.js' }, launcher: { command } },
});
const tree = (leaf, name = 'node') => ({
  argsSchema: {
    ...argsSchema({ a: { $ref: `#/$defs/${name}` } }),
    $defs: {
      [name]: argsSchema({ leaf, children: { type: 'array', items: { $ref: `#/$defs/${name}` } } }),
    },
  },
});
const tagged = (kind, value) => closed({ kind: { const: kind }, value }, ['kind']);
const viaEnv = { argMap: { a: { env: 'A' } } };
const places = (...names) => ({
  argMap: Object.fromEntries(names.map((name, position) => [name, { position }])),
});

const CASES = {
  same: [arg(text), arg(text), []],
  removed: [{}, null, ['capability-removed']],
  'removed-deprecated': [state('deprecated'), null, ['capability-retired']],
  'removed-draft': [state('draft'), null, ['capability-retired']],
  demoted: [{}, state('reviewed'), ['capability-demoted']],
  deprecated: [
    {},
    state('deprecated', { deprecation: { reason: 'old' } }),
    ['capability-deprecated'],
  ],
  promoted: [state('draft'), state('reviewed'), ['capability-promoted']],
  released: [state('reviewed'), {}, ['capability-released']],
  'new-draft': [null, state('draft'), ['capability-added']],
  'new-active': [null, {}, ['arrives-active']],
  'new-deprecated': [null, state('deprecated'), ['arrives-active']],
  unprotected: [state('reviewed', arg(text)), state('reviewed'), ['unprotected-change']],
  'deprecated-is-protected': [
    state('deprecated', arg(text)),
    state('deprecated'),
    ['argument-removed'],
  ],

  'arg-removed': [args({ a: text }, ['a']), {}, ['argument-removed']],
  'arg-with-default-removed': [arg({ ...text, default: 'x' }), {}, ['argument-removed']],
  'arg-added': [{}, arg(text), ['argument-added']],
  'arg-added-required': [{}, args({ a: text }, ['a']), ['argument-required']],
  'arg-added-with-default': [
    {},
    args({ a: text }, ['a'], { defaults: { a: 'x' } }),
    ['argument-added', 'default-sent'],
  ],
  'arg-added-on': [{}, arg({ type: 'boolean', default: true }), ['argument-added', 'default-sent']],
  'arg-added-off': [{}, arg({ type: 'boolean', default: false }), ['argument-added']],
  'hidden-arg-added': [{}, { argMap: { a: '-f' }, defaults: { a: true } }, ['default-sent']],
  'word-becomes-default': [
    { executionTarget: undefined, run: 'git log -n 10' },
    { executionTarget: undefined, run: 'git log [-n {a}]', args: { a: 'integer = 10' } },
    ['argument-added', 'target-changed'],
  ],
  'option-taken': [{}, args({ dryRun: text }), ['argument-added', 'option-shadowed']],
  'early-option-taken': [{}, args({ jobs: text }), ['argument-added']],
  'plain-word-loosened': [
    { args: { a: 'word' } },
    { args: { a: 'words' } },
    ['pattern-loosened', 'schema-unclassified'],
  ],
  'plain-word-dropped': [
    { args: { a: 'option[]' }, sideEffects: 'write' },
    { args: { a: 'string[]' }, sideEffects: 'write' },
    ['argument-widened', 'pattern-loosened'],
  ],
  'reader-pattern-dropped': [arg({ ...text, pattern: 'a' }), arg(text), ['reader-loosened']],
  'writer-pattern-dropped': [
    arg({ ...text, pattern: 'a' }, { sideEffects: 'write' }),
    arg(text, { sideEffects: 'write' }),
    ['argument-widened'],
  ],
  'reader-opened': [
    {},
    { argsSchema: { type: 'object', additionalProperties: true } },
    ['reader-loosened'],
  ],
  'released-changed': [
    state('reviewed', target({})),
    target({ command: 'rm' }),
    ['capability-released', 'changed-since-review'],
  ],
  'released-lowered': [
    state('reviewed', { sideEffects: 'write' }),
    {},
    ['capability-released', 'changed-since-review'],
  ],
  'released-reworded': [
    state('reviewed'),
    { summary: 'Other' },
    ['capability-released', 'unprotected-change'],
  ],
  'path-gains-list': [
    arg(path),
    arg({ anyOf: [path, { type: 'array', items: text }] }),
    ['path-unconfined'],
  ],
  'path-gains-type': [
    arg(path),
    arg({ ...path, type: ['string', 'array'] }),
    ['argument-widened', 'path-unconfined'],
  ],
  'path-gains-safe-list': [
    arg(path),
    arg({ anyOf: [path, { type: 'array', items: path }] }),
    ['argument-widened'],
  ],
  'list-gains-text': [
    arg({ type: 'array', items: path }),
    arg({ anyOf: [text, { type: 'array', items: path }] }),
    ['path-unconfined'],
  ],
  'object-becomes-union': [
    arg(argsSchema({ b: text, c: text }, ['b'])),
    arg({
      oneOf: [
        argsSchema({ b: text, c: text }, ['b']),
        argsSchema({ b: text, d: text }, ['b', 'd']),
      ],
    }),
    ['schema-unclassified'],
  ],
  'output-becomes-union': [
    output({ b: text }, ['b']),
    {
      outputSchema: {
        type: 'object',
        oneOf: [
          argsSchema({ b: text, c: text }, ['b', 'c']),
          argsSchema({ b: text, d: text }, ['b', 'd']),
        ],
      },
    },
    ['schema-unclassified'],
  ],
  'read-only-added': [{}, { policies: ['require_read_only'] }, []],
  'cwd-spelled-out': [target({}), target({ cwd: '.' }), []],
  'arg-gone-on-a-platform': [
    arg(text),
    arg(text, { platforms: { macos: { without: ['a'] } } }),
    ['argument-removed'],
  ],
  'arg-required': [arg(text), args({ a: text }, ['a']), ['argument-required']],
  'arg-optional': [args({ a: text }, ['a']), arg(text), ['argument-widened']],
  'required-gets-default': [
    args({ a: text }, ['a']),
    args({ a: text }, ['a'], { defaults: { a: 'x' } }),
    ['argument-widened'],
  ],
  'type-swapped': [arg(text), arg(whole), ['argument-narrowed']],
  'type-narrowed': [arg({ type: 'number' }), arg(whole), ['argument-narrowed']],
  'type-widened': [arg(whole), arg({ type: 'number' }), ['argument-widened']],
  'enum-narrowed': [arg({ enum: ['a', 'b'] }), arg({ enum: ['a'] }), ['argument-narrowed']],
  'enum-widened': [arg({ enum: ['a'] }), arg({ enum: ['b', 'a'] }), ['argument-widened']],
  'enum-dropped': [arg({ enum: ['a'] }), arg(text), ['argument-widened']],
  'bound-narrowed': [
    arg({ ...whole, maximum: 9 }),
    arg({ ...whole, exclusiveMaximum: 9 }),
    ['argument-narrowed'],
  ],
  'bound-respelled': [
    arg({ ...whole, minimum: 1 }),
    arg({ ...whole, exclusiveMinimum: 0 }),
    ['details-changed'],
  ],
  'length-widened': [
    arg({ ...text, maxLength: 2 }),
    arg({ ...text, maxLength: 3 }),
    ['argument-widened'],
  ],
  'pattern-added': [arg(text), arg({ ...text, pattern: 'a' }), ['argument-narrowed']],
  'pattern-changed': [
    arg({ ...text, pattern: 'a' }),
    arg({ ...text, pattern: 'b' }),
    ['schema-unclassified'],
  ],
  'not-changed': [arg({ not: { const: 1 } }), arg({ not: { const: 2 } }), ['schema-unclassified']],
  'deep-narrowed': [
    arg({ type: 'array', items: closed({ b: { enum: [1, 2] } }) }),
    arg({ type: 'array', items: closed({ b: { enum: [1] } }) }),
    ['argument-narrowed'],
  ],
  'recursive-narrowed': [tree({ type: 'number' }), tree(whole), ['argument-narrowed']],
  'definition-renamed': [tree(text), tree(text, 'other'), ['details-changed']],
  'made-nullable': [arg(text), arg({ anyOf: [text, { type: 'null' }] }), ['argument-widened']],
  'tagged-union-grows': [
    arg({ oneOf: [tagged('x', text)] }),
    arg({ oneOf: [tagged('y', whole), tagged('x', text)] }),
    ['argument-widened'],
  ],
  'tagged-union-narrows': [
    arg({ oneOf: [tagged('x', text), tagged('y', { type: 'number' })] }),
    arg({ oneOf: [tagged('x', text), tagged('y', whole)] }),
    ['argument-narrowed'],
  ],
  'open-object-declares': [
    arg({ type: 'object' }),
    arg(argsSchema({ b: text })),
    ['field-declared'],
  ],
  'root-closed': [
    { argsSchema: { type: 'object', additionalProperties: true } },
    {},
    ['argument-narrowed'],
  ],
  described: [arg(text), arg({ ...text, description: 'A' }), ['details-changed']],
  'default-changed': [
    arg({ ...whole, default: 1 }),
    arg({ ...whole, default: 2 }),
    ['default-changed'],
  ],
  'default-removed': [arg({ ...whole, default: 1 }), arg(whole), ['default-changed']],
  'default-added': [arg(whole), arg({ ...whole, default: 1 }), ['default-added']],
  'default-moved': [arg({ ...whole, default: 1 }), arg(whole, { defaults: { a: 1 } }), []],
  'secret-lost': [
    arg({ ...text, writeOnly: true }, viaEnv),
    arg(text, viaEnv),
    ['secret-unmarked'],
  ],
  'path-lost': [
    arg({ type: 'array', items: path }),
    arg({ type: 'array', items: text }),
    ['path-unconfined'],
  ],
  'path-bypassed': [
    arg(path),
    arg({ anyOf: [path, { ...text, pattern: '^/' }] }),
    ['path-unconfined'],
  ],

  'mode-lost': [{ outputModes: ['text', 'json'] }, { outputModes: ['json'] }, ['output-mode-lost']],
  'mode-added': [{}, { outputModes: ['text', 'json'] }, ['output-mode-added']],
  'field-lost': [output({ a: text }, ['a']), output({}), ['output-field-lost']],
  'field-optional': [output({ a: text }, ['a']), output({ a: text }), ['output-field-lost']],
  'optional-field-lost': [output({ a: text }), output({}), ['output-field-removed']],
  'field-added': [output({}), output({ a: text }, ['a']), ['output-refined']],
  'output-narrowed': [
    output({ a: { enum: [1, 2] } }),
    output({ a: { enum: [1] } }),
    ['output-refined'],
  ],
  'output-widened': [
    output({ a: { enum: [1] } }),
    output({ a: { enum: [1, 2] } }),
    ['output-widened'],
  ],

  raised: [{}, { sideEffects: 'destructive' }, ['side-effects-raised']],
  lowered: [{ sideEffects: 'destructive' }, {}, ['policy-removed', 'side-effects-lowered']],
  'policy-added': [{}, { policies: ['require_confirmation'] }, ['policy-added']],
  'policy-removed': [{ policies: ['require_read_only'] }, {}, ['policy-removed']],

  command: [target({}), target({ command: 'deno' }), ['target-changed']],
  words: [target({}), target({ args: ['--force'] }), ['target-changed']],
  launcher: [launched('node'), launched('deno'), ['launcher-changed']],
  cwd: [target({}), target({ cwd: 'sub' }), ['cwd-changed']],
  env: [target({ env: { A: '1' } }), target({ env: { A: '2' } }), ['env-changed']],
  'pass-env': [target({ passEnv: ['A'] }), target({}), ['env-changed']],
  flag: [arg(text), arg(text, { argMap: { a: '-a' } }), ['arg-map-changed']],
  'rest-added': [
    {},
    arg({ type: 'array', items: text }, { argMap: { a: { rest: true } } }),
    ['arg-map-changed', 'argument-added'],
  ],
  'position-lost': [arg(text, places('a')), arg(text), ['arg-map-changed', 'position-changed']],
  'position-appended': [
    arg(text, places('a')),
    args({ a: text, b: text }, [], places('a', 'b')),
    ['argument-added'],
  ],
  'timeout-added': [{}, { timeoutMs: 5 }, ['timeout-shortened']],
  'timeout-raised': [{ timeoutMs: 5 }, { timeoutMs: 6 }, ['timeout-relaxed']],
  'exit-codes': [{}, { successExitCodes: [0, 1] }, ['exit-codes-changed']],
  owner: [{ owner: 'a' }, { owner: 'b' }, ['owner-changed']],
  details: [
    {},
    { summary: 'Other', recommendedFor: ['handoff'] },
    ['details-changed', 'details-changed'],
  ],
};

const idOf = (name) => `workspace.case.${name}`;
const side = (index) =>
  Object.fromEntries(
    Object.entries(CASES).map(([name, sides]) => [
      `manifests/${name}.json`,
      sides[index] && manifest(idOf(name), sides[index]),
    ]),
  );
const compared = once(async () => {
  const project = await repository({ ...side(0), 'tool.js': '' });
  await project.build();
  project.write({
    'base.json': `\uFEFF${project.read('generated/catalog.json').replaceAll('\n', '\r\n')}`,
    ...side(1),
  });
  return { project, report: await project.json('build --against HEAD') };
});

for (const [name, [, , expected]] of Object.entries(CASES)) {
  test(`${name}: ${expected.join(', ') || 'nothing'}`, async () => {
    assert.deepEqual(codes((await compared()).report, idOf(name)), expected);
  });
}

test('a finding points at the value, and the catalog is written all the same', async () => {
  const { project, report } = await compared();
  const found = report.diagnostics.find(({ capability }) => capability === idOf('raised'));
  assert.deepEqual(
    [report.exit, report.ok, found.severity, found.file],
    [1, false, 'error', 'manifests/raised.json'],
  );
  assert.match(
    project.read(found.file).split('\n')[found.line - 1],
    /"sideEffects": "destructive"/,
  );
  assert.ok(project.has(`generated/axf/${idOf('new-draft')}.json`));
});

test('a catalog file, with a BOM and CRLF, gives the same findings as the commit', async () => {
  const { project, report } = await compared();
  const { diagnostics } = await project.json('build --against base.json');
  assert.deepEqual(
    diagnostics.filter(({ code }) => code !== 'partial-comparison'),
    report.diagnostics,
  );
  assert.equal(diagnostics.length, report.diagnostics.length + 1);
});

test('an edit to a source shows on its mounts, and so does a loosened mount', async () => {
  const source = (properties) =>
    manifests(manifest('global.tool.go', args({ env: text, ...properties })));
  const mount = (one, two) => ({
    'manifests/ops.mount.json': {
      toolspace: 'ops',
      moduleMounts: Object.fromEntries(
        Object.entries({ one, two }).map(([name, fixed]) => [
          name,
          { source: 'global.tool', capabilities: ['go'], fixed },
        ]),
      ),
    },
  });
  const project = await repository({
    ...source({ a: text }),
    ...mount({ env: 'test' }, { env: 'test' }),
  });
  const report = await project
    .write({ ...source({}), ...mount({ env: 'prod' }, {}) })
    .json('build --against HEAD');
  assert.deepEqual(codes(report, 'global.tool.go'), ['argument-removed']);
  assert.deepEqual(codes(report, 'toolspace.ops.one.go'), ['argument-removed', 'fixed-changed']);
  assert.deepEqual(codes(report, 'toolspace.ops.two.go'), [
    'argument-added',
    'argument-removed',
    'fixed-changed',
  ]);
});

test('a short path that is lost, or that means another ID', async () => {
  const project = await repository(
    manifests(
      manifest('global.a.go'),
      manifest('global.b.go'),
      manifest('global.c.go', state('deprecated')),
    ),
  );
  const rivals = ['a', 'b', 'c'].map((name) => manifest(`workspace.${name}.go`, state('draft')));
  project.write({
    ...manifests(...rivals),
    'manifests/global.c.go.json': null,
    'axf.workspace.json': { prefer: ['workspace.b.go'] },
  });
  const report = await project.json('build --against HEAD');
  assert.deepEqual(codes(report, 'global.a.go'), ['path-lost']);
  assert.deepEqual(codes(report, 'global.b.go'), ['path-reassigned']);
  assert.deepEqual(codes(report, 'global.c.go'), ['capability-retired', 'path-reassigned']);
});

test('a manifest that moves into a module shows nothing', async () => {
  const { id, ...fields } = manifest('workspace.a.go', arg(text));
  const project = await repository({ 'manifests/a.json': { id, ...fields } });
  project.write({
    'manifests/a.json': null,
    'manifests/x/a.module.json': {
      module: 'workspace.a',
      shared: fields,
      capabilities: { go: {} },
    },
  });
  await commit(project);
  assert.deepEqual(await project.json('build --against HEAD~1 --fail-on warning'), {
    ok: true,
    diagnostics: [],
  });
});
