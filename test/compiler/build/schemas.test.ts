import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  once,
  succeeded,
  test,
} from '../../support/rig';

const text = { type: 'string' };
const whole = { type: 'integer' };
const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
const of = (value, rest = {}) => ({ ...argsSchema({ value }), ...rest });
const values = (...list) => list.map((value) => ({ value }));

/** A kind of schema that real tools publish; calls that fit; calls that both types and runs refuse; calls that only runs can. */
const KINDS = {
  titles: [
    of(
      { title: 'Promise', type: 'object', properties: { a: { title: 'Array', ...text } } },
      { title: 'Record' },
    ),
    values({ a: 'x' }),
    values({ a: 1 }),
  ],
  vendor: [
    of({
      ...text,
      tsType: 'never; oops(',
      tsEnumNames: ['A'],
      'x-order': 1,
      discriminator: {},
      $async: true,
      id: 'a',
    }),
    values('x'),
    values(1),
  ],
  formats: [
    argsSchema({
      a: { ...text, format: 'github-handle' },
      b: { ...text, format: 'date-time' },
      c: { ...text, format: 'constructor' },
    }),
    [{ a: '!', b: '2027-01-02T03:04:05Z', c: '' }],
    [],
    [{ b: 'soon' }],
  ],
  nullable: [
    argsSchema({
      a: { anyOf: [text, { type: 'null' }], default: null },
      b: { type: ['integer', 'null'] },
      c: { ...text, nullable: true },
      d: { ...text, default: null },
    }),
    [{}, { a: null, b: null, c: null }],
    [{ a: 1 }, { b: 'x' }, { d: null }],
  ],
  definitions: [
    of(
      { $ref: '#/$defs/My Colour', description: 'x' },
      { $defs: { 'My Colour': { enum: ['red', 'a"b'] }, unused: {} } },
    ),
    values('a"b'),
    values('blue'),
  ],
  recursive: [
    of(
      { $ref: '#/$defs/node' },
      {
        $defs: {
          node: argsSchema(
            { name: text, children: { type: 'array', items: { $ref: '#/$defs/node' } } },
            ['name'],
          ),
        },
      },
    ),
    values({ name: 'a', children: [{ name: 'b' }] }),
    values({ name: 'a', children: [{}] }),
  ],
  json: [
    of(
      { $ref: '#/$defs/json' },
      {
        $defs: {
          json: {
            anyOf: [
              text,
              { type: 'array', items: { $ref: '#/$defs/json' } },
              { type: 'object', additionalProperties: { $ref: '#/$defs/json' } },
            ],
          },
        },
      },
    ),
    values({ a: ['x', { b: 'y' }] }),
    values([1]),
  ],
  nested: [
    of(
      { $ref: '#/$defs/list' },
      {
        $defs: {
          list: { type: 'array', minItems: 1, items: { anyOf: [text, { $ref: '#/$defs/list' }] } },
        },
      },
    ),
    values(['x', ['y', ['z']]]),
    values(['x', [1]]),
  ],
  self: [
    argsSchema({ name: text, next: { $ref: '#' } }),
    [{ next: { next: { name: 'x' } } }],
    [{ next: { name: 1 } }],
  ],
  sibling: [argsSchema({ a: whole, b: { $ref: '#/properties/a' } }), [{ b: 1 }], [{ b: 'x' }]],
  identifiers: [
    of(
      { $ref: 'Item' },
      {
        $id: 'https://example.com/args',
        $defs: {
          a: {
            $id: 'Item',
            type: 'array',
            items: { $ref: '#n' },
            $defs: { n: { $anchor: 'n', ...whole } },
          },
        },
      },
    ),
    values([1]),
    values(['x']),
  ],
  'root-ref': [
    {
      $schema: DRAFT_07,
      $ref: '#/definitions/Args',
      definitions: { Args: argsSchema({ value: text }, ['value']) },
    },
    values('x'),
    [{}, { value: 'x', other: 1 }],
  ],
  'root-all': [
    {
      allOf: [argsSchema({ a: text }, ['a']), { $ref: '#/$defs/b' }],
      $defs: { b: argsSchema({ b: whole }) },
    },
    [{ a: 'x', b: 1 }],
    [{ b: 1 }, { a: 'x', c: 1 }],
  ],
  'root-one': [
    { ...argsSchema({ a: text, b: text }), oneOf: [{ required: ['a'] }, { required: ['b'] }] },
    [{ a: 'x' }],
    [{}, { a: 'x', c: 1 }],
    [{ a: 'x', b: 'y' }],
  ],
  tagged: [
    {
      anyOf: [
        argsSchema({ kind: { const: 'a' }, a: text }, ['kind', 'a']),
        argsSchema({ kind: { const: 'b' }, b: whole }, ['kind', 'b']),
      ],
    },
    [{ kind: 'b', b: 1 }],
    [{ kind: 'a', b: 1 }, { kind: 'c' }],
  ],
  tuple: [
    of({ type: 'array', prefixItems: [text, whole], items: false, minItems: 2 }),
    values(['a', 1]),
    values([1, 'a'], ['a'], ['a', 1, 2]),
  ],
  'draft-07': [
    of(
      { type: 'array', items: [text], additionalItems: whole },
      { $schema: DRAFT_07, dependencies: { value: { properties: { value: { minItems: 1 } } } } },
    ),
    values(['a', 1, 2]),
    values([1]),
    values([]),
  ],
  bounds: [
    argsSchema({
      a: { type: 'array', items: text, minItems: 1, maxItems: 3, uniqueItems: true },
      b: { type: 'number', multipleOf: 0.01 },
      c: { ...text, maxLength: 1 },
    }),
    [{ a: ['x'], b: 0.07, c: '😀' }],
    [],
    [{ a: ['x', 'x'] }, { b: 0.071 }, { c: 'ab' }],
  ],
  patterns: [
    argsSchema({ a: { ...text, pattern: '^[\\w\\_\\-]+$' }, b: { ...text, pattern: '^\\p{L}+$' } }),
    [{ a: 'a_b', b: 'é' }],
    [],
    [{ a: ' ' }, { b: '1' }],
  ],
  objects: [of({ enum: [{ a: 1 }, [1, 2], 'x'] }), values({ a: 1 }, [1, 2]), values({ a: 2 })],
  names: [
    argsSchema(
      { 'a b': text, $filter: text, 名前: text, properties: text, type: text, default: text },
      ['a b'],
    ),
    [{ 'a b': 'x', $filter: 'y', 名前: 'z', properties: 'p' }],
    [{}],
  ],
  map: [
    of({
      type: 'object',
      properties: { a: text },
      patternProperties: { '^n': whole },
      unevaluatedProperties: false,
    }),
    values({ a: 'x', n1: 1 }),
    values({ n1: true }),
    values({ b: 1 }),
  ],
  evaluated: [
    of({ patternProperties: { '^a': text }, oneOf: [{ additionalProperties: whole }] }),
    [],
    [],
    values({ a: 'x' }),
  ],
  booleans: [
    argsSchema({ any: true, none: false, empty: {} }),
    [{ any: [1], empty: 'x' }],
    [{ none: 1 }],
  ],
};

const project = once(() =>
  built(
    manifests(
      ...Object.entries(KINDS).map(([name, [schema]]) =>
        manifest(`workspace.${name}`, { argsSchema: schema }),
      ),
    ),
  ),
);
const call = (name, args) => `byId['workspace.${name}'].plan(${JSON.stringify(args)})`;

test('each kind of schema builds without a warning', async () => {
  assert.deepEqual((await (await project()).json('build')).diagnostics, []);
});

test('each kind of schema is enforced', async () => {
  const lines = Object.entries(KINDS).flatMap(([name, [, fitting, mistyped, invalid = []]]) => [
    ...fitting.map((args) => call(name, args)),
    ...[...mistyped, ...invalid].map(
      (args) =>
        `assert.throws(() => ${call(name, args)}, { code: 'invalid_args' }, ${JSON.stringify(call(name, args))})`,
    ),
  ]);
  await succeeded((await project()).script(lines.join(';\n')));
});

test('each kind of schema is typed', async () => {
  const lines = Object.entries(KINDS).flatMap(([name, [, fitting, mistyped]]) => [
    ...fitting.map((args) => call(name, args)),
    ...mistyped.map((args) => `// @ts-expect-error\n${call(name, args)}`),
  ]);
  await succeeded(
    (await project()).typeCheck(
      `import { byId } from './generated/index.mjs';\n${lines.join(';\n')}`,
    ),
  );
});

test('validators import nothing', async () => {
  const entries = Object.entries((await project()).snapshot('generated/axf')).filter(([name]) =>
    name.includes('workspace.'),
  );
  assert.equal(entries.length, Object.keys(KINDS).length);
  for (const [name, content] of entries) assert.doesNotMatch(content, /require\(|import\b/, name);
});

for (const [name, args, message] of [
  ['nullable', { a: 1 }, '`a` must be a string or null'],
  ['root-one', {}, 'the arguments must have `a` or `b`'],
  ['root-one', { a: 'x', b: 'y' }, 'the arguments must fit exactly one of the allowed forms'],
  ['tagged', { kind: 'b' }, '`b` is required'],
  ['recursive', { value: { name: 'a', children: [{}] } }, '`value.children[0].name` is required'],
  ['bounds', { a: [], c: 'ab' }, '`a` must not be empty; `c` must have at most 1 character'],
]) {
  test(`a refusal reads: ${message}`, async () => {
    assert.equal(
      (await (await project()).json(['run', name, '--args', JSON.stringify(args)])).error.message,
      message,
    );
  });
}

test('the default of a branch that may not apply is not sent', async () => {
  const branch = (kind, more) => ({
    ...argsSchema({ kind: { const: kind }, ...more }, ['kind']),
    additionalProperties: false,
  });
  const oneOf = [
    branch('a'),
    branch('b', { force: { type: 'boolean', default: true }, n: { $ref: '#/$defs/n' } }),
  ];
  const schema = { oneOf, $defs: { n: { ...whole, default: 1 } } };
  const here = await built(manifests(manifest('workspace.a', { argsSchema: schema })));
  assert.equal((await here.json('run a --kind a')).data, '["--kind","a"]\n');
  assert.equal((await here.json('run a --kind b --n 2')).data, '["--kind","b","--n","2"]\n');
});

test("a name from Object's prototype is an ordinary argument", async () => {
  const here = await built(
    manifests(
      manifest('workspace.a', {
        argsSchema: argsSchema({ constructor: text, toString: text }, ['constructor']),
      }),
    ),
  );
  assert.equal((await here.json('run a')).error.message, '`constructor` is required');
  assert.equal((await here.json('run a --constructor x')).data, '["--constructor","x"]\n');
});
