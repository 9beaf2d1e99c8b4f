// The types that generated declarations expose. They need neither @types/node nor another file.

export type Json = string | number | boolean | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export type SideEffects = 'none' | 'read' | 'write' | 'destructive' | 'unknown';

export type ErrorCode =
  | 'unknown_capability'
  | 'ambiguous_path'
  | 'missing_catalog'
  | 'stale_catalog'
  | 'project_not_found'
  | 'invalid_usage'
  | 'invalid_args'
  | 'unsafe_argument'
  | 'invalid_env_file'
  | 'unsupported_platform'
  | 'lifecycle_denied'
  | 'policy_denied'
  | 'sandbox_unavailable'
  | 'confirmation_required'
  | 'confirmation_declined'
  | 'command_not_found'
  | 'target_not_found'
  | 'cwd_not_found'
  | 'launch_failed'
  | 'port_in_use'
  | 'command_failed'
  | 'handler_failed'
  | 'timed_out'
  | 'aborted'
  | 'too_many_jobs'
  | 'unknown_job'
  | 'output_too_large'
  | 'invalid_output'
  | 'system_error';

export interface Problem {
  code: ErrorCode;
  message: string;
  hint?: string;
}

/** What became of one step of a flow, or of one need. */
export interface StepResult {
  /** An inline step has its flow's ID and its number, as in `workspace.release#1`. */
  id: string;
  status: 'ok' | 'failed' | 'skipped' | 'stopped' | 'not-run';
  durationMs: number;
}

export interface Success<Data = unknown> {
  ok: true;
  id: string;
  data: Data;
  exitCode: number;
  stderr: string;
  /** Some output may be missing: a process left running still held it, or only its end was kept. */
  truncated?: true;
  /** The operating system held it to its grants. For a flow, every command that ran. */
  confined?: true;
  /** Nothing ran. It was up to date, and `data` is that of its last run; or its `unless` held, and `data` is null. */
  skipped?: true;
  steps?: StepResult[];
}

export interface Failure {
  ok: false;
  /** Null when the call named no capability. */
  id: string | null;
  error: Problem;
  exitCode: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
  truncated?: true;
  confined?: true;
  steps?: StepResult[];
}

export type Outcome<Data = unknown> = Success<Data> | Failure;

export interface SandboxPlan {
  kind: 'landlock' | 'seatbelt';
  /** The folders in which it may create, change, rename and delete. */
  writable: string[];
}

export interface LaunchPlan {
  command: string;
  argsPrefix: string[];
  requestedCommand: string;
  resolvedCommand: string | null;
  commandSource: string | null;
  launchStrategy: 'direct' | 'cmd-shim';
  cwd: string;
  cwdSource: 'workspace' | 'process' | 'absolute';
  targetPath: string | null;
  targetSource: string | null;
  /** Null when the call is not confined. The other fields describe the command itself. */
  sandbox: SandboxPlan | null;
  /** Why this plan cannot start on this host. */
  problems?: Problem[];
}

/** A launch plan, and all that the arguments send. Secrets are masked. */
export interface CallPlan extends LaunchPlan {
  /** Every word after the command. */
  argv: string[];
  /** The variables that arguments set; absent when there are none. */
  env?: Record<string, string>;
  stdin?: string;
}

export interface HandlerContext {
  /** Aborted on a timeout or cancellation. */
  signal: AbortSignal;
  projectRoot: string;
  executionRoot: string;
}
