import type { ErrorCode, Failure, Problem } from './api';

/** The facts behind a refusal whose remedy depends on who called. `path` names the capability. */
export type Reason =
  | { kind: 'unreleased'; path: string }
  | { kind: 'above-ceiling' }
  | { kind: 'unsendable'; remedy: string }
  | { kind: 'unbound' }
  | { kind: 'unconfirmed'; path: string }
  | { kind: 'misfit'; path: string }
  | { kind: 'unknown-argument'; name: string; intended: string | undefined; takes: string[] }
  | { kind: 'output-too-large' }
  | { kind: 'stale'; file: string };

/** A front end's words for each remedy: its own flags, options or tools. */
export type Hints = {
  [Kind in Reason['kind']]: (reason: Extract<Reason, { kind: Kind }>) => string | undefined;
};

const BRAND: symbol = Symbol.for('axf.CapabilityError');

/** A call that was refused or failed. */
export class CapabilityError extends Error {
  override readonly name: string = 'CapabilityError';
  readonly code: ErrorCode;
  readonly hint: string | undefined;
  /** Inside axf only: a front end turns it into `hint`. */
  declare readonly reason?: Reason;
  id: string | null = null;
  exitCode: number | null = null;
  signal: string | null = null;
  stdout = '';
  stderr = '';

  static {
    // Node prints the class's name for an uncaught error, and the bundle has shortened it.
    Object.defineProperty(CapabilityError, 'name', { value: 'CapabilityError' });
  }

  constructor(code: ErrorCode, message: string, hint?: string) {
    super(message);
    this.code = code;
    this.hint = hint;
    Object.defineProperty(this, BRAND, { value: true });
  }

  // The CLI and the wrappers that a handler imports each have their own copy of this class.
  static override [Symbol.hasInstance](value: unknown): value is CapabilityError {
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}

export function refusal(code: ErrorCode, message: string, reason: Reason): CapabilityError {
  return Object.assign(new CapabilityError(code, message), { reason });
}

export function usageError(message: string, hint?: string): CapabilityError {
  return new CapabilityError('invalid_usage', message, hint);
}

export function ambiguousPath(path: string, ids: readonly string[]): CapabilityError {
  return new CapabilityError(
    'ambiguous_path',
    `\`${path}\` could mean ${ids.map((id) => `\`${id}\``).join(' or ')}`,
    'use the full ID, or list one under `prefer` in axf.workspace.json',
  );
}

export function errorFrom({ code, message, hint }: Problem): CapabilityError {
  return new CapabilityError(code, message, hint);
}

export function asCapabilityError(thrown: unknown): CapabilityError {
  return thrown instanceof CapabilityError
    ? thrown
    : new CapabilityError('system_error', messageOf(thrown));
}

/** An error as plain data, with its hint in a front end's words. */
export function toProblem(
  { code, message, hint, reason }: CapabilityError,
  hints?: Hints,
): Problem {
  const worded = reason ? hints?.[reason.kind](reason as never) : hint;
  return worded === undefined ? { code, message } : { code, message, hint: worded };
}

export function toFailure(thrown: unknown, id: string | null, hints?: Hints): Failure {
  const error = asCapabilityError(thrown);
  const { exitCode, signal, stdout, stderr } = error;
  return {
    ok: false,
    id: id ?? error.id,
    error: toProblem(error, hints),
    exitCode,
    signal,
    stdout,
    stderr,
  };
}

export function toError(failure: Failure): CapabilityError {
  const { id, exitCode, signal, stdout, stderr } = failure;
  return Object.assign(errorFrom(failure.error), { id, exitCode, signal, stdout, stderr });
}

const COMMAND = Symbol.for('axf.command');

/** Notes the masked command line that failed. It is not enumerable, so that no result shows it to an agent. */
export function noteCommand(problem: Problem, line: string): void {
  Object.defineProperty(problem, COMMAND, { value: line });
}

export function commandOf(problem: Problem): string | undefined {
  return Reflect.get(problem, COMMAND);
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Why a file operation failed, without the path of this machine that Node adds. */
export function systemCauseOf(thrown: unknown): string {
  const { code, errno = 0 } = thrown as NodeJS.ErrnoException;
  const words = process.getBuiltinModule('node:util').getSystemErrorMap().get(errno)?.[1];
  return words === undefined ? messageOf(thrown) : `${code}: ${words}`;
}
