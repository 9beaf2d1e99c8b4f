// Random schemas, small edits to them, and values, all drawn from a few constants so that they meet.
import * as fc from 'fast-check';

const NAMES = ['a', 'b', 'c'];
const SCALARS = [
  null,
  true,
  false,
  -1,
  0,
  1,
  1.5,
  2,
  3,
  4,
  6,
  '',
  'a',
  'b',
  'ab',
  'abc',
  '2020-01-01',
];
const TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object', 'null'];
const some = (items, maxLength) =>
  fc.uniqueArray(fc.constantFrom(...items), { minLength: 1, maxLength });
const size = fc.integer({ min: 0, max: 3 });
const limit = fc.constantFrom(0, 1, 1.5, 2, 3);

function keywordsOver(child) {
  const branches = fc.array(child, { minLength: 1, maxLength: 3 });
  const byName = (value) =>
    fc.dictionary(fc.constantFrom(...NAMES), value, {
      minKeys: 1,
      maxKeys: 2,
      noNullPrototype: true,
    });
  return {
    type: fc.oneof(fc.constantFrom(...TYPES), some(TYPES, 3)),
    enum: some(SCALARS, 4),
    const: fc.constantFrom(...SCALARS),
    ...Object.fromEntries(
      ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'].map((name) => [name, limit]),
    ),
    ...Object.fromEntries(
      ['Length', 'Items', 'Properties', 'Contains'].flatMap((noun) => [
        [`min${noun}`, size],
        [`max${noun}`, size],
      ]),
    ),
    multipleOf: fc.constantFrom(0.5, 1, 2, 3, 4),
    pattern: fc.constantFrom('^a', 'b$'),
    format: fc.constantFrom('date', 'int32', 'made-up'),
    uniqueItems: fc.boolean(),
    required: some(NAMES, 2),
    dependentRequired: byName(some(NAMES, 2)),
    properties: byName(child),
    dependentSchemas: byName(child),
    patternProperties: child.map((schema) => ({ '^[ab]': schema })),
    ...Object.fromEntries(
      [
        'additionalProperties',
        'propertyNames',
        'items',
        'contains',
        'not',
        'if',
        'then',
        'else',
      ].map((name) => [name, child]),
    ),
    ...Object.fromEntries(
      ['prefixItems', 'anyOf', 'oneOf', 'allOf'].map((name) => [name, branches]),
    ),
    $ref: fc.constant('#/$defs/shared'),
  };
}

function entryOver(child) {
  const keywords = keywordsOver(child);
  const common = [
    'type',
    'type',
    'type',
    'properties',
    'properties',
    'anyOf',
    'oneOf',
    'items',
    'enum',
    'required',
    'additionalProperties',
    '$ref',
  ];
  return fc
    .constantFrom(...Object.keys(keywords), ...common)
    .chain((name) => keywords[name].map((value) => [name, value]));
}

const schemaOver = (child) =>
  fc.oneof(
    { weight: 8, arbitrary: fc.array(entryOver(child), { maxLength: 3 }).map(Object.fromEntries) },
    { weight: 1, arbitrary: fc.boolean() },
  );
const leaf = fc.oneof(
  fc.constantFrom(...TYPES).map((type) => ({ type })),
  some(SCALARS, 3).map((values) => ({ enum: values })),
);
const inner = schemaOver(leaf);
const outer = schemaOver(inner);

const SCHEMA_MAPS = ['properties', 'patternProperties', 'dependentSchemas', '$defs'];

/** Every schema object inside one. */
function nodesOf(schema) {
  if (typeof schema !== 'object' || schema === null) return [];
  if (Array.isArray(schema)) return schema.flatMap(nodesOf);
  const children = Object.entries(schema)
    .filter(([keyword]) => keyword !== 'dependentRequired')
    .flatMap(([keyword, value]) =>
      SCHEMA_MAPS.includes(keyword) ? Object.values(value) : [value],
    );
  return [schema, ...children.flatMap(nodesOf)];
}

function edited(schema, edits) {
  const copy = JSON.parse(JSON.stringify(schema));
  for (const {
    how,
    where,
    which,
    entry: [keyword, value],
    others,
  } of edits) {
    const nodes = nodesOf(copy);
    const node = nodes[where % nodes.length];
    const present = Object.keys(node).filter((key) => key !== '$defs');
    const key = present[which % present.length];
    const fresh = (one) => JSON.parse(JSON.stringify(one));
    if (how === 'set' || key === undefined) node[keyword] = fresh(value);
    else if (how === 'declare')
      node.properties = { ...node.properties, ...fresh(others.properties) };
    else if (how === 'drop') delete node[key];
    else if (how === 'redraw') node[key] = fresh(others[key]);
    else {
      const moved = Object.fromEntries(present.map((name) => [name, node[name]]));
      for (const name of present) delete node[name];
      node[how] = [moved, { [keyword]: fresh(value) }];
    }
  }
  return copy;
}

const edit = fc.record({
  how: fc.constantFrom(
    'set',
    'declare',
    'declare',
    'drop',
    'drop',
    'redraw',
    'redraw',
    'redraw',
    'anyOf',
    'oneOf',
    'allOf',
  ),
  where: fc.nat(1000),
  which: fc.nat(1000),
  entry: entryOver(leaf),
  others: fc.record(keywordsOver(leaf)),
});
const defaults = fc.constantFrom({}, {}, {}, { b: 1 }, { c: 'a' });

/** Two versions of a manifest's `argsSchema` and `defaults`. */
export const manifestPairs = fc
  .record({
    a: outer,
    b: inner,
    shared: inner,
    root: fc.array(entryOver(inner), { maxLength: 1 }),
    edits: fc.array(edit, { minLength: 1, maxLength: 2 }),
    defaults: fc.oneof(
      { weight: 4, arbitrary: defaults.map((same) => [same, same]) },
      { weight: 1, arbitrary: fc.tuple(defaults, defaults) },
    ),
    isReversed: fc.boolean(),
  })
  .map(({ a, b, shared, root, edits, defaults, isReversed }) => {
    const schema = {
      ...Object.fromEntries(root),
      type: 'object',
      properties: { a, b },
      $defs: { shared },
    };
    const pair = [schema, edited(schema, edits)].map((argsSchema, index) => ({
      argsSchema,
      defaults: defaults[index],
    }));
    return isReversed ? pair.reverse() : pair;
  });

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...SCALARS),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom(...NAMES), tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

export async function sampleCalls() {
  const values = [
    ...SCALARS,
    [],
    {},
    ...SCALARS.flatMap((one) => [[one], [one, one], ...NAMES.map((name) => ({ [name]: one }))]),
    ...(await fc.sample(value, { seed: 1, numRuns: 60 })),
  ];

  return [
    {},
    ...values.flatMap((one) => [{ a: one }, { b: one }]),
    ...(await fc.sample(
      fc.dictionary(fc.constantFrom(...NAMES), value, { minKeys: 1, noNullPrototype: true }),
      { seed: 2, numRuns: 150 },
    )),
  ];
}
