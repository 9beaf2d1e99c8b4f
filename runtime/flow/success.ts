import type { Success } from '../base/api';

/** The result of work that had no process of its own to end: a flow, a double, or a service that has done its part. */
export function successWith(id: string, data: unknown): Success {
  return { ok: true, id, data, exitCode: 0, stderr: '' };
}
