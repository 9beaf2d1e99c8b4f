import type { Success } from '../base/api';

/** A success with no exit code of its own: of a flow, an interceptor's data, or a service that was ready. */
export function successWith(id: string, data: unknown): Success {
  return { ok: true, id, data, exitCode: 0, stderr: '' };
}
