import type { ChildProcess } from 'node:child_process';
import { asCapabilityError, type CapabilityError, refusal } from '../base/errors';
import type { StreamName } from './running';

export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const DRAIN_IDLE_MS = 100;
const DRAIN_LIMIT_MS = 2000;

export interface CaptureOptions {
  maxOutputBytes?: number;
  /** Gets the text as it comes. The child is stopped if this throws. */
  onOutput(stream: StreamName, text: string): void;
}

export interface Capture {
  /** After the child has exited: reads what is left, though a grandchild may hold the pipes. */
  finish(): Promise<Record<StreamName, string>>;
}

export function outputTooLarge(limit: number): CapabilityError {
  return refusal('output_too_large', `the output passed the limit of ${limit} bytes`, {
    kind: 'output-too-large',
  });
}

export function captureOutput(
  child: ChildProcess,
  options: CaptureOptions,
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

  const texts = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      if (bytes > limit) return;
      bytes += Buffer.byteLength(text);
      if (bytes > limit) return stop(outputTooLarge(limit));
      texts[name] += text;
      try {
        options.onOutput(name, text);
      } catch (error) {
        stop(asCapabilityError(error));
      }
    });
  }
  return { finish: () => drain().then(() => texts) };
}
