import type { ChildProcess } from 'node:child_process';
import { closeSync, fstatSync, mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { CapabilityError, messageOf, toError, toProblem } from '../../runtime/base/errors';
import type { HandlerRunner } from '../../runtime/handlers/call-handler';
import { MAX_OUTPUT_BYTES, outputTooLarge } from '../../runtime/process/capture';
import { listProcesses } from '../../runtime/process/process-table';
import { stopTree } from '../../runtime/process/stop-tree';
import type { ThreadData, ThreadMessage } from './handler.worker';

const OUTPUT_CHECK_MS = 200;

/** Threads that have not been told to stop. */
const running = new Set<HandlerThread>();
let hasStrays = false;

/**
 * Runs one call to a project's handler in a new thread. That can be stopped in a busy loop, ends
 * alone on `process.exit`, and imports the module and its imports as they are now.
 */
export class HandlerThread implements HandlerRunner {
  readonly #children = new Set<number>();
  #started: { worker: Worker; output: number; watch: NodeJS.Timeout } | undefined;
  #hasReturned = false;

  readonly run: HandlerRunner['run'] = (call, { signal, onSecrets }) =>
    new Promise((resolve, reject) => {
      const fail = (reason: string): void =>
        reject(
          new CapabilityError('handler_failed', `the handler \`${call.exportName}\` ${reason}`),
        );
      const output = namelessFile();
      const worker = new Worker(join(__dirname, 'handler-worker.js'), {
        workerData: { call, output } satisfies ThreadData,
        env: { ...process.env, ...call.inheritance.env },
        // Keeps the thread's streams from being piped into the server's.
        stdout: true,
        stderr: true,
      });
      const watch = setInterval(() => {
        if (fstatSync(output).size > MAX_OUTPUT_BYTES) reject(outputTooLarge(MAX_OUTPUT_BYTES));
      }, OUTPUT_CHECK_MS);
      this.#started = { worker, output, watch };
      running.add(this);

      signal.addEventListener('abort', () => worker.postMessage(toProblem(signal.reason)));
      worker.on('error', (error) => fail(`failed: ${messageOf(error)}`));
      worker.on('exit', (code) =>
        fail(`ended with code ${code} and no result: it called process.exit, or never settled`),
      );
      worker.on('message', (message: ThreadMessage) => {
        if (message.kind === 'spawned') this.#children.add(message.pid);
        if (message.kind === 'exited') this.#children.delete(message.pid);
        if (message.kind === 'secrets') onSecrets(message.secrets);
        if (message.kind === 'failure') reject(toError(message.failure));
        if (message.kind !== 'data') return;
        this.#hasReturned = !signal.aborted;
        resolve(message.data);
      });
    });

  /** Ends the thread and, unless the handler returned, its processes. Resolves to what it printed. */
  async close(): Promise<string> {
    if (!this.#started) return '';
    const { worker, output, watch } = this.#started;
    clearInterval(watch);
    running.delete(this);
    const ended = worker.terminate();
    hasStrays ||= !this.#hasReturned;
    await Promise.all([...(this.#hasReturned ? [] : this.#children), ...strays()].map(stop));
    const bytes = Buffer.alloc(Math.min(fstatSync(output).size, MAX_OUTPUT_BYTES));
    readSync(output, bytes, 0, bytes.length, 0);
    // Until the thread has gone it may write, and the number could name another file by then.
    ended.then(() => closeSync(output));
    return bytes.toString();
  }
}

/**
 * The processes of `execSync` and its kind, whose IDs no thread can report. They are the server's
 * children that lead no group. They cannot be told apart, so they are left while any handler runs.
 */
function strays(): number[] {
  if (!hasStrays || running.size > 0 || process.platform === 'win32') return [];
  hasStrays = false;
  return listProcesses()
    .filter(({ pid, parent, group }) => parent === process.pid && group !== pid)
    .map(({ pid }) => pid);
}

function stop(pid: number): Promise<void> {
  const kill = (): boolean => process.kill(pid);
  const child = { pid, exitCode: null, signalCode: null, kill } as ChildProcess;
  return stopTree({ child, detached: false }, 'SIGTERM');
}

/** What a handler prints may hold secrets, so it is kept under no name. */
function namelessFile(): number {
  const folder = mkdtempSync(join(tmpdir(), 'axf-handler-'));
  const descriptor = openSync(join(folder, 'output'), 'a+', 0o600);
  rmSync(folder, { recursive: true });
  return descriptor;
}
