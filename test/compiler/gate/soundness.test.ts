// AXF_TEST_SEED and AXF_TEST_RUNS search further.
import * as fc from 'fast-check';
import { CompileCache } from '../../../compiler/build/cache';
import { resolveCatalog } from '../../../compiler/build/resolve/catalog';
import { hasErrors } from '../../../compiler/diagnostics/diagnostic';
import { compareCatalogs } from '../../../compiler/gate/compare/catalogs';
import { diffSchemas } from '../../../compiler/json-schema/diff/diff-schemas';
import { resolveArgs } from '../../../runtime/call/args';
import { loadValidator } from '../../../runtime/validation/validator';
import { assert, manifest, test } from '../../support/rig';
import { manifestPairs, sampleCalls } from './schema-pairs';

const ID = 'workspace.a.go';
const search = {
  seed: Number(process.env.AXF_TEST_SEED ?? 4),
  numRuns: Number(process.env.AXF_TEST_RUNS ?? 300),
};

function compiled(fields) {
  const files = [{ name: 'a.json', text: JSON.stringify(manifest(ID, fields)) }];
  return resolveCatalog({ workspace: {}, files, diagnostics: [] }, new CompileCache());
}

/** Runs `check` on both versions whenever the comparison finds nothing above information. */
async function whenCalledSafe(asFields, check) {
  const seen = { safe: 0, unsafe: 0 };
  const property = fc.property(manifestPairs, (pair) => {
    const [before, after] = pair.map((one) => compiled(asFields(one)));
    if (hasErrors([...before.diagnostics, ...after.diagnostics])) return;
    const findings = compareCatalogs(
      { catalog: before.catalog, brokenFiles: [], findings: [] },
      after,
      [],
    );
    const isSafe = findings.every(({ severity }) => severity === 'info');
    seen[isSafe ? 'safe' : 'unsafe']++;
    if (isSafe) check(before.entries.get(ID), after.entries.get(ID), findings);
  });
  await fc.assert(property, { ...search, endOnFailure: true });
  assert.ok(Math.min(seen.safe, seen.unsafe) > search.numRuns / 10, JSON.stringify(seen));
}

function accepts(entry, call) {
  // Most calls fail here, which is far quicker than having the refusal worded.
  if (loadValidator(entry.validators.args)({ ...entry.capability.defaults, ...call }).length > 0)
    return false;
  try {
    resolveArgs(entry, call);
    return true;
  } catch (error) {
    if (error.code !== 'invalid_args') throw error;
    return false;
  }
}

test('when an argument change is called safe, no call that was accepted is refused', async () => {
  const calls = await sampleCalls();
  await whenCalledSafe(
    (fields) => fields,
    (before, after) => {
      if (
        before.validators.args === after.validators.args &&
        JSON.stringify(before.capability.defaults) === JSON.stringify(after.capability.defaults)
      )
        return;
      for (const call of calls)
        assert.ok(
          !accepts(before, call) || accepts(after, call),
          `refused: ${JSON.stringify(call)}`,
        );
    },
  );
});

test('when an output change is called safe and adds no field, every output fitted before', async () => {
  const calls = await sampleCalls();
  await whenCalledSafe(
    ({ argsSchema }) => ({ outputSchema: argsSchema }),
    (before, after, findings) => {
      if (findings.some(({ message }) => message.includes('is new'))) return;
      const [fitted, fits] = [before, after].map(({ validators }) =>
        loadValidator(validators.output),
      );
      for (const value of calls)
        assert.ok(
          fits(value).length > 0 || fitted(value).length === 0,
          `new: ${JSON.stringify(value)}`,
        );
    },
  );
});

test('definitions that share definitions end in a verdict, not in an endless search', () => {
  const ladder = (leaf) => {
    const rung = (index) => ({ $ref: `#/$defs/d${index}` });
    const rungs = Array.from({ length: 40 }, (_, index) => [
      `d${index}`,
      { properties: { a: rung(index + 1), b: rung(index + 1) } },
    ]);
    return { ...rung(0), $defs: { ...Object.fromEntries(rungs), d40: leaf } };
  };
  assert.deepEqual(diffSchemas(ladder({ type: 'string' }), ladder({ type: 'string' })), []);
  assert.ok(
    diffSchemas(ladder({ type: 'string' }), ladder({})).some(({ kind }) => kind === 'unknown'),
  );
});
