import type { ErrorCode, Failure, Problem } from './api';

const BRAND: symbol = Symbol.for('axf.CapabilityError');

/** A call that was refused or failed. */
export class CapabilityError extends Error {
  override readonly name: string = 'CapabilityError';
  readonly code: ErrorCode;
  readonly hint: string | undefined;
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

  // Each lazily loaded chunk carries its own copy of this class.
  static override [Symbol.hasInstance](value: unknown): value is CapabilityError {
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}

export function errorFrom({ code, message, hint }: Problem): CapabilityError {
  return new CapabilityError(code, message, hint);
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

export function toFailure(thrown: unknown, id: string | null): Failure {
  const error =
    thrown instanceof CapabilityError
      ? thrown
      : new CapabilityError('system_error', messageOf(thrown));
  const { code, message, hint, exitCode, signal, stdout, stderr } = error;
  const problem: Problem = hint === undefined ? { code, message } : { code, message, hint };
  return { ok: false, id: id ?? error.id, error: problem, exitCode, signal, stdout, stderr };
}

export function toError(failure: Failure): CapabilityError {
  const { id, exitCode, signal, stdout, stderr } = failure;
  return Object.assign(errorFrom(failure.error), { id, exitCode, signal, stdout, stderr });
}

export function ambiguousPath(path: string, ids: readonly string[]): CapabilityError {
  return new CapabilityError(
    'ambiguous_path',
    `\`${path}\` could mean ${ids.map((id) => `\`${id}\``).join(' or ')}`,
    'use the full ID, or list one under `prefer` in axf.workspace.json',
  );
}

/** Why a file operation failed, without the path of this machine that Node adds. */
export function systemCauseOf(thrown: unknown): string {
  const { code, errno = 0 } = thrown as NodeJS.ErrnoException;
  const words = process.getBuiltinModule('node:util').getSystemErrorMap().get(errno)?.[1];
  return words === undefined ? messageOf(thrown) : `${code}: ${words}`;
}

export function usageError(message: string, hint?: string): CapabilityError {
  return new CapabilityError('invalid_usage', message, hint);
}
