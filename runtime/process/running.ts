// What starting a target gives, whatever its kind.
import type { Readable, Writable } from 'node:stream';
import type { CapabilityError } from '../base/errors';

export type StreamName = 'stdout' | 'stderr';

/** Where one stream of a child goes. */
export interface Outlet {
  stream: Writable;
  /** A child may write to this by itself, when axf has no need to see its bytes. */
  descriptor?: number;
  /** Whether the stream is still to be captured as well. */
  keeps?(): boolean;
  /** It is for a person to watch, so it gets the output of a flow's needs too. */
  showsAll?: boolean;
}

export interface Streams extends Partial<Record<StreamName, Outlet | undefined>> {
  stdin?: string | Uint8Array | Readable | undefined;
}

export interface Running {
  /** Absent for a handler, and for a process that was given this one's streams. */
  stdout?: Readable | null;
  stderr?: Readable | null;
  /** Sends a message to a child that has a channel. */
  send?(message: object): void;
  /** Ends the work, and makes `reason` its failure. It does nothing once the work has ended. */
  stop(reason: CapabilityError): void;
  /** Resolves when nothing of the work is left running. It never rejects. */
  ended: Promise<Ending>;
}

/** How the work ended, before that is judged by the manifest. */
export interface Ending {
  /** Why axf stopped it, or why it never really started, or what a handler threw. */
  failure?: CapabilityError;
  /** What a handler returned. Absent for a process. */
  returned?: { data: unknown };
  exitCode: number | null;
  signal: string | null;
  stdout: Buffer;
  stderr: string;
  /** Reading stopped while some process still held the pipes. */
  isCutOff?: boolean;
  /** The streams of which only the end was kept. */
  tails?: StreamName[];
  /** False when it was only passed on. */
  isStdoutKept?: boolean;
  /** Nothing ran: this is how an earlier run ended. */
  isReplayed?: boolean;
}

/** The ending of work that has no exit code and no streams, with the given details. */
export function endingOf(details: Partial<Ending>): Ending {
  return { exitCode: null, signal: null, stdout: Buffer.alloc(0), stderr: '', ...details };
}

/** Work that was over as soon as it began. */
export function alreadyEnded(details: Partial<Ending>): Running {
  return { stop() {}, ended: Promise.resolve(endingOf(details)) };
}

/** As the rest of a sentence about the process. */
export function howItEnded({ exitCode, signal }: Ending): string {
  return exitCode === null ? `was killed by ${signal}` : `exited with code ${exitCode}`;
}
