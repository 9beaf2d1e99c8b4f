import { Readable, Writable } from 'node:stream';
import type { Outlet } from '../../process/running';
import { warn } from '../warn';

const READ_AHEAD_BYTES = 1024 * 1024;
/** Of a service that nobody reads. Any other call has the limit on captured output. */
const MOST_UNREAD_BYTES = 16 * 1024 * 1024;

export interface SpoolOutlet extends Outlet {
  /** Drops what has been written, unless its reader has had some of it. */
  takeBack(): boolean;
}

/**
 * One output stream of a started job. Until somebody takes it, it waits here and is captured as
 * usual. From then on it flows at its reader's pace.
 */
export class Spool {
  readonly outlet: SpoolOutlet;
  /** It has had a reader, so the result lacks it. */
  wasTaken = false;
  /** Whether the oldest unread output may go, as for a service. */
  dropsOldest = false;
  readonly #readable: Readable;
  readonly #unread: Buffer[] = [];
  #unreadBytes = 0;
  #droppedBytes = 0;
  #isTaken = false;
  #isWanted = false;
  #isOffered = false;
  #hasGivenAny = false;
  #ending: { error: Error | undefined } | undefined;
  #resumeWriter: (() => void) | undefined;

  constructor(onAbandoned: () => void) {
    this.#readable = new Readable({
      // It reads nothing ahead, since failing a stream throws away what it holds.
      highWaterMark: 0,
      read: () => {
        if (this.#isOffered && !this.#isTaken) this.take();
        this.#isWanted = true;
        this.#advance();
      },
      destroy: (error, done) => {
        if (!this.#ending) onAbandoned();
        this.putBack();
        done(error);
      },
    });
    // The job's result has the error too, so it is not lost on a reader that only pipes.
    this.#readable.on('error', () => {});
    const stream = new Writable({
      highWaterMark: READ_AHEAD_BYTES,
      write: (bytes: Buffer, _, done) => {
        this.#unread.push(bytes);
        this.#unreadBytes += bytes.length;
        this.#resumeWriter = done;
        this.#advance();
      },
    });
    this.outlet = { stream, keeps: () => !this.wasTaken, takeBack: () => this.#takeBack() };
  }

  /** It counts as taken only from its first read, so one that is never read holds nothing back. */
  offer(): Readable {
    this.#isOffered = true;
    return this.#readable;
  }

  take(): Readable {
    if (this.#droppedBytes > 0)
      warn(`the oldest ${this.#droppedBytes} bytes of a service were dropped unread`);
    [this.#isTaken, this.wasTaken, this.#droppedBytes] = [true, true, 0];
    return this.#readable;
  }

  /** Its reader has left, which must not block a service. */
  putBack(): void {
    this.#isTaken = false;
    this.#advance();
  }

  /** A reader gets all that was written, and then the error, so that it cannot take a part for the whole. */
  end(error?: Error): void {
    this.#ending = { error };
    this.#advance();
  }

  #takeBack(): boolean {
    if (this.#hasGivenAny || this.outlet.stream.writableLength > 0) return false;
    while (this.#unread.length > 0) this.#shift();
    return true;
  }

  #advance(): void {
    while (!this.#isTaken && this.dropsOldest && this.#unreadBytes > MOST_UNREAD_BYTES)
      this.#droppedBytes += this.#shift().length;
    if (this.#isWanted && this.#unread.length > 0) {
      this.#isWanted = false;
      this.#hasGivenAny = true;
      this.#readable.push(this.#shift());
    }
    const resume = this.#resumeWriter;
    if (resume && (!this.#isTaken || this.#ending || this.#unreadBytes < READ_AHEAD_BYTES)) {
      this.#resumeWriter = undefined;
      resume();
    }
    const isDrained = this.#unread.length === 0 && this.outlet.stream.writableLength === 0;
    if (!this.#ending || !this.#isWanted || !isDrained) return;
    this.#isWanted = false;
    if (this.#ending.error) this.#readable.destroy(this.#ending.error);
    else this.#readable.push(null);
  }

  #shift(): Buffer {
    const bytes = this.#unread.shift() as Buffer;
    this.#unreadBytes -= bytes.length;
    return bytes;
  }
}
