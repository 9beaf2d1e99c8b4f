// Usage: run.ts TREE "NODE_VERSIONS" [filter...]
// Bundles each test file, since tsx needs an esbuild for Windows, and runs it under Wine.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { buildSync } from 'esbuild';
import { readText } from '../../runtime/base/disk';

const FILES = [
  'test/wine/same-build.ts',
  'test/wine/commands.ts',
  'test/wine/flows.ts',
  // These also run on Linux. Under Wine they skip what needs POSIX.
  'test/runtime/process/process.test.ts',
  'test/runtime/process/streams.test.ts',
  'test/runtime/plan/environment.test.ts',
];
const root = resolve(__dirname, '../..');
const [tree = '', versions = '', ...filters] = process.argv.slice(2);
const stage = join(tree, 'stage');

/** node.exe cannot write to a Linux pipe, so its output goes through a file. */
function runUnderWine(bundle: string, version: string): { output: string; status: number | null } {
  rmSync(join(stage, 'output'), { force: true });
  const line = 'timeout 900 wine "$@" </dev/null >/stage/output 2>&1';
  const { status } = spawnSync(
    'bash',
    [
      ...[join(__dirname, 'enter'), tree, root],
      ...[`WINEPATH=Z:\\opt\\node${version}`, 'LINUX_BUILD=Z:\\stage\\linux-build.json'],
      ...['bash', '-c', line, '_', `/opt/node${version}/node.exe`, `Z:\\stage\\${bundle}`],
    ],
    { stdio: 'inherit' },
  );
  return { output: stripVTControlCharacters(readText(join(stage, 'output')) ?? ''), status };
}

rmSync(stage, { recursive: true, force: true });
mkdirSync(stage);
execFileSync(process.execPath, ['--import', 'tsx', 'test/wine/same-build.ts'], {
  cwd: root,
  env: { ...process.env, LINUX_BUILD: join(stage, 'linux-build.json') },
});

const totals = { passed: 0, failed: 0 };
for (const file of FILES) {
  if (filters.length > 0 && !filters.some((filter) => file.includes(filter))) continue;
  const bundle = `${basename(file, '.ts')}.cjs`;
  buildSync({
    entryPoints: [join(root, file)],
    outfile: join(stage, bundle),
    bundle: true,
    platform: 'node',
    inject: [join(root, 'test/wine/without-junctions.ts')],
    // The rig finds the repository from its own folder.
    define: { __dirname: JSON.stringify('Z:\\work\\test\\support') },
    logLevel: 'error',
  });
  for (const version of versions.split(' ')) {
    const { output, status } = runUnderWine(bundle, version);
    const count = (label: string): number =>
      Number(new RegExp(`^ +${label}: +(\\d+)`, 'm').exec(output)?.[1] ?? 0);
    const [total, passed] = [count('Total'), count('Passed')];
    // A Wine that cannot run Node prints nothing, and may exit 0.
    const failed = Math.max(total - passed, status !== 0 || total === 0 ? 1 : 0);
    totals.passed += passed;
    totals.failed += failed;
    console.log(
      `${failed ? 'FAIL' : 'ok  '} ${file} on Windows Node ${version} (${passed}/${total})`,
    );
    if (failed) console.log(output);
  }
}
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = totals.failed > 0 || totals.passed === 0 ? 1 : 0;
