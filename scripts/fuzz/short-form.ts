// npx tsx scripts/fuzz/short-form.ts <seconds>
// Feeds random `args` values and `run` lines to the build. It must refuse with a place and help, or
// give a capability whose words can be worked out. A line without placeholders must split as in sh.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { CompileCache } from '../../compiler/build/cache';
import { resolveCatalog } from '../../compiler/build/resolve/catalog';
import { CapabilityError } from '../../runtime/base/errors';
import { resolveArgs } from '../../runtime/call/args';
import { mapArgs } from '../../runtime/plan/argv';

const textOf = (pieces: string[]): fc.Arbitrary<string> =>
  fc.string({
    unit: fc.oneof(
      { weight: 12, arbitrary: fc.constantFrom(...pieces) },
      { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 1 }) },
    ),
    maxLength: 9,
  });
const SPEC_PIECES = [
  ...' =#|$"\\[]{}(),?-1a',
  '[]',
  ' = ',
  ' # ',
  '$A',
  ' ?? ',
  'true',
  '1e400',
  'null',
  '"a b"',
  '__proto__',
];
const LINE_PIECES = [
  ...'    "\'\\[]{}-=?.ax$#~',
  '{a}',
  '{b}',
  '{on}',
  '{on?}',
  '{list}',
  '{v}',
  '{...}',
  '{root}',
  '--',
  '[-n {b}]',
  '{a.b}',
];
const spec = fc
  .tuple(
    fc.constantFrom(
      '',
      'string',
      'integer',
      'number',
      'boolean',
      'path',
      'secret',
      'a | b',
      'string[]',
    ),
    textOf(SPEC_PIECES),
  )
  .map((parts) => ({ run: 'tool', args: { a: parts.join('') } }));
const line = textOf(LINE_PIECES).map((words) => ({
  run: `tool ${words}`,
  ...(words.includes('{') && {
    args: { a: 'string = x', 'b?': 'integer', on: 'boolean = true', list: 'string[] = ["y"]' },
    vars: { v: ['p', 'q r'] },
  }),
}));

const accepted = { args: 0, run: 0, comparedWithShell: 0 };

function check(fields: { run: string; args?: object }): void {
  const text = JSON.stringify({ id: 'workspace.a', summary: 's', sideEffects: 'none', ...fields });
  const { entries, diagnostics } = resolveCatalog(
    { workspace: {}, files: [{ name: 'a.json', text }], diagnostics: [] },
    new CompileCache(),
  );
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  for (const { file, help } of errors) assert.ok(file && help, 'an error has no place or no help');
  const entry = entries.get('workspace.a');
  if (errors.length > 0 || !entry) return;
  accepted[fields.run === 'tool' ? 'args' : 'run']++;
  try {
    mapArgs(entry.capability, resolveArgs(entry, {}));
  } catch (error) {
    if (!(error instanceof CapabilityError)) throw error;
  }
  if (fields.args) return;
  accepted.comparedWithShell++;
  // axf ignores any kind of space around the line, where sh would send an unusual one as a word.
  const words = execFileSync('sh', ['-c', `printf '%s\\0' ${fields.run.trim()}`], {
    encoding: 'utf8',
  });
  assert.deepEqual(
    (entry.capability.executionTarget as { args?: unknown[] }).args ?? [],
    words.split('\0').slice(1, -1),
  );
}

let tried = 0;
const property = fc.property(fc.oneof(spec, line), (input) => {
  tried++;
  return check(input);
});
fc.assert(property, {
  numRuns: Number.MAX_SAFE_INTEGER,
  plugins: [fc.interruptAfterTimeLimit(Number(process.argv[2] ?? 10) * 1000)],
}).finally(() => console.log(`${tried} manifests, accepted: ${JSON.stringify(accepted)}`));
