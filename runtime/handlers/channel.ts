// What axf and the process of a handler say to each other.
import type { Failure, Problem } from '../base/api';
import type { HandlerCall } from './call-handler';

export type ToChild =
  | { kind: 'call'; call: HandlerCall; keepsStdoutClear: boolean }
  | { kind: 'stop'; reason: Problem };

export type FromChild =
  | { kind: 'data'; data: unknown }
  | { kind: 'failure'; failure: Failure }
  | { kind: 'secrets'; secrets: string[] };
