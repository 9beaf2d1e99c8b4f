// The streams of one wrapper call: where its input comes from, and where its output goes.
import { resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { Outcome } from '../../base/api';
import { CapabilityError, messageOf, toFailure, usageError } from '../../base/errors';
import type { AnyCallOptions, Sink } from '../../base/wrapper-types';
import type { Capability } from '../../catalog/capability';
import { writeData } from '../../flow/write-data';
import { wellFormed } from '../../plan/words';
import type { Outlet, StreamName, Streams } from '../../process/running';
import { warn } from '../warn';
import { cutOff } from './cut-off';
import { lineIterators } from './line-reader';
import type { SpoolOutlet } from './spool';
import { StagedFile } from './staged-file';

/** How many calls are writing to each of the caller's streams. The last one ends it. */
const writers = new WeakMap<Writable, number>();

const SENT_ON = 'its output has gone to a stream, and cannot be taken back';

export class Redirection {
  readonly streams: Streams = {};
  readonly #controller = new AbortController();
  /** Aborted when a stream fails, which stops the call. */
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #files = new Map<string, StagedFile>();
  readonly #toEnd = new Set<Writable>();
  /** The file that has stdout alone, and is of no use unless the call succeeds. */
  #product: StagedFile | undefined;
  #tries = 0;
  /** Undoes what the tries so far have printed. False where a reader may have had some of it. */
  #takeBack = (): boolean => true;
  /** The error of the latest try, if that failed. */
  #failure: unknown;

  /** It takes `stdin` first, so that `close` lets go of its writer even when the call is refused. */
  open(
    { stdin, stdout, stderr }: AnyCallOptions,
    spools: Partial<Record<StreamName, SpoolOutlet>>,
  ): void {
    if (stdin !== undefined) this.streams.stdin = this.#inputOf(stdin);
    this.streams.stdout = stdout === undefined ? spools.stdout : this.#outletOf('stdout', stdout);
    this.streams.stderr = stderr === undefined ? spools.stderr : this.#outletOf('stderr', stderr);
    const product = this.#product;
    // A log, or a terminal, is the right place for every try.
    const isLog = this.streams.stdout?.showsAll || (stdout !== undefined && stdout === stderr);
    if (product) this.#takeBack = () => product.empty();
    else if (stdout instanceof Writable) this.#takeBack = () => Boolean(isLog);
    else if (stdout === undefined && spools.stdout) this.#takeBack = spools.stdout.takeBack;
  }

  /** Before the one run of a call that has no interceptor. */
  begin(): void {
    this.#tries = 1;
  }

  /** Runs an interceptor, which may make the call several times, or give data in place of a failure. */
  async around(
    capability: Capability,
    intercept: (next: () => Promise<unknown>) => unknown,
    next: () => Promise<unknown>,
  ): Promise<unknown> {
    const isUndone = (): boolean =>
      capability.adapterType === 'internal' || capability.service !== undefined || this.#takeBack();
    const refuse = (reason: string): unknown => {
      if (this.#failure === undefined) return usageError(reason);
      warn(`the failure of \`${capability.id}\` stands: ${reason}`);
      return this.#failure;
    };
    const data = await intercept(async () => {
      if (this.#tries > 0 && this.streams.stdin instanceof Readable)
        throw refuse('`stdin` is a stream, which cannot be sent twice');
      if (this.#tries > 0 && !isUndone()) throw refuse(SENT_ON);
      this.#tries++;
      this.#failure = undefined;
      return next().catch((error) => {
        this.#failure = error;
        throw error;
      });
    });
    if (this.#failure !== undefined && !isUndone()) throw refuse(SENT_ON);
    return data;
  }

  /** Ends the streams, moves the files into place, and gives the call's final result. */
  async close(outcome: Outcome, capability: Capability | undefined): Promise<Outcome> {
    const { stdin, stdout } = this.streams;
    const isDoubled = this.#tries === 0 || this.#failure !== undefined;
    if (outcome.ok && capability && (capability.adapterType === 'internal' || isDoubled))
      await writeData(stdout, outcome.data, capability);
    const isStopped = !outcome.ok && ['aborted', 'timed_out'].includes(outcome.error.code);
    await Promise.all([...this.#toEnd].map((stream) => this.#end(stream, isStopped)));
    const cause: CapabilityError | undefined = this.signal.reason;
    if (cause) cause.message = `\`${outcome.id}\`: ${cause.message}`;
    this.#controller.abort();
    if (stdin === process.stdin) process.stdin.pause();
    else if (stdin instanceof Readable) stdin.destroy();

    let result =
      cause && (outcome.ok || outcome.error.code === 'aborted')
        ? toFailure(cause, outcome.id)
        : outcome;
    for (const file of this.#files.values()) {
      const isLog = file !== this.#product || capability?.service !== undefined;
      if (!isLog && result.ok && result.truncated)
        result = toFailure(cutOff(outcome, `, so ${file.name} was not written`), outcome.id);
      const hasContent =
        (isLog ? this.#tries > 0 : !isDoubled) ||
        (file === this.#product && outcome.ok && outcome.data !== undefined);
      try {
        file.close(hasContent && !cause && (isLog || result.ok));
      } catch (error) {
        if (result.ok) result = toFailure(error, outcome.id);
      }
    }
    return result.ok && stdout && !stdout.keeps?.() ? { ...result, data: undefined } : result;
  }

  #fail(what: string, error: unknown): void {
    const isCalls = error instanceof CapabilityError;
    const failure = isCalls
      ? Object.assign(new CapabilityError(error.code, `${what}: ${error.message}`), {
          exitCode: error.exitCode,
          stderr: error.stderr,
        })
      : new CapabilityError('system_error', `${what}: ${messageOf(error)}`);
    this.#controller.abort(failure);
  }

  #inputOf(given: NonNullable<AnyCallOptions['stdin']>): NonNullable<Streams['stdin']> {
    if (given instanceof Uint8Array) return given;
    if (typeof given === 'string') return wellFormed('stdin', given);
    if (typeof given?.[Symbol.asyncIterator] !== 'function')
      throw usageError('the option `stdin` must be text, bytes or a readable stream');
    if (lineIterators.has(given))
      throw usageError('`lines()` has no line ends, so it cannot be `stdin`', 'pass `stdout`');
    if (given instanceof Readable && given.readableEnded)
      throw usageError('the stream in `stdin` has already been read to its end');
    // A pipe would throw, out of anybody's reach, at an item that is neither text nor bytes.
    const isBytes = given instanceof Readable && !given.readableObjectMode;
    const source = isBytes ? given : Readable.from(given, { objectMode: false });
    // The command must not take the end of a broken input for the end of all of it.
    finished(source, { writable: false }).catch((error) => this.#fail('its input failed', error));
    return source;
  }

  #outletOf(name: StreamName, sink: Sink): Outlet {
    if (sink === 'inherit' || sink === process.stdout || sink === process.stderr) {
      const stream = sink === 'inherit' ? process[name] : (sink as typeof process.stdout);
      return { stream, descriptor: stream.fd, showsAll: true };
    }
    if (sink instanceof Writable) {
      if (!sink.writable) throw usageError(`the stream in \`${name}\` has already ended`);
      if (!this.#toEnd.has(sink)) writers.set(sink, (writers.get(sink) ?? 0) + 1);
      this.#toEnd.add(sink);
      return this.#watched(name, { stream: sink });
    }
    const { file, ...others } = (sink ?? {}) as { file?: unknown };
    if (typeof file !== 'string' || file === '' || Object.keys(others).length > 0)
      throw usageError(
        `the option \`${name}\` must be 'inherit', { file: 'name' } or a writable stream`,
      );
    const staged = this.#files.get(resolve(file)) ?? new StagedFile(file);
    this.#files.set(resolve(file), staged);
    if (name === 'stdout') this.#product = staged;
    else if (staged === this.#product) this.#product = undefined;
    return this.#watched(name, { stream: staged.stream, descriptor: staged.descriptor });
  }

  #watched(name: StreamName, outlet: Outlet): Outlet {
    const { stream } = outlet;
    // Each call that shares it adds its listeners.
    stream.setMaxListeners(stream.getMaxListeners() && stream.getMaxListeners() + 2);
    finished(stream, { readable: false }).catch((error) =>
      this.#fail(`its ${name} could not be written`, error),
    );
    return outlet;
  }

  async #end(stream: Writable, isStopped: boolean): Promise<void> {
    const others = (writers.get(stream) as number) - 1;
    writers.set(stream, others);
    if (others > 0) return;
    stream.end();
    // A stream that has stalled may be why the call was stopped.
    if (!isStopped) await finished(stream, { readable: false }).catch(() => {});
  }
}
