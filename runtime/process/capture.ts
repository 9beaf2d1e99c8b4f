import type { ChildProcess } from 'node:child_process';
import type { CallOptions } from '../base/api';
import { CapabilityError, messageOf } from '../base/errors';

export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const DRAIN_IDLE_MS = 100;
const DRAIN_LIMIT_MS = 2000;

export interface Capture {
  stdout: string;
  stderr: string;
  /** After the child has exited: reads what is left, though a grandchild may hold the pipes. */
  drain(): Promise<void>;
}

export function outputTooLarge(limit: number): CapabilityError {
  return new CapabilityError(
    'output_too_large',
    `the output passed the limit of ${limit} bytes`,
    'raise `maxOutputBytes` (--max-output-bytes), or run without --json, which captures nothing',
  );
}

export function captureOutput(
  child: ChildProcess,
  options: CallOptions,
  stop: (reason: CapabilityError) => void,
): Capture {
  const limit = options.maxOutputBytes ?? MAX_OUTPUT_BYTES;
  let bytes = 0;
  let isClosed = false;
  child.once('close', () => {
    isClosed = true;
  });

  const drain = (): Promise<void> =>
    new Promise((resolve) => {
      if (isClosed) return resolve();
      const deadline = Date.now() + DRAIN_LIMIT_MS;
      let seen = bytes;
      const closeIfIdle = (): void => {
        if (bytes === seen || Date.now() > deadline) {
          child.stdout?.destroy();
          child.stderr?.destroy();
        }
        seen = bytes;
      };
      // Timers fire before pending reads when the event loop was busy; setImmediate comes after.
      const timer = setInterval(() => setImmediate(closeIfIdle), DRAIN_IDLE_MS);
      child.once('close', () => {
        clearInterval(timer);
        resolve();
      });
    });

  const capture: Capture = { stdout: '', stderr: '', drain };
  for (const [name, callback] of [
    ['stdout', 'onStdout'],
    ['stderr', 'onStderr'],
  ] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      if (bytes > limit) return;
      bytes += Buffer.byteLength(text);
      if (bytes > limit) return stop(outputTooLarge(limit));
      capture[name] += text;
      try {
        options[callback]?.(text);
      } catch (error) {
        stop(new CapabilityError('aborted', `${callback} threw: ${messageOf(error)}`));
      }
    });
  }
  return capture;
}
