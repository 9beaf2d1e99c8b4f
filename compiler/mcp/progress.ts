import { stripVTControlCharacters } from 'node:util';
import type { Mask } from '../../runtime/call/mask';
import type { CallEvent } from '../../runtime/call/options';
import type { Capability } from '../../runtime/catalog/capability';
import { shorten } from '../catalog/describe/shorten';
import type { McpRequest } from './call';

const EVERY_MS = 1000;
const KEPT_CHARACTERS = 2000;

export interface Progress {
  onEvent(event: CallEvent): void;
  stop(): void;
}

/** Sends the time so far and the latest line each second and at each step, to a client that asked for progress. */
export function reportProgress(
  request: McpRequest,
  { id }: Capability,
  mask: Mask,
): Progress | undefined {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  const started = performance.now();
  let latest = '';
  let step = '';
  let progress = 0;
  const send = (): void => {
    // The protocol wants each value above the last.
    progress =
      Math.max(Math.round(progress * 1000) + 1, Math.round(performance.now() - started)) / 1000;
    // Masked again, since a colour code may have split a secret.
    const line = mask
      .text(stripVTControlCharacters(latest))
      .trimEnd()
      .split(/[\r\n]/)
      .at(-1);
    const message = shorten(
      line ? `${step && `${step}: `}${line}` : `${step || id} is running`,
      200,
    );
    const params = { progressToken, progress, message };
    request.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
  const timer = setInterval(send, EVERY_MS);
  return {
    onEvent(event) {
      if (event.type !== 'output' && event.type !== 'step-started') return;
      const name = event.step?.name ?? '';
      if (name !== step || event.type === 'step-started') [step, latest] = [name, ''];
      if (event.type === 'output') latest = (latest + event.text).slice(-KEPT_CHARACTERS);
      else send();
    },
    stop: () => clearInterval(timer),
  };
}
