// The services that run in this process. Calls with the same arguments share one, across flows too,
// so a check can need the dev server that an agent or a script has already started.
import { Writable } from 'node:stream';
import type { Failure, Outcome } from '../base/api';
import { CapabilityError, toFailure } from '../base/errors';
import type { CallEvent } from '../call/options';
import type { PreparedCall } from '../call/prepare';
import type { Outlet, StreamName, Streams } from '../process/running';
import { KEEP_RUNNING } from './readiness';
import { Scope } from './scope';
import { sortedEntries } from './values';

/** What one caller wants of a service's command. */
export interface Audience {
  onEvent?: Listener;
  streams?: Streams;
  /** It wants the latest of what was printed before it came, such as the address of a server. */
  catchesUp?: boolean;
}

export type Listener = (event: CallEvent) => void;

const RECENT_CHARACTERS = 64 * 1024;

const running = new Map<string, Service>();

/** Equal for two calls that would start the same thing. */
export function serviceKey(id: string, { entry, args, context, options }: PreparedCall): string {
  const { projectRoot, executionRoot } = context.host;
  // A mount and its source start the same thing.
  const source = entry.capability.origin.source ?? id;
  return JSON.stringify([
    projectRoot,
    executionRoot,
    source,
    sortedEntries(args),
    sortedEntries(options.env),
  ]);
}

/** One run of a service: its needs, its command and its `finally`. It belongs to no one caller. */
export class Service {
  readonly scope: Scope;
  /** Resolves to true when its command is ready, and to false when it never will be. */
  readonly ready: Promise<boolean>;
  /** Resolves when all of it is over; to undefined when its command never started. */
  readonly ended: Promise<Outcome | undefined>;
  /** It was stopped after it was ready, since nobody needs it any more. */
  isSpent = false;
  #isReady = false;
  readonly #setReady: (isReady: boolean) => void;
  #loss: Failure | undefined;
  readonly #recent = { stdout: '', stderr: '' };
  readonly #users = new Map<object, Audience>();
  readonly #dependants = new Set<(loss: Failure) => void>();

  /** The service under `key`. One that is ending has to end before it can start again. */
  static find(key: string): Service | undefined {
    return running.get(key);
  }

  constructor(
    key: string,
    private readonly id: string,
    keepsGoing: boolean,
    run: (service: Service) => Promise<Outcome | undefined>,
  ) {
    this.scope = new Scope(keepsGoing);
    const { promise, resolve } = Promise.withResolvers<boolean>();
    this.ready = promise;
    this.#setReady = resolve;
    running.set(key, this);
    // It starts a tick later, so that its first user has joined and misses no event.
    this.ended = Promise.resolve(this)
      .then(run)
      .finally(() => {
        running.delete(key);
        this.#setReady(false);
      });
  }

  get isEnding(): boolean {
    return this.#loss !== undefined || this.scope.signal.aborted;
  }

  /** Takes the events of its command. */
  readonly onEvent: Listener = (event) => {
    if (event.type === 'ready') {
      this.#isReady = true;
      this.#setReady(true);
      return;
    }
    if (event.type === 'output') {
      const text = this.#recent[event.stream] + event.text;
      this.#recent[event.stream] =
        text.length > 2 * RECENT_CHARACTERS ? text.slice(-RECENT_CHARACTERS) : text;
    }
    for (const user of this.#users.values()) user.onEvent?.(event);
    if (event.type !== 'finished') return;
    const loss = this.#lossOf(event.outcome);
    this.#loss = loss;
    for (const tell of this.#dependants) tell(loss);
  };

  /** Passes one stream of its command to each user who wants that, at the pace of the slowest. */
  outlet(name: StreamName): Outlet {
    const write = (bytes: Buffer, _: string, done: () => void): void => {
      const sinks = [...this.#users.values()].flatMap(
        ({ streams }) => streams?.[name]?.stream ?? [],
      );
      Promise.all(sinks.map((sink) => new Promise((written) => sink.write(bytes, written)))).then(
        () => done(),
      );
    };
    return { stream: new Writable({ write }), keeps: () => true };
  }

  /** Keeps it running for `user`, until `leave`. */
  join(user: object, audience: Audience = {}): void {
    if (this.#users.has(user)) return;
    this.#users.set(user, audience);
    for (const stream of audience.catchesUp ? (['stdout', 'stderr'] as const) : []) {
      const text = this.#recent[stream];
      if (text === '') continue;
      audience.onEvent?.({ type: 'output', stream, text });
      audience.streams?.[stream]?.stream.write(text);
    }
  }

  /** The last to leave stops it, and learns of any failure of its `finally`. */
  async leave(user: object): Promise<Failure | undefined> {
    if (this.#users.size > 1) return void this.#users.delete(user);
    this.isSpent = this.#isReady && !this.isEnding;
    this.scope.stop();
    await this.ended;
    this.#users.delete(user);
    return this.isSpent ? this.scope.failure : undefined;
  }

  /** Calls `tell` if its command ends, or has ended, until the returned function is called. */
  onLoss(tell: (loss: Failure) => void): () => void {
    if (this.#loss) tell(this.#loss);
    this.#dependants.add(tell);
    return () => this.#dependants.delete(tell);
  }

  #lossOf(outcome: Outcome): Failure {
    // As when a service that it needs itself has died.
    if (this.scope.failure) return this.scope.failure;
    const failed = !outcome.ok && outcome.error.code !== 'aborted' ? outcome : undefined;
    const cause =
      failed?.error.message ?? `\`${this.id}\` ${outcome.ok ? 'exited' : 'was stopped'}`;
    const message = `${cause} while it was still needed`;
    return failed
      ? { ...failed, error: { hint: KEEP_RUNNING, ...failed.error, message } }
      : toFailure(
          new CapabilityError('command_failed', message, outcome.ok ? KEEP_RUNNING : undefined),
          this.id,
        );
  }
}
