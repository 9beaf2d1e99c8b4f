import type { Readable } from 'node:stream';
import { CapabilityError } from '../../base/errors';

/** What the `lines()` of jobs have returned. */
export const lineIterators = new WeakSet<object>();

/** The lines of a stream, without their ends. A loop that breaks off leaves the rest for the next. */
export class LineReader {
  readonly #decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  #ready: string[] = [];
  #next = 0;
  #unfinished = '';

  async *read(stream: Readable): AsyncGenerator<string, void> {
    while (this.#next < this.#ready.length) yield this.#ready[this.#next++] as string;
    let failure: { error: unknown } | undefined;
    try {
      for await (const bytes of stream.iterator({ destroyOnReturn: false })) {
        this.#add(this.#decode(bytes));
        while (this.#next < this.#ready.length) yield this.#ready[this.#next++] as string;
      }
      this.#decode();
    } catch (error) {
      failure = { error };
    }
    // The last words of a command that has failed are often its reason.
    const last = this.#unfinished;
    this.#unfinished = '';
    if (last !== '') yield last;
    if (failure) throw failure.error;
  }

  #add(text: string): void {
    const lines = text.split('\n');
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() as string;
    this.#ready = lines.map((line) => (line.endsWith('\r') ? line.slice(0, -1) : line));
    this.#next = 0;
  }

  /** Without `bytes`, it checks that no character is left unfinished. */
  #decode(bytes?: Buffer): string {
    try {
      return this.#decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      this.#unfinished = '';
      throw new CapabilityError(
        'invalid_output',
        'the output has bytes that are not UTF-8, so it cannot be read as lines',
        'read `stdout`, which gives bytes',
      );
    }
  }
}
