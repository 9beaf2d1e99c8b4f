import type { Readable, Writable } from 'node:stream';

/** More than a pipe can still hold when its child has gone. */
const LAST_BYTES = 8 * 1024 * 1024;

/** Passes one stream of a child on, at the pace of its reader. Whoever owns `sink` hears of its errors. */
export class Forwarder {
  #pending = 0;
  /** How much more may be written without waiting. */
  #slack = 0;
  #onFlushed: (() => void) | undefined;

  constructor(
    private readonly source: Readable,
    private readonly sink: Writable,
  ) {}

  write(bytes: Buffer): void {
    this.#pending++;
    if (this.sink.write(bytes, this.#written)) return;
    this.#slack -= bytes.length;
    if (this.#slack < 0) this.source.pause();
  }

  /** The child has exited or is being stopped, and a slow reader must not cost it its last output. */
  readToEnd(): void {
    this.#slack = LAST_BYTES;
    this.source.resume();
  }

  flushed(): Promise<void> {
    return new Promise((resolve) => {
      this.#onFlushed = resolve;
      if (this.#pending === 0) resolve();
    });
  }

  readonly #written = (): void => {
    if (--this.#pending > 0) return;
    this.source.resume();
    this.#onFlushed?.();
  };
}
