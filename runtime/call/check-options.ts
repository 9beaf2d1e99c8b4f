import { usageError } from '../base/errors';
import { MAX_TIMEOUT_MS } from '../catalog/capability';
import { withoutNul } from '../plan/words';
import type { InvokeOptions } from './options';

export function checkOptions(
  { timeoutMs, maxOutputBytes, env, jobs }: InvokeOptions,
  signals: AbortSignal[],
): void {
  const refuse = (message: string): never => {
    throw usageError(message);
  };
  if (timeoutMs !== undefined && !(timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS)) {
    refuse(`the timeout must be from 1 to ${MAX_TIMEOUT_MS} milliseconds`);
  }
  if (maxOutputBytes !== undefined && !(maxOutputBytes >= 0 && maxOutputBytes <= 500 * 2 ** 20)) {
    refuse(
      'the output limit must be from 0 bytes to 500 MiB, about the longest string Node can hold',
    );
  }
  if (jobs === 0) refuse('the number of jobs must be at least 1');
  if (signals.some((signal) => typeof signal?.addEventListener !== 'function')) {
    refuse('`signal` must be an AbortSignal');
  }
  for (const [name, value] of Object.entries(env ?? {})) {
    if (!/^[^=\0]+$/.test(name))
      refuse(`${JSON.stringify(name)} cannot name an environment variable`);
    if (value !== undefined) withoutNul(`env.${name}`, String(value));
  }
}
