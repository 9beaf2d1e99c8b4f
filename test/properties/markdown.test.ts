// Users' text in Markdown reads well both raw and rendered, and is never more than text.
import * as fc from 'fast-check';
import { marked } from 'marked';
import { markdownText } from '../../compiler/catalog/docs/markdown';
import { oneLine } from '../../runtime/base/text';
import { assert, manifest, manifests, once, Project, succeeded, test } from '../support/rig';
import { awkwardText } from '../support/text';

const UNCHANGED = [
  'Lint && test, then a || b > out.txt < in.txt',
  'R&D: 2 * 3 = 6! Use {name}, snake_case, C# and 100% (maybe) -> done',
  'Run `tsc -p . && rm dist/*.js <in`, then stop',
  '--force costs 5 $ or ~ that',
];
const CHANGED = {
  'Format src/**/*.ts, __init__.py and $(HOME)':
    'Format `src/**/*.ts`, `__init__.py` and `$(HOME)`',
  'Ask @team (see https://example.com/a_b), #12 or a@example.com.':
    'Ask `@team` (see `https://example.com/a_b`), `#12` or `a@example.com`.',
  'Deploy <env> [x](y) &amp; go': 'Deploy \\<env\\> \\[x\\](y) \\&amp; go',
  'End `<!-- axf:end -->`': 'End `` `<!-- `` axf:end `` -->` ``',
};
const summaries = [...UNCHANGED, ...Object.keys(CHANGED)];
const project = once(async () => {
  const here = new Project();
  await here.git('init');
  await here.git('add', '.');
  await here.git('commit', '-m', 'empty');
  const all = summaries.map((summary, index) => manifest(`workspace.t${index}`, { summary }));
  return here.write(manifests(...all)).build();
});

for (const [title, markdownOf] of Object.entries({
  'AGENTS.md': (here) => succeeded(here.axf('docs --agents')).then(() => here.read('AGENTS.md')),
  'the reference': async (here) => (await here.axf('docs')).stdout,
  "the gate's report": async (here) =>
    (await here.axf('build --against HEAD --format markdown')).stdout,
})) {
  test(`${title} has summaries as they were written, but for what would be markup`, async () => {
    const markdown = await markdownOf(await project());
    for (const text of [...UNCHANGED, ...Object.values(CHANGED)])
      assert.ok(markdown.includes(text), `${text}\n${markdown}`);
  });
}

const PIECES = [
  ...'_*~$#@&<>[]()|\\`:.,-+=! ',
  ...[' ', ' ', ' ', 'a', 'é', '1', '1.', '__', '**', '~~', '--', 'amp;', '#38;', 'www.', 'a.com'],
  ...['http://', '<b>', ':smile:', '[a]', '[^a]'],
];
const markupText = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 9 })
  .map((all) => all.join(''));
const ENTITIES = { lt: '<', gt: '>', amp: '&', quot: '"', '#39': "'" };
const letters = (text) => text.replace(/[`\s]/g, '');

test('any text renders as itself in a paragraph, a list and a table, with no tag but code', async () => {
  const property = fc.property(fc.oneof(awkwardText, markupText, markupText), (text) => {
    fc.pre(oneLine(text) !== '');
    const [line, cell] = [markdownText(text), markdownText(text, { inTable: true })];
    for (const [markdown, frame] of [
      [line, /^<p>(.*)<\/p>\n$/],
      [`- ${line}`, /^<ul>\n<li>(.*)<\/li>\n<\/ul>\n$/],
      [`| h | i |\n| - | - |\n| ${cell} | end |`, /<tr>\n<td>(.*)<\/td>\n<td>end<\/td>/],
    ]) {
      const html = marked.parse(`${markdown}\n\n[a]: /defined-elsewhere`);
      const inner = frame.exec(html)?.[1];
      assert.ok(inner !== undefined, html);
      // GitHub looks for these in the rendered text.
      assert.doesNotMatch(inner.replace(/<code>.*?<\/code>/g, ' '), /<|@\w|(?<!&)#\d|:smile:/);
      const shown = inner
        .replace(/<\/?code>/g, '')
        .replace(/&(.*?);/g, (_, name) => ENTITIES[name]);
      assert.equal(letters(shown), letters(oneLine(text)), markdown);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: Number(process.env.AXF_TEST_RUNS ?? 5000) });
});
