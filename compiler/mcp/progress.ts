import { stripVTControlCharacters } from 'node:util';
import type { Capability } from '../../runtime/catalog/capability';
import { shorten } from '../catalog/describe/shorten';
import type { McpRequest } from './call';

const EVERY_MS = 1000;
const KEPT_CHARACTERS = 2000;

export interface Progress {
  onOutput(text: string): void;
  stop(): void;
}

/** Each second, sends the time so far and the latest line, to a client that asked for progress. */
export function reportProgress(
  request: McpRequest,
  { id }: Capability,
  mask: (text: string) => string,
): Progress | undefined {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  const started = performance.now();
  let latest = '';
  const timer = setInterval(() => {
    const progress = Math.round(performance.now() - started) / 1000;
    // Again, since a colour code may have split a secret.
    const line = mask(stripVTControlCharacters(latest))
      .trimEnd()
      .split(/[\r\n]/)
      .at(-1);
    const message = shorten(line || `${id} is running`, 200);
    const params = { progressToken, progress, message };
    request.notify({ method: 'notifications/progress', params }).catch(() => {});
  }, EVERY_MS);
  return {
    onOutput(text) {
      latest = (latest + text).slice(-KEPT_CHARACTERS);
    },
    stop: () => clearInterval(timer),
  };
}
