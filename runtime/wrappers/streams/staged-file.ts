import {
  chmodSync,
  closeSync,
  ftruncateSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Writable } from 'node:stream';
import { CapabilityError, systemCauseOf } from '../../base/errors';
import { followLinks } from '../../base/follow-links';
import { supervise } from '../../process/signals';

let count = 0;

/** A file that is written beside its place, and moved there only when it is whole. */
export class StagedFile {
  readonly descriptor: number;
  readonly stream: Writable;
  readonly #path: string;
  /** Undefined for a device or a pipe, which is written as it is. */
  #staged: string | undefined;
  readonly #release: () => void;

  constructor(readonly name: string) {
    try {
      const stats = statSync(name, { throwIfNoEntry: false });
      const isOrdinary = !stats || stats.isFile();
      this.#path = isOrdinary ? followLinks(process.cwd(), name) : name;
      const stagedName = `.${basename(this.#path).slice(0, 50)}.${process.pid}-${++count}.tmp`;
      this.#staged = isOrdinary ? join(dirname(this.#path), stagedName) : undefined;
      // Windows cannot empty a file that was opened for appending.
      const flags = !this.#staged ? 'w' : process.platform === 'win32' ? 'wx' : 'ax';
      this.descriptor = openSync(this.#staged ?? name, flags, stats?.mode);
      if (this.#staged && stats) chmodSync(this.#staged, stats.mode);
    } catch (error) {
      throw this.#failure(error);
    }
    this.stream = new Writable({
      write: (bytes, _, done) => {
        try {
          writeFileSync(this.descriptor, bytes);
          done();
        } catch (error) {
          done(error as Error);
        }
      },
    });
    // A signal or an exit ends this process before the call settles.
    const discard = (): void => this.#discard();
    this.#release = supervise({
      interrupt: async () => discard(),
      trees: () => {
        discard();
        return [];
      },
      reportsSignals: false,
    });
  }

  /** For another try of the same call. False for a device or a pipe. */
  empty(): boolean {
    if (this.#staged) ftruncateSync(this.descriptor);
    return this.#staged !== undefined;
  }

  close(isWhole: boolean): void {
    this.#release();
    try {
      closeSync(this.descriptor);
      if (isWhole && this.#staged) renameSync(this.#staged, this.#path);
    } catch (error) {
      throw this.#failure(error);
    } finally {
      this.#discard();
    }
  }

  #discard(): void {
    if (this.#staged) rmSync(this.#staged, { force: true });
    this.#staged = undefined;
  }

  #failure(error: unknown): CapabilityError {
    return new CapabilityError(
      'system_error',
      `${this.name} cannot be written: ${systemCauseOf(error)}`,
    );
  }
}
