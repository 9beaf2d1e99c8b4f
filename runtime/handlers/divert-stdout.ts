import { ChildProcess, type StdioOptions } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { rewriteArguments } from './rewrite-arguments';

/** For each of the descriptors 0, 1 and 2, the one to use in its place. */
const DESCRIPTORS = [0, 2, 2];

const DEVICES = ['/dev/stdin', '/dev/stdout', '/dev/stderr'];
const DESCRIPTOR_CALLS = [
  'read',
  'readSync',
  'readFile',
  'readFileSync',
  'write',
  'writeSync',
  'writev',
  'writevSync',
  'writeFileSync',
  'appendFileSync',
];

/**
 * From now on, what code in this thread sends to standard output goes to standard error. Node cannot
 * move a descriptor itself, so each way of reaching it is redirected. The stream's own `write`, on
 * its prototype, still reaches the real output.
 */
export function divertStdout(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr) as typeof process.stdout.write;
  for (const name of DESCRIPTOR_CALLS) {
    rewriteArguments(process.getBuiltinModule('node:fs'), name, ([file, ...rest]) => {
      const standard = typeof file === 'number' ? file : DEVICES.indexOf(file as string);
      return [DESCRIPTORS[standard] ?? file, ...rest];
    });
  }
  const divertChild = (args: unknown[]): unknown[] => args.map(withDescriptors);
  rewriteArguments(ChildProcess.prototype, 'spawn', divertChild);
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    rewriteArguments(process.getBuiltinModule('node:child_process'), name, divertChild);
  }
  syncBuiltinESMExports();
}

function withDescriptors(options: unknown): unknown {
  const { stdio } = (options ?? {}) as { stdio?: StdioOptions };
  if (stdio !== 'inherit' && !Array.isArray(stdio)) return options;
  const streams = stdio === 'inherit' ? [stdio, stdio, stdio] : stdio;
  const descriptorOf = (stream: unknown, index: number): number => {
    if (typeof stream === 'number') return stream;
    if (stream === 'inherit') return index;
    if (typeof stream !== 'object' || stream === null) return -1;
    return (['stdin', 'stdout', 'stderr'] as const).findIndex((name) => process[name] === stream);
  };
  return {
    ...(options as object),
    stdio: streams.map((stream, index) => DESCRIPTORS[descriptorOf(stream, index)] ?? stream),
  };
}
