// Imports go one way: see docs/architecture.md.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import fastGlob from 'fast-glob';
import { ts } from 'ts-morph';
import { assert, built, manifest, manifests, REPOSITORY, succeeded, test } from './support/rig';

const imports = fastGlob
  .sync(['{compiler,runtime}/**/*.ts', 'generated/**/*.{mjs,mts,cjs}'], { cwd: REPOSITORY })
  .flatMap((from) => {
    const { importedFiles } = ts.preProcessFile(
      readFileSync(join(REPOSITORY, from), 'utf8'),
      true,
      true,
    );
    return importedFiles.map(({ fileName }) => ({
      from,
      to: fileName.startsWith('.') ? posix.join(posix.dirname(from), fileName) : fileName,
    }));
  });

for (const [rule, applies, isAllowed] of [
  [
    'the runtime imports Node, cross-spawn and small helpers',
    ({ from }) => from.startsWith('runtime/'),
    ({ to }) => /^(runtime\/|node:|cross-spawn$|ajv|fastest-levenshtein$)/.test(to),
  ],
  [
    'generated code imports only the runtime',
    ({ from }) => from.startsWith('generated/'),
    ({ to }) => /^(generated\/|axf-compiler\/runtime$)/.test(to),
  ],
  [
    'no product code imports generated/, test/ or scripts/',
    ({ from }) => !from.startsWith('generated/'),
    ({ to }) => !/^(generated|test|scripts)\//.test(to),
  ],
  [
    'nothing imports the CLI',
    ({ to }) => to.startsWith('compiler/cli/'),
    ({ from }) => from.startsWith('compiler/cli/'),
  ],
  [
    'only the CLI imports the MCP server',
    ({ from }) => !/^compiler\/(cli|mcp)\//.test(from),
    ({ to }) => !to.startsWith('compiler/mcp/'),
  ],
  [
    'loading does not reach on',
    ({ from }) => /^compiler\/(load|json-schema|schemas)\//.test(from),
    ({ to }) => !/^compiler\/(resolve|emit|output|gate)\//.test(to),
  ],
  [
    'resolving does not reach on',
    ({ from }) => from.startsWith('compiler/resolve/'),
    ({ to }) => !/^compiler\/(emit|output|gate)\//.test(to),
  ],
  [
    'resolving and emitting do no I/O',
    ({ from }) => /^compiler\/(resolve|emit|json-schema)\//.test(from),
    ({ to }) => !/^node:(fs|child_process)/.test(to),
  ],
]) {
  test(rule, () => {
    const covered = imports.filter(applies);
    assert.ok(covered.length > 0);
    assert.deepEqual(
      covered.filter((one) => !isAllowed(one)),
      [],
    );
  });
}

test('`axf run` loads no compiler, and reads only what lies behind its capability', async () => {
  const project = await built({
    ...manifests(manifest('workspace.a'), manifest('workspace.b')),
    'trace.cjs': `const fs = require('node:fs'), { readFileSync } = fs, read = [];
      fs.readFileSync = (file, ...rest) => (read.push(require('node:path').basename(file)), readFileSync(file, ...rest));
      if (process.argv.includes('run')) process.on('exit', () => fs.writeFileSync('read.json', JSON.stringify(read)));`,
  });
  await succeeded(project.axf('run a', { env: { NODE_OPTIONS: '--require ./trace.cjs' } }));
  const read = new Set(JSON.parse(project.read('read.json')));
  read.delete('runtime.windows.js');
  assert.deepEqual([...read].sort(), [
    'axf.cjs',
    'axf.workspace.json',
    'cli.main.js',
    'workspace.a.json',
  ]);
});
