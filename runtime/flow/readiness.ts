// Starts the command of a service, and finds out when it is ready.
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { CapabilityError } from '../base/errors';
import { own } from '../base/json-value';
import type { AuthorisedCall } from '../call/authorise';
import { aborted, isAborted } from '../call/cancel';
import { type CallHandle, start } from '../call/start';
import { READY_TIMEOUT_MS, type ServiceSettings } from '../catalog/capability';
import { type Ending, howItEnded, type Running } from '../process/running';

export const KEEP_RUNNING = 'a service has to run in the foreground until it is stopped';

const POLL_MS = 30;
const CONNECT_LIMIT_MS = 1000;
/** Room for the colour codes inside a phrase that spans two reads. */
const EXTRA_CHARACTERS = 500;

/** `start` for a service. Its call gets a `ready` event, or else fails. */
export async function startService(call: AuthorisedCall): Promise<CallHandle> {
  const { id, service } = call.entry.capability;
  const { readyWhen, readyTimeoutMs = READY_TIMEOUT_MS } = service as ServiceSettings;
  const port = portOf(call, readyWhen.port);
  // Otherwise whatever holds it would pass for this service.
  if (port !== undefined && (await isListening(port)))
    throw new CapabilityError(
      'port_in_use',
      `\`${id}\` did not start, since port ${port} is already in use`,
      'it may be this service with other arguments, which has to be stopped first',
    );
  if (isAborted(call.context.signals)) throw aborted();

  return start(call, (running) => {
    let state: 'waiting' | 'ready' | 'over' = 'waiting';
    const isWaiting = (): boolean => state === 'waiting';
    const timer = setTimeout(() => {
      state = 'over';
      const sign =
        port === undefined ? `print ${JSON.stringify(readyWhen.output)}` : `open port ${port}`;
      const message = `\`${id}\` did not ${sign} within ${readyTimeoutMs} ms`;
      running.stop(new CapabilityError('timed_out', message));
    }, readyTimeoutMs);
    const onReady = (): void => {
      if (!isWaiting()) return;
      state = 'ready';
      clearTimeout(timer);
      call.options.onEvent?.({ type: 'ready' });
    };
    if (port === undefined) watchOutput(running, readyWhen.output as string, isWaiting, onReady);
    else watchPort(port, isWaiting).then(onReady);

    const ended = running.ended.then((ending): Ending => {
      const isEarly = isWaiting() && !ending.failure;
      state = 'over';
      clearTimeout(timer);
      const message = `\`${id}\` ${howItEnded(ending)} before it was ready`;
      return isEarly
        ? { ...ending, failure: new CapabilityError('command_failed', message, KEEP_RUNNING) }
        : ending;
    });
    return { ...running, ended };
  });
}

/** A port that is written as `{name}` is the value of that argument. */
function portOf(
  { args }: AuthorisedCall,
  written: number | string | undefined,
): number | undefined {
  if (typeof written !== 'string') return written;
  const name = written.slice(1, -1);
  const port = own(args, name);
  if (typeof port === 'number' && Number.isInteger(port) && port >= 1 && port <= 65_535)
    return port;
  throw new CapabilityError('invalid_args', `\`${name}\` must be a port, from 1 to 65535`);
}

function watchOutput(
  { stdout, stderr }: Running,
  phrase: string,
  isWaiting: () => boolean,
  onSeen: () => void,
): void {
  const keptBytes = Buffer.byteLength(phrase) + EXTRA_CHARACTERS;
  for (const stream of [stdout, stderr]) {
    let recent = Buffer.alloc(0);
    stream?.on('data', (bytes: Buffer) => {
      if (!isWaiting()) return;
      recent = Buffer.concat([recent.subarray(-keptBytes), bytes]);
      if (stripVTControlCharacters(recent.toString()).includes(phrase)) onSeen();
    });
  }
}

/** Resolves when the port is open, or nobody waits any more. */
async function watchPort(port: number, isWaiting: () => boolean): Promise<void> {
  while (isWaiting() && !(await isListening(port))) await sleep(POLL_MS);
}

/** `localhost` is either address, depending on the server and the system. */
async function isListening(port: number): Promise<boolean> {
  const answers = (host: string): Promise<boolean> =>
    new Promise((resolve) => {
      const socket = connect({ host, port, timeout: CONNECT_LIMIT_MS });
      const end = (isOpen: boolean): void => {
        socket.destroy();
        resolve(isOpen);
      };
      // TCP lets a socket connect to itself, when it happens to get the port that it asks for.
      socket.on('connect', () => end(socket.localPort !== port));
      socket.on('error', () => end(false)).on('timeout', () => end(false));
    });
  return (await Promise.all(['127.0.0.1', '::1'].map(answers))).includes(true);
}
