import type { JsonObject, Outcome } from '../base/api';
import type { Hints } from '../base/errors';
import type { CallOptions } from '../base/wrapper-types';
import type { Capability, Entry } from '../catalog/capability';
import type { HandlerOptions } from '../handlers/start-module';
import type { CaptureOptions } from '../process/capture';
import type { StreamName, Streams } from '../process/running';
import type { ProcessOptions } from '../process/start-process';
import type { PreparedCall } from './prepare';

/** One run of one command of a flow. Its events all hold the same object. */
export interface StepInfo {
  name: string;
  /** No other step runs beside it. */
  isAlone: boolean;
  /** Its `data` goes to later steps. */
  isNamed: boolean;
  /** It is the target of the capability that was called, after that one's needs. */
  isOwn: boolean;
  /** It is a command, whose result is in its `output` events. A handler's is only in its `data`. */
  isProcess: boolean;
}

/** What a call reports as it goes. The runtime prints nothing: front ends subscribe to these. */
export type CallEvent =
  /** It comes before anything runs. A flow is confined when each of its commands is. */
  | { type: 'started'; isConfined: boolean }
  /** A service is ready. It comes only with `awaitsReady`. */
  | { type: 'ready' }
  | { type: 'output'; stream: StreamName; text: string; step?: StepInfo }
  | { type: 'step-started'; step: StepInfo }
  | { type: 'step-finished'; step: StepInfo; outcome: Outcome }
  | { type: 'warning'; message: string }
  /** It comes last, and also for a call that was refused. */
  | { type: 'finished'; outcome: Outcome };

/** Says why a path is off limits, from where it is written to be and where it leads through links. */
export type PathGuard = (spellings: string[]) => string | undefined;

/** How a front end wants one call to be made. */
export interface InvokeOptions
  extends Pick<CallOptions, 'timeoutMs' | 'confirm' | 'env' | 'maxOutputBytes' | 'rerun'>,
    Pick<CaptureOptions, 'discardsOutput' | 'keepsTail' | 'streams'>,
    HandlerOptions,
    ProcessOptions {
  /** Runs a draft or a reviewed capability too. */
  anyLifecycle?: boolean;
  /** Asks a person to approve the call. Absent when there is nobody to ask. */
  ask?(call: PreparedCall): Promise<boolean>;
  /** Refuses some `workspace-path` values that lie inside the execution root. */
  guardPath?: PathGuard;
  /** Output that is not UTF-8 is repaired with a warning, and not refused. */
  repairsText?: boolean;
  /** `output` events cost a second decoding, so they come only when this is set. */
  wantsOutput?: boolean;
  /** Gives the fresh entry of a capability that a flow calls. */
  openEntry(id: string): Entry;
  /** The caller may not know of this capability, so as a step it goes by a number. */
  hidesStep?(capability: Capability): boolean;
  /** How many commands of a flow may run at once; by default one for each core. */
  jobs?: number;
  /** After a failure, the steps that run beside it may finish. */
  keepGoing?: boolean;
  /** A service is watched until it is ready, and shared. Otherwise it runs as any command does. */
  awaitsReady?: boolean;
  /** Goes around the call, and around each step that has a wrapper. */
  intercept?:
    | ((call: { id: string; args: JsonObject }, next: () => Promise<unknown>) => unknown)
    | undefined;
  /** A flow makes this call, so the capability may be private. */
  isStep?: boolean;
  /** Arguments whose values are not known yet, and are not checked. */
  pending?: readonly string[];
  /** The defaults that variables gave when the flow was checked and approved. */
  fromEnvironment?: JsonObject;
  /** Nobody needs its `data`, so that is its output as text, unchecked. */
  leavesOutputUnread?: boolean;
  /** The caller follows or redirects its streams, so it is not skipped. */
  usesStreams?: boolean;
  /**
   * With `inheritStdio`: this process's streams when stdout is a pipe or a file, and otherwise
   * undefined. Output then passes through axf, so that a later skip can print it again.
   */
  redirected?(): Streams | undefined;
  /** With `inheritStdio`: whether stdin may bring data, in which case the call is not skipped. */
  hasPipedInput?(): boolean;
  /** Gets the bytes that it prints, unmasked. */
  onBytes?(stream: StreamName, bytes: Buffer): void;
  /** A rehearsal also works out what would be skipped. */
  forecasts?: boolean;
  onEvent?(event: CallEvent): void;
  hints: Hints;
}
