// Any text in a summary, description, enum or property name stays text wherever it is shown.
import * as fc from 'fast-check';
import { marked } from 'marked';
import {
  argsSchema,
  assert,
  built,
  manifest,
  manifests,
  once,
  succeeded,
  test,
} from '../support/rig';
import { awkwardText } from '../support/text';

/** Filled in by `project`. */
const TEXTS = [];
const project = once(async () => {
  const texts = await fc.sample(awkwardText, { seed: 3, numRuns: 150 });
  TEXTS.push(...texts.map((text, index) => (index % 2 ? `${text}a` : `a${text}`).toWellFormed()));
  return built(
    manifests(
      ...TEXTS.map((text, index) =>
        manifest(`workspace.t${index}`, {
          summary: text,
          owner: text,
          lifecycleState: index % 3 ? 'active' : 'deprecated',
          deprecation: { reason: text },
          examples: [text],
          recommendedFor: ['validation'],
          executionTarget: { handler: 'echo.say' },
          argsSchema: {
            ...argsSchema({
              [text]: { enum: [text], description: text, title: text, default: text },
              ref: { $ref: '#/$defs/one' },
            }),
            $defs: { one: argsSchema({ [text]: { const: text, description: text } }) },
          },
          argMap: { [text]: '--text' },
        }),
      ),
    ),
  );
});
const calls = (method) =>
  TEXTS.map(
    (text, index) =>
      `capabilities.t${index}.${method}(${JSON.stringify({ [text]: text, ref: { [text]: text } })});`,
  );
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202e]/;

test('in JavaScript', async () => {
  await succeeded((await project()).script(calls('plan').join('\n')));
});

test('in declarations', async () => {
  const here = await project();
  const wrong = TEXTS.map(
    (text, index) =>
      `// @ts-expect-error\ncapabilities.t${index}(${JSON.stringify({ [text]: 'other' })});`,
  );
  await succeeded(
    here.typeCheck(
      ["import { capabilities } from './generated/index.mjs';", ...calls('attempt'), ...wrong].join(
        '\n',
      ),
    ),
  );
  assert.equal(
    here.read('generated/index.d.mts').match(/[\s*]@deprecated/g).length,
    3 * Math.ceil(TEXTS.length / 3),
  );
});

test('in Markdown', async () => {
  const here = await project();
  const html = marked.parse((await succeeded(here.axf('docs'))).stdout).replace(/^<!--.*-->/, '');
  const count = (tag) => html.match(new RegExp(`<${tag}[ >]`, 'g')).length;
  const tags = new Set(Array.from(html.matchAll(/<([^/ >][^ >]*)/g), ([, tag]) => tag));
  assert.deepEqual([...tags].sort(), [
    'a',
    'code',
    'h1',
    'h2',
    'li',
    'p',
    'pre',
    'table',
    'tbody',
    'td',
    'th',
    'thead',
    'tr',
    'ul',
  ]);
  assert.deepEqual(
    ['a', 'h1', 'h2', 'pre', 'td'].map(count),
    [1, 0, 1, 2, 9].map((each) => each * TEXTS.length || 1),
  );
});

test('in the terminal and in completions', async () => {
  const here = await project();
  const sample = TEXTS.flatMap((text, index) => (CONTROL.test(text) ? [index] : [])).slice(0, 6);
  assert.equal(sample.length, 6);
  const lines = [
    'list',
    'docs',
    'guide',
    ...sample.flatMap((index) => [
      `inspect t${index}`,
      `run t${index} --help`,
      `run t${index} --nope`,
      `completions zsh -- run t${index} --`,
    ]),
  ];
  for (const line of lines) {
    const { stdout, stderr } = await here.axf(line);
    assert.notEqual(stdout + stderr, '');
    assert.doesNotMatch(stdout + stderr, CONTROL, line);
  }
  assert.equal((await here.axf('list')).stdout.split('\n').length, TEXTS.length + 1);
});
