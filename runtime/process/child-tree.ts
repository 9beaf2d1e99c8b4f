import type { ChildProcess } from 'node:child_process';
import { CapabilityError } from '../base/errors';
import { type Supervised, supervise } from './signals';
import { sendSignal, stopTree, type Tree } from './stop-tree';

export function interrupted(signal: NodeJS.Signals): CapabilityError {
  return Object.assign(new CapabilityError('aborted', `stopped by ${signal}`), { signal });
}

/** A child and its descendants, which are stopped together and never outlive this process. */
export class ChildTree implements Supervised, Tree {
  readonly child: ChildProcess;
  /** Ends the watch for signals. */
  readonly release: () => void;
  /** The first reason that it was stopped for. */
  stopReason: CapabilityError | undefined;
  #stopping: Promise<void> | undefined;
  #wasSentKey = false;

  constructor(
    spawn: () => ChildProcess,
    readonly detached: boolean,
    readonly reportsSignals: boolean,
    private readonly role: { isService?: boolean; isCleanup?: boolean },
  ) {
    // Listening starts first, so that no signal can fall between the spawn and the listener.
    this.release = supervise(this);
    try {
      this.child = spawn();
    } catch (error) {
      this.release();
      throw error;
    }
  }

  trees(): Tree[] {
    return [this];
  }

  /** `first` is null when the tree has had its signal already. */
  stop(reason: CapabilityError, first: NodeJS.Signals | null = 'SIGTERM'): Promise<void> {
    this.stopReason ??= reason;
    this.#stopping ??= stopTree(this, first);
    return this.#stopping;
  }

  async interrupt(signal: NodeJS.Signals): Promise<void> {
    if (this.role.isService || this.role.isCleanup) return;
    if (signal !== 'SIGINT' && signal !== 'SIGQUIT') return this.stop(interrupted(signal));
    // These two come from keys, which a terminal sends to an attached child itself.
    if (!this.reportsSignals) return this.stop(interrupted(signal), this.detached ? signal : null);
    // The child decides what the key means: a REPL, for one, goes on.
    this.#wasSentKey = true;
    if (this.detached && this.child.pid) sendSignal(-this.child.pid, signal);
  }

  /** After the child has exited: waits for any stop of its descendants to finish. */
  async stopped(): Promise<void> {
    // They may still be cleaning up after the key, and a shell's background jobs ignore SIGINT.
    if (this.#wasSentKey && this.detached) this.#stopping ??= stopTree(this, null);
    if (this.role.isService) this.#stopping ??= stopTree(this, 'SIGTERM');
    await this.#stopping;
  }
}
