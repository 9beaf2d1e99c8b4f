import { EventEmitter, once } from 'node:events';
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Outcome } from '../../../runtime/base/api';
import type { Mask } from '../../../runtime/call/mask';
import type { CallEvent } from '../../../runtime/call/options';
import { logOutput } from '../results/call-output';
import { Transcript } from '../results/transcript';
import { JobLog } from './job-log';

export type JobStatus = 'running' | 'ok' | 'failed' | 'stopped';

export function statusOf(outcome: Outcome): Exclude<JobStatus, 'running'> {
  if (outcome.ok) return 'ok';
  return outcome.error.code === 'aborted' ? 'stopped' : 'failed';
}

/** A call that outlives its request, or the kept output of one that was too long. */
export class Job {
  status: JobStatus = 'running';
  /** Defined for a service. */
  isReady: boolean | undefined;
  /** Set when the call has ended. */
  result: CallToolResult | undefined;
  /** How many requests wait for it to be ready or to end, while no agent has been told of it. */
  waiters = 0;
  /** An agent has been given it in place of a result. */
  isAnnounced = false;
  /** A result that was cut names it. */
  isKept = false;
  readonly log = new JobLog();
  readonly #transcript: Transcript;
  readonly #controller = new AbortController();
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(
    readonly name: string,
    /** The capability's. */
    readonly id: string | null,
    readonly mask: Mask,
  ) {
    this.#transcript = new Transcript(mask, (text) => {
      this.log.append(text);
      this.#changes.emit('change');
    });
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  onEvent(event: CallEvent): void {
    // A service that another call still needs goes on printing.
    if (this.status !== 'running') return;
    logOutput(event, this.#transcript, this.mask);
    if (event.type !== 'ready') return;
    this.isReady = true;
    this.#changes.emit('change');
  }

  /** Puts unfinished lines into the log too. */
  catchUp(): void {
    this.#transcript.flush();
  }

  finish(status: JobStatus, result?: CallToolResult): void {
    this.catchUp();
    [this.status, this.result] = [status, result];
    this.#changes.emit('change');
  }

  /** Resolves when its process tree has gone. */
  stop(): Promise<void> {
    this.#controller.abort();
    return this.until(() => false);
  }

  /** Waits until it has ended or `isEnough` holds, or else for a timeout or a cancelled request. */
  async until(isEnough: () => boolean, timeoutMs?: number, request?: AbortSignal): Promise<void> {
    let isOver = request?.aborted === true;
    const giveUp = (): void => {
      isOver = true;
      this.#changes.emit('change');
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
    request?.addEventListener('abort', giveUp);
    while (this.status === 'running' && !isOver && !isEnough()) await once(this.#changes, 'change');
    clearTimeout(timer);
    request?.removeEventListener('abort', giveUp);
  }
}
