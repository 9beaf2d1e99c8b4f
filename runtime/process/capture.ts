import type { ChildProcess } from 'node:child_process';
import { asCapabilityError, type CapabilityError, refusal } from '../base/errors';
import { KeptBytes } from './kept-bytes';
import type { Ending, StreamName } from './running';

export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
/** How long the pipes may stay open after the child has exited: a daemon may hold them for ever. */
export const DRAIN_LIMIT_MS = 2000;
const STREAMS = ['stdout', 'stderr'] as const;

export interface CaptureOptions {
  maxOutputBytes?: number;
  /** The output is only passed on, so none is kept, and it has no limit. */
  discardsOutput?: boolean;
  /** No amount of output ends the child. Only about so many of each stream's last bytes are kept. */
  keepsTail?: number;
  /** With `keepsTail`: a part of stdout is of no use, so past the limit the call fails at its end. */
  needsWholeStdout?: boolean;
  /** Gets the bytes as they come. The child is stopped if this throws. */
  onOutput?(stream: StreamName, bytes: Buffer): void;
}

export interface Capture {
  /** After the child has exited: reads on until the pipes close, since its own children may still write. */
  finish(): Promise<Pick<Ending, 'stdout' | 'stderr' | 'isCutOff' | 'tails' | 'failure'>>;
}

export function outputTooLarge(limit: number): CapabilityError {
  return refusal('output_too_large', `the output passed the limit of ${limit} bytes`, {
    kind: 'output-too-large',
  });
}

/** `notice` is a first line of stderr that is not the command's own. */
export function captureOutput(
  child: ChildProcess,
  options: CaptureOptions,
  stop: (reason: CapabilityError) => void,
  notice?: string,
): Capture {
  const limit = options.maxOutputBytes ?? MAX_OUTPUT_BYTES;
  const { discardsOutput, keepsTail, needsWholeStdout } = options;
  const kept = {
    stdout: new KeptBytes(keepsTail && needsWholeStdout ? limit + 1 : keepsTail),
    stderr: new KeptBytes(keepsTail),
  };
  let size = 0;
  for (const name of STREAMS) {
    let unwanted = name === 'stderr' ? notice : undefined;
    child[name]?.on('data', (read: Buffer) => {
      // It is written at once, so it never spans two reads.
      const bytes =
        unwanted && read.indexOf(unwanted) === 0 ? read.subarray(unwanted.length) : read;
      unwanted = undefined;
      if (size > limit) return;
      if (!discardsOutput && !keepsTail) size += bytes.length;
      if (size > limit) return stop(outputTooLarge(limit));
      if (!discardsOutput) kept[name].push(bytes);
      try {
        options.onOutput?.(name, bytes);
      } catch (error) {
        stop(asCapabilityError(error));
      }
    });
  }
  const closed = new Promise((resolve) => child.once('close', resolve));
  const isOpen = (): boolean => STREAMS.some((name) => child[name]?.readableEnded === false);
  return {
    async finish() {
      let isCutOff = false;
      const cutOff = (): void => {
        isCutOff = isOpen();
        for (const name of STREAMS) child[name]?.destroy();
      };
      // Timers fire before pending reads when the event loop was busy; setImmediate comes after.
      const timer = isOpen() ? setTimeout(() => setImmediate(cutOff), DRAIN_LIMIT_MS) : undefined;
      await closed;
      if (timer) clearTimeout(timer);
      const stdout = kept.stdout.bytes();
      return {
        stdout,
        stderr: kept.stderr.bytes().toString(),
        isCutOff,
        tails: STREAMS.filter((name) => kept[name].isTail),
        failure: needsWholeStdout && stdout.length > limit ? outputTooLarge(limit) : undefined,
      };
    },
  };
}
