// Runs each *.test.ts in a process of its own. Words on the command line filter by path.
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import fastGlob from 'fast-glob';
import { HAS_SANDBOX } from './support/has-sandbox';

const filters = process.argv.slice(2);
const files = fastGlob
  .sync('test/**/*.test.ts')
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
  .sort();
/** Signals, terminals, timeouts and exit codes must be the same inside the sandbox. */
const ALSO_CONFINED = /runtime\/process\/(process|signals|streams|stress|terminal)\./;
const queue = [
  ...files.map((file) => ({ file, isConfined: false })),
  ...files
    .filter((file) => HAS_SANDBOX && ALSO_CONFINED.test(file))
    .map((file) => ({ file, isConfined: true })),
];
const totals = { passed: 0, failed: 0, skipped: 0 };

function runFile({ file, isConfined }) {
  const started = Date.now();
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      ['--import', 'tsx', file],
      { maxBuffer: 2 ** 26, env: { ...process.env, AXF_TEST_CONFINED: isConfined ? '1' : '' } },
      (error, stdout, stderr) => {
        const output = stripVTControlCharacters(stdout + stderr);
        const count = (label) =>
          Number(new RegExp(`^\\s*${label}:\\s+(\\d+)$`, 'm').exec(output)?.[1] ?? 0);
        const [total, passed, skipped] = ['Total', 'Passed', 'Skipped'].map(count);
        // A file that crashes, or that runs nothing, is a failure too.
        const failed = Math.max(total - passed, error || total + skipped === 0 ? 1 : 0);
        totals.passed += passed;
        totals.failed += failed;
        totals.skipped += skipped;
        const seconds = ((Date.now() - started) / 1000).toFixed(1);
        console.log(
          `${failed ? 'FAIL' : 'ok  '} ${file}${isConfined ? ', confined' : ''} (${passed}/${total}${skipped ? `, ${skipped} skipped` : ''}, ${seconds} s)`,
        );
        if (failed) console.log(output);
        resolve(undefined);
      },
    );
  });
}

async function work() {
  for (let run = queue.shift(); run; run = queue.shift()) await runFile(run);
}

Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, work)).then(() => {
  console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
  process.exitCode = totals.failed > 0 || totals.passed === 0 ? 1 : 0;
});
