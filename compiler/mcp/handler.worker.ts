// The thread of one call to a project's handler.
import type { ChildProcess } from 'node:child_process';
import { openSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Failure, Problem } from '../../runtime/base/api';
import { errorFrom, toFailure } from '../../runtime/base/errors';
import { callHandler, type HandlerCall } from '../../runtime/handlers/call-handler';
import { divertStdout } from '../../runtime/handlers/divert-stdout';

export interface ThreadData {
  call: HandlerCall;
  /** The descriptor that takes all that the handler prints. */
  output: number;
}

export type ThreadMessage =
  | { kind: 'data'; data: unknown }
  | { kind: 'failure'; failure: Failure }
  | { kind: 'secrets'; secrets: string[] }
  | { kind: 'spawned' | 'exited'; pid: number };

const { call, output } = workerData as ThreadData;
const port = parentPort as MessagePort;
const send = (message: ThreadMessage): void => port.postMessage(message);

// A thread's own streams pass through the server, and lose what is pending when it is stopped.
process.stderr.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
  writeFileSync(output, chunk, typeof rest[0] === 'string' ? (rest[0] as BufferEncoding) : 'utf8');
  const done = rest.at(-1);
  if (typeof done === 'function') process.nextTick(done);
  return true;
};
// The server's stdin and stdout carry the protocol.
divertStdout([openSync(devNull, 'r'), output, output]);

const kill = process.kill.bind(process);
process.kill = (pid, signal) => {
  if (signal === 0 || (Math.abs(pid) !== process.pid && pid !== 0)) return kill(pid, signal);
  throw new Error('a handler cannot signal the MCP server');
};

function onSpawn(child: ChildProcess): void {
  child.once('spawn', () => send({ kind: 'spawned', pid: child.pid as number }));
  child.once('exit', () => send({ kind: 'exited', pid: child.pid as number }));
}

const controller = new AbortController();
port.once('message', (reason: Problem) => controller.abort(errorFrom(reason)));
// So that a promise which can never settle ends the thread, and with it the call.
port.unref();

const onSecrets = (secrets: string[]): void => send({ kind: 'secrets', secrets });
callHandler(call, { signal: controller.signal, onSecrets, onSpawn }).then(
  (data) => send({ kind: 'data', data }),
  (error) => send({ kind: 'failure', failure: toFailure(error, null) }),
);
