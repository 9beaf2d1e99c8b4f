import { ChildProcess, type StdioOptions } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';

type AnyFunction = (...args: unknown[]) => unknown;

/**
 * From now on, what code in this thread sends to standard output goes to standard error. Node
 * cannot move the descriptor itself, so each way of reaching it is redirected. The stream's own
 * `write`, on its prototype, still reaches the real output.
 */
export function divertStdout(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr) as typeof process.stdout.write;
  for (const name of [
    'write',
    'writeSync',
    'writev',
    'writevSync',
    'writeFileSync',
    'appendFileSync',
  ]) {
    rewriteArguments(process.getBuiltinModule('node:fs'), name, ([file, ...rest]) => [
      file === 1 ? 2 : file,
      ...rest,
    ]);
  }
  const divertChild = (args: unknown[]): unknown[] => args.map(withoutStdout);
  rewriteArguments(ChildProcess.prototype, 'spawn', divertChild);
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    rewriteArguments(process.getBuiltinModule('node:child_process'), name, divertChild);
  }
  syncBuiltinESMExports();
}

function rewriteArguments(
  owner: object,
  name: string,
  rewrite: (args: unknown[]) => unknown[],
): void {
  const original = Reflect.get(owner, name) as AnyFunction;
  Reflect.set(
    owner,
    name,
    new Proxy(original, {
      apply: (target, self, args) => Reflect.apply(target, self, rewrite(args)),
    }),
  );
}

function withoutStdout(options: unknown): unknown {
  const { stdio } = (options ?? {}) as { stdio?: StdioOptions };
  if (stdio !== 'inherit' && !Array.isArray(stdio)) return options;
  const streams = stdio === 'inherit' ? [stdio, stdio, stdio] : stdio;
  const isStdout = (stream: unknown, index: number): boolean =>
    stream === 1 || stream === process.stdout || (stream === 'inherit' && index === 1);
  return {
    ...(options as object),
    stdio: streams.map((stream, index) => (isStdout(stream, index) ? 2 : stream)),
  };
}
