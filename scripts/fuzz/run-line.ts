// npx tsx scripts/fuzz/run-line.ts <seconds> [lines|examples]
// Feeds random `axf run` lines, or examples, to their parsers. Anything but a clean refusal is a fault.
import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { CompileCache } from '../../compiler/build/cache';
import { resolveCatalog } from '../../compiler/build/resolve/catalog';
import { checkExample } from '../../compiler/build/resolve/examples';
import { findByPath } from '../../compiler/catalog/call-syntax/find-by-path';
import { readOptions } from '../../compiler/catalog/call-syntax/options';
import { readArguments } from '../../compiler/catalog/call-syntax/read-arguments';
import { RUN_OPTIONS } from '../../compiler/catalog/call-syntax/run-options';
import { unknownCapability } from '../../compiler/catalog/call-syntax/unknown-path';
import { Collector } from '../../compiler/diagnostics/collector';
import { locator, type SourceFile } from '../../compiler/diagnostics/place';
import { CapabilityError } from '../../runtime/base/errors';
import { shellLine } from '../../runtime/base/shell-line';
import { resolveArgs } from '../../runtime/call/args';
import { mapArgs } from '../../runtime/plan/argv';

const text = { type: 'string' };
const texts = { type: 'array', items: text };
const properties = {
  name: text,
  dryRun: { type: 'boolean' },
  n: { type: 'number' },
  tags: texts,
  data: { type: 'object' },
  any: {},
  mixed: { type: ['integer', 'boolean', 'array', 'null'] },
  file: text,
  more: texts,
};
const source: SourceFile = {
  name: 'a.module.json',
  text: JSON.stringify({
    module: 'workspace.a',
    shared: { summary: 's', sideEffects: 'none', executionTarget: { command: 'true' } },
    capabilities: {
      closed: {
        argsSchema: { properties },
        argMap: { file: { position: 0 }, more: { rest: true }, data: { style: 'pairs' } },
      },
      open: {
        argsSchema: { properties, additionalProperties: true },
        argMap: { tags: { position: 0 }, name: '-n' },
      },
    },
  }),
};
const { entries, diagnostics } = resolveCatalog(
  { workspace: {}, files: [source], diagnostics: [] },
  new CompileCache(),
);
assert.deepEqual(diagnostics, []);

const names = [
  ...Object.keys(properties),
  ...Object.keys(RUN_OPTIONS),
  '__proto__',
  'constructor',
  'no-dry-run',
  'no-mixed',
  'no-',
  '',
];
const value = fc.oneof(
  fc.constantFrom(
    '-',
    '--',
    '-y',
    '-1',
    '1e400',
    '007',
    'true',
    'null',
    '{',
    '$X',
    '${',
    '#',
    '|',
    '*',
    '\\',
    '"',
    "'",
  ),
  fc.json({ maxDepth: 2 }),
  fc.string({ unit: 'binary', maxLength: 5 }),
  fc.string(),
);
const flag = fc.constantFrom(...names).map((name) => `--${name}`);
const group = fc.oneof(
  fc.tuple(flag, value),
  fc.tuple(flag),
  fc.tuple(value),
  fc.tuple(flag, value).map((pair) => [pair.join('=')]),
);
const path = fc.constantFrom(['a', 'closed'], ['a.open'], ['workspace.a.open'], ['a'], []);
const line = fc
  .tuple(fc.array(group, { maxLength: 1 }), path, fc.array(group, { maxLength: 4 }))
  .map((parts) => parts.flat(2));

function isAccepted(words: string[]): boolean {
  try {
    const { options, operands } = readOptions(words, RUN_OPTIONS, 'axf run', true);
    const before = [...options.keys()];
    const found = findByPath(operands, (id) => entries.get(id));
    if (!found)
      throw unknownCapability(
        operands,
        [...entries.values()].map(({ capability }) => capability),
      );
    const { args } = readArguments(
      found.entry.capability,
      { before: [], after: found.rest },
      options,
      () => '{}',
    );
    for (const name of options.keys())
      assert.ok(
        before.includes(name) || !RUN_OPTIONS[name]?.grants,
        'a grant counted after the path',
      );
    assert.equal(Object.getPrototypeOf(args), Object.prototype);
    if (!options.has('help')) mapArgs(found.entry.capability, resolveArgs(found.entry, args));
    return true;
  } catch (error) {
    if (error instanceof CapabilityError) return false;
    throw error;
  }
}

function passesAsExample(example: string): boolean {
  const report = new Collector();
  checkExample(example, locator(source)(), entries, report);
  return report.diagnostics.length === 0;
}

const [seconds = '10', parser = 'lines'] = process.argv.slice(2);
let accepted = 0;
let tried = 0;
fc.assert(
  fc.property(line, (words) => {
    tried++;
    const verdict = isAccepted(words);
    if (verdict) accepted++;
    if (parser === 'lines') return;
    passesAsExample(`axf run ${words.join(' ')}`);
    // Standard input is unknown to an example, so such a line is only partly checked.
    const readsStdin = words.includes('-') || words.includes('--args=-');
    if (!readsStdin)
      assert.equal(
        passesAsExample(`axf run ${shellLine(words)}`),
        verdict,
        'an example and the CLI disagree',
      );
  }),
  {
    numRuns: Number.MAX_SAFE_INTEGER,
    plugins: [fc.interruptAfterTimeLimit(Number(seconds) * 1000)],
  },
).finally(() => console.log(`${tried} ${parser}, ${accepted} accepted`));
