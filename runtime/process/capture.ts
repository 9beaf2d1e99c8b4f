import type { ChildProcess } from 'node:child_process';
import { asCapabilityError, type CapabilityError, refusal } from '../base/errors';
import { Forwarder } from './forward';
import { KeptBytes } from './kept-bytes';
import type { Ending, StreamName, Streams } from './running';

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
  streams?: Streams | undefined;
  /** Gets the bytes as they come. The child is stopped if this throws. */
  onOutput?(stream: StreamName, bytes: Buffer): void;
}

export interface Capture {
  /** Stops waiting for a slow reader. If that leaves output unwritten, `reason` is the failure. */
  abandon(reason: CapabilityError): void;
  /** After the child has exited: reads on until the pipes close, since its own children may still write. */
  finish(): Promise<
    Pick<Ending, 'stdout' | 'stderr' | 'isCutOff' | 'tails' | 'isStdoutKept' | 'failure'>
  >;
}

export function outputTooLarge(limit: number): CapabilityError {
  return refusal('output_too_large', `the output passed the limit of ${limit} bytes`, {
    kind: 'output-too-large',
  });
}

/** Whether a stream goes into the result. One that is sent elsewhere does only if its outlet says so. */
export function keepsStream(
  { discardsOutput, streams }: CaptureOptions,
  name: StreamName,
): boolean {
  return !discardsOutput && (!streams?.[name] || streams[name].keeps?.() === true);
}

/** `notice` is a first line of stderr that is not the command's own. */
export function captureOutput(
  child: ChildProcess,
  options: CaptureOptions,
  stop: (reason: CapabilityError) => void,
  notice?: string,
): Capture {
  const limit = options.maxOutputBytes ?? MAX_OUTPUT_BYTES;
  const { keepsTail, needsWholeStdout, streams } = options;
  const kept = {
    stdout: new KeptBytes(keepsTail && needsWholeStdout ? limit + 1 : keepsTail),
    stderr: new KeptBytes(keepsTail),
  };
  const keeps = (name: StreamName): boolean => keepsStream(options, name);
  const forwarders: Forwarder[] = [];
  let size = 0;
  for (const name of STREAMS) {
    const source = child[name];
    const forwarder = source && streams?.[name] && new Forwarder(source, streams[name].stream);
    if (forwarder) forwarders.push(forwarder);
    let unwanted = name === 'stderr' ? notice : undefined;
    source?.on('data', (read: Buffer) => {
      // It is written at once, so it never spans two reads.
      const bytes =
        unwanted && read.indexOf(unwanted) === 0 ? read.subarray(unwanted.length) : read;
      unwanted = undefined;
      if (size > limit) return;
      if (keeps(name) && !keepsTail) size += bytes.length;
      if (size > limit) return stop(outputTooLarge(limit));
      if (keeps(name)) kept[name].push(bytes);
      forwarder?.write(bytes);
      try {
        options.onOutput?.(name, bytes);
      } catch (error) {
        stop(asCapabilityError(error));
      }
    });
  }
  const closed = new Promise((resolve) => child.once('close', resolve));
  const isOpen = (): boolean => STREAMS.some((name) => child[name]?.readableEnded === false);
  const { promise: abandoned, resolve: abandon } = Promise.withResolvers<CapabilityError>();
  const readToEnd = (): void => {
    for (const forwarder of forwarders) forwarder.readToEnd();
  };
  return {
    abandon(reason) {
      readToEnd();
      abandon(reason);
    },
    async finish() {
      readToEnd();
      let isCutOff = false;
      const cutOff = (): void => {
        isCutOff = isOpen();
        for (const name of STREAMS) child[name]?.destroy();
      };
      // Timers fire before pending reads when the event loop was busy; setImmediate comes after.
      const timer = isOpen() ? setTimeout(() => setImmediate(cutOff), DRAIN_LIMIT_MS) : undefined;
      await closed;
      if (timer) clearTimeout(timer);
      let failure: CapabilityError | undefined;
      for (const forwarder of forwarders)
        failure ??= (await Promise.race([forwarder.flushed(), abandoned])) ?? undefined;
      const [stdout, stderr] = STREAMS.map((name) =>
        keeps(name) ? kept[name].bytes() : Buffer.alloc(0),
      ) as [Buffer, Buffer];
      return {
        stdout,
        stderr: stderr.toString(),
        isCutOff,
        tails: STREAMS.filter((name) => kept[name].isTail),
        isStdoutKept: keeps('stdout'),
        failure:
          failure ??
          (needsWholeStdout && stdout.length > limit ? outputTooLarge(limit) : undefined),
      };
    },
  };
}
