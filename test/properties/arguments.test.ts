import { createRequire } from 'node:module';
import * as fc from 'fast-check';
import {
  argsSchema,
  assert,
  built,
  IS_WINDOWS,
  manifest,
  manifests,
  once,
  succeeded,
  test,
} from '../support/rig';
import { awkwardText } from '../support/text';

const text = { type: 'string' };
const REPORT =
  'console.log(JSON.stringify({ argv: process.argv.slice(2), env: process.env.VALUE, stdin: require("fs").readFileSync(0, "utf8") }))';
/** How a value is mapped, and what the child must then see. */
const ROADS = {
  long: [
    undefined,
    (value) => ({ argv: value.startsWith('-') ? [`--value=${value}`] : ['--value', value] }),
  ],
  short: ['-v', (value) => !value.startsWith('-') && { argv: ['-v', value] }],
  joined: [{ flag: '-v', style: 'joined' }, (value) => ({ argv: [`-v=${value}`] })],
  position: [{ position: 0 }, (value) => !value.startsWith('-') && { argv: [value] }],
  dashes: [{ position: 0, afterDoubleDash: true }, (value) => ({ argv: ['--', value] })],
  env: [{ env: 'VALUE' }, (value) => ({ env: value })],
  stdin: [{ stdin: true }, (value) => ({ stdin: value })],
};
const project = once(() =>
  built({
    'report.cjs': REPORT,
    ...manifests(
      ...Object.entries(ROADS).map(([name, [entry]]) =>
        manifest(`workspace.${name}`, {
          executionTarget: { command: 'node', args: ['report.cjs'] },
          argsSchema: argsSchema({ value: text }),
          argMap: { value: entry },
          outputModes: ['json'],
        }),
      ),
      manifest('workspace.secret', {
        executionTarget: {
          command: 'node',
          args: [
            '-e',
            'console.log(process.argv[2]); console.error(JSON.stringify(process.argv)); process.exit(1)',
            '--',
          ],
        },
        argsSchema: argsSchema({ value: { ...text, writeOnly: true }, count: { type: 'integer' } }),
      }),
    ),
  }),
);

test('any argument reaches a real child exactly, or is refused', async () => {
  const here = (await project()).link();
  const { capabilities } = createRequire(here.path('x.js'))('./generated/index.mjs');
  await fc.assert(
    fc.property(fc.constantFrom(...Object.keys(ROADS)), awkwardText, async (road, value) => {
      fc.pre(!(IS_WINDOWS && road === 'env' && value === ''));
      const canTravel = value.isWellFormed() && (road === 'stdin' || !value.includes('\0'));
      const expected = canTravel && ROADS[road][1](value);
      const { data, error } = await capabilities[road].attempt({ value });
      assert.deepEqual(
        data ?? error.code,
        expected ? { argv: [], stdin: '', ...expected } : 'unsafe_argument',
      );
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('a secret appears in nothing that the CLI prints', async () => {
  const here = await project();
  const lines = [
    ['--json'],
    ['--dry-run'],
    ['--dry-run', '--json'],
    ['--yes'],
    ['--count', 'x'],
    ['--value', 'again'],
    ['--json', '--nope'],
  ];
  await fc.assert(
    fc.property(
      awkwardText,
      awkwardText,
      fc.constantFrom(...lines),
      fc.boolean(),
      async (before, after, extra, asJson) => {
        const value = `${before}MARK${after}`;
        fc.pre(asJson || (value.isWellFormed() && !value.includes('\0')));
        const { stdout, stderr } = await here.axf([
          'run',
          'secret',
          ...(asJson ? ['--args', JSON.stringify({ value })] : ['--value', value]),
          ...extra,
        ]);
        assert.notEqual(stdout + stderr, '');
        assert.doesNotMatch(stdout + stderr, /MARK/);
      },
    ),
    { seed: 2, numRuns: 50 },
  );
  assert.match((await succeeded(here.axf('run --dry-run secret --value MARK'))).stdout, /\*\*\*/);
});
