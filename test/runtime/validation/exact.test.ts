// `multipleOf` and the formats, through a build and its wrappers.
import { diffSchemas } from '../../../compiler/json-schema/diff/diff-schemas';
import { argsSchema, assert, built, manifest, manifests, succeeded, test } from '../../support/rig';

const UUID = '2eb8aa08-AA98-11ea-b4aa-73b441d16380';

/** Each is the values that it accepts, and those that it refuses. */
const STEPS = [
  [0.01, [160000.05, 0.07, 19.99, -4.35, 0, 1e21, 90071992547409.9], [0.071, 1e-12, 0.1 + 0.2]],
  [1e10, [0, 1e10, -3e10, 1e300], [1, 10000000001]],
  [1e-8, [1.1e-7, 12391239123], [1e-9, 5e-324]],
  [3, [9007199254740990, 3e25], [1e25, 3.0000000001]],
  [1.5, [4.5], [35]],
];
const FORMATS = {
  url: [
    [
      'http://localhost:3000',
      'https://127.0.0.1/a',
      'http://[::1]:8',
      'http://a.com?b#c',
      'ftp://é.fr',
    ],
    [
      'localhost:3000',
      'http://',
      'http:///a',
      'http:a',
      'http://a:99999',
      'http://a/ b',
      'http://a\\@b.com',
      'file:///a',
    ],
  ],
  byte: [
    ['', 'QQ==', 'QUI=', 'QUJD'],
    ['!!\nQUJD', 'QQ', 'Q===', 'QQ==QUJD', '\n'],
  ],
  uuid: [[UUID], [`urn:uuid:${UUID}`, UUID.slice(1)]],
  date: [['2020-02-29'], ['2021-02-29']],
  time: [
    ['08:30:06.2z', '23:59:60Z', '15:59:60-08:00', '00:29:60-23:30', '00:00:59.99999999999999999Z'],
    ['08:30:06', '08:30:06+01', '08:30:06+0100', '22:59:60Z', '24:59:00+01:00', '23:60:00+00:01'],
  ],
  'iso-time': [
    ['08:30:06', '08:30:06+01', '08:30:06+0100'],
    ['24:59:60+01', '08:30'],
  ],
  'date-time': [
    ['2020-01-01T08:30:06Z', '2020-01-01t08:30:06+01:00'],
    [
      '2020-01-01\n08:30:06Z',
      '2020-01-01 08:30:06Z',
      '2020-02-30T08:30:06Z',
      '2020-01-01T08:30:06',
    ],
  ],
  'iso-date-time': [['2020-01-01 08:30:06'], ['2020-01-01\n08:30:06', '2020-01-01\t08:30:06']],
  duration: [
    ['P1DT2H', 'P2W'],
    ['P', 'PT', 'P1Y2W'],
  ],
  email: [
    ['a.b+c@example.com', 'root@localhost', '"a b@c"@example.com', 'a@[127.0.0.1]', 'a@[IPv6:::1]'],
    ['a', '@b', 'a..b@c.com', 'a@b.com.', 'a@[300.0.0.1]', `a@${'b'.repeat(64)}.com`],
  ],
  hostname: [
    ['localhost', 'a-b.example.com'],
    ['-a', 'a_b', ''],
  ],
  ipv4: [['10.0.0.1'], ['010.0.0.1', '256.0.0.1']],
  ipv6: [
    ['::1', '::ffff:1.2.3.4'],
    [':::', 'fe80::1%eth0'],
  ],
  uri: [
    [
      'http://u:p@[::1]:80/a?b#c',
      'magnet:?xt=urn:a',
      'about:',
      'file:///a',
      'urn:a:b',
      'a://[v1.b]',
    ],
    [
      '//a',
      'a',
      'http://a:b',
      'http://a@b@c',
      'http:/[::1]',
      'http://[::g]',
      'a:%zz',
      'a:é',
      'a:#b#c',
    ],
  ],
  'uri-reference': [
    ['', '#a', '../a:b', '//a/b', 'a:b'],
    ['a"b', '1:a', ':a', '//a:b', '\\a'],
  ],
  'uri-template': [
    ['/a/{b.c}{?d,e*}', "a'{b:3}"],
    ['{a', '{a..b}', '{a:0}', 'a\x7f'],
  ],
  'json-pointer': [
    ['', '/a~0/b'],
    ['a', '/~2'],
  ],
  'json-pointer-uri-fragment': [
    ['#', '#/a?b/%20', '#%2Fa'],
    ['/a', '#/%7E2', '#/%ff', '#/a b'],
  ],
  'relative-json-pointer': [
    ['0#', '1/a', '0-1/a'],
    ['01', '+1', '/a'],
  ],
  regex: [
    ['^a$', '[😀-😎]', '\\_'],
    ['(', 'a\\Z'],
  ],
  int32: [[-(2 ** 31)], [2 ** 31, 1.5]],
  int64: [[2 ** 53 - 1], [1e30, 1.5]],
  float: [[3.4e38, 0.1], [1e39]],
};
/** These may hold a line break. */
const MULTI_LINE = ['json-pointer', 'relative-json-pointer', 'regex'];

async function assertVerdicts(cases) {
  const project = await built(
    manifests(
      ...cases.map(([value], index) =>
        manifest(`workspace.c${index}`, {
          argsSchema: argsSchema({ value }),
          executionTarget: { handler: 'echo.say' },
        }),
      ),
    ),
  );
  const { stdout } = await succeeded(
    project.script(`const wrong = [];
      for (const [index, [schema, good, bad]] of ${JSON.stringify(cases)}.entries()) {
        for (const value of [...good, ...bad]) {
          const { error } = await capabilities['c' + index].attempt({ value });
          const isRefused = /must be a (valid|multiple)/.test(error?.message);
          if (good.includes(value) ? error : !isRefused) wrong.push([schema, value]);
        }
      }
      console.log(JSON.stringify(wrong));`),
  );
  assert.deepEqual(JSON.parse(stdout), []);
}

test('`multipleOf` is exact on decimal values', () =>
  assertVerdicts(STEPS.map(([multipleOf, ...values]) => [{ multipleOf }, ...values])));

test('each format accepts what its standard does, and nothing on another line', () =>
  assertVerdicts(
    Object.entries(FORMATS).map(([format, [good, bad]]) => {
      const isOneLine = typeof good[0] === 'string' && !MULTI_LINE.includes(format);
      const broken = isOneLine ? good.flatMap((text) => [`${text}\n`, `\n${text}`]) : [];
      return [{ format }, good, [...bad, ...broken]];
    }),
  ));

test('the gate judges a change of `multipleOf` as the validator would', () => {
  for (const [type, from, to, kinds] of [
    ['number', 0.1, 0.01, ['widened']],
    ['number', 0.01, 0.05, ['narrowed']],
    ['number', 0.3, 0.1, ['widened']],
    ['number', 0.2, 0.3, ['narrowed', 'widened']],
    ['number', 1e23, 1e22, ['widened']],
    ['number', undefined, 1, ['narrowed']],
    ['number', 0.5, undefined, ['widened']],
    ['integer', undefined, 0.5, []],
    ['integer', 1, 2, ['narrowed']],
  ]) {
    const [before, after] = [from, to].map((multipleOf) => ({
      type,
      ...(multipleOf && { multipleOf }),
    }));
    assert.deepEqual(
      diffSchemas(before, after).map(({ kind }) => kind),
      kinds,
      `${from} to ${to}`,
    );
  }
});

test('a call that uses no format does not load the formats', async () => {
  const schema = argsSchema({ a: { multipleOf: 0.01 }, b: { type: 'array', uniqueItems: true } });
  const project = await built({
    ...manifests(
      manifest('workspace.plain', { argsSchema: schema }),
      manifest('workspace.dated', { argsSchema: argsSchema({ a: { format: 'date' } }) }),
    ),
    'trace.cjs': `const fs = require('node:fs'), { openSync } = fs;
      fs.openSync = (file, ...rest) => (console.error(file), openSync(file, ...rest));`,
  });
  const loads = async (path) => {
    const env = { NODE_OPTIONS: '--require ./trace.cjs' };
    return (await succeeded(project.axf(`run ${path}`, { env }))).stderr.includes('ajv-formats');
  };
  assert.deepEqual([await loads('plain'), await loads('dated')], [false, true]);
});
