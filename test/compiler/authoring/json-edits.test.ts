import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { editJson } from '../../../compiler/authoring/edit/json-edits';
import { assert, test } from '../../support/rig';

const set = { set: { k: 'v' }, after: ['a'] };
const remove = { remove: 'k' };
const CASES = [
  ['{"k" :  "old" /* c */}', set, '{"k" :  "v" /* c */}'],
  ['{}', set, '{ "k": "v" }'],
  ['{ "a": 1, "b": 2 }', set, '{ "a": 1, "k": "v", "b": 2 }'],
  [
    '{\n  "a": 1, // about a\n  // about b\n  "b": 2\n}',
    set,
    '{\n  "a": 1, // about a\n  "k": "v",\n  // about b\n  "b": 2\n}',
  ],
  [
    '\uFEFF{\r\n\t"b": 1 // about b\r\n}\r\n',
    set,
    '\uFEFF{\r\n\t"b": 1, // about b\r\n\t"k": "v"\r\n}\r\n',
  ],
  ['{\n  "b": 1,\n}', set, '{\n  "b": 1,\n  "k": "v",\n}'],
  ['{\n  "a": 1,\n  "k": {},\n  "b": 2\n}', remove, '{\n  "a": 1,\n  "b": 2\n}'],
  ['{\r\n  "a": 1, // about a\r\n  "k": {}\r\n}', remove, '{\r\n  "a": 1 // about a\r\n}'],
  ['{ "a": 1, "k": {} }', remove, '{ "a": 1 }'],
  ['{\n  "k": {\n    // why\n    "x": 1\n  },\n  "b": 2\n}', remove, '{\n  // why\n  "b": 2\n}'],
];

for (const [before, edit, after] of CASES) {
  test(`edits ${JSON.stringify(before)}`, () => {
    assert.equal(editJson(before, [{ path: [], ...edit }]), after);
  });
}

test('whatever the layout, only the named values change and every comment stays', async () => {
  const gaps = fc.iterator(
    fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' /* c */ ', ' // c\n', '/* c\n */'),
    { minLength: Number.POSITIVE_INFINITY },
  );
  const keys = fc.shuffledSubarray(['a', 'b', 'k', 'gone']);
  const property = fc.property(keys, gaps, fc.boolean(), (names, gap, hasTrailingComma) => {
    const members = names.flatMap((name) => [
      `"${name}"`,
      ':',
      '{',
      '"x"',
      ':',
      '"// y"',
      '}',
      ',',
    ]);
    const tokens = ['{', ...(hasTrailingComma ? members : members.slice(0, -1)), '}'];
    const before = tokens.map((token) => token + gap.next().value).join('');
    const after = editJson(before, [
      { path: [], set: { b: 'v', n: 'w' }, after: ['a'], remove: 'gone' },
    ]);
    const { gone: _, ...kept } = parse(before);
    const errors = [];
    assert.deepEqual(
      { ...parse(after, errors, { allowTrailingComma: true }) },
      { ...kept, b: 'v', n: 'w' },
    );
    assert.deepEqual(errors, []);
    if (!names.includes('b')) assert.equal(after.split(' c').length, before.split(' c').length);
  });
  await fc.assert(property, { seed: 4, numRuns: 3000 });
});
