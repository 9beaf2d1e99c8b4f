import type { CallOptions, Outcome } from '../base/api';
import type { Hints } from '../base/errors';
import type { HandlerRunner } from '../handlers/call-handler';
import type { StreamName } from '../process/running';
import type { ProcessOptions } from '../process/start-process';
import type { PreparedCall } from './prepare';

/** What a call reports as it goes. The runtime prints nothing: front ends subscribe to these. */
export type CallEvent =
  | { type: 'started'; callId: number }
  | { type: 'output'; stream: StreamName; text: string }
  | { type: 'warning'; message: string }
  /** It comes last, and also for a call that was refused. */
  | { type: 'finished'; outcome: Outcome };

/** Says why a path is off limits, from where it is written to be and where it leads through links. */
export type PathGuard = (spellings: string[]) => string | undefined;

/** How a front end wants one call to be made. */
export interface InvokeOptions
  extends Pick<CallOptions, 'timeoutMs' | 'confirm' | 'env' | 'maxOutputBytes'>,
    ProcessOptions {
  /** Runs a draft or a reviewed capability too. */
  anyLifecycle?: boolean;
  /** Asks a person to approve the call. Absent when there is nobody to ask. */
  ask?(call: PreparedCall): Promise<boolean>;
  /** Where a project's handler runs; by default in this thread, as it is. */
  handlerRunner?(): HandlerRunner;
  /** Refuses some `workspace-path` values that lie inside the execution root. */
  guardPath?: PathGuard;
  /** Output that is not UTF-8 is repaired with a warning, and not refused. */
  repairsText?: boolean;
  /** `output` events cost a second decoding, so they come only when this is set. */
  wantsOutput?: boolean;
  onEvent?(event: CallEvent): void;
  hints: Hints;
}
