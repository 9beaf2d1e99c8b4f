import type { Failure } from '../base/api';

/**
 * Steps that fail together: one failure stops the others, and nothing more starts. A run that two
 * steps share is a scope inside both of theirs, and is stopped only when both are.
 */
export class Scope {
  /** The first failure, which is the cause of any later one. */
  failure: Failure | undefined;
  readonly #controller = new AbortController();
  #stopped: Promise<void> | undefined;
  readonly #parents = new Set<Scope>();
  readonly #children = new Set<Scope>();

  constructor(
    /** Lets the other steps finish after a failure. */
    private readonly keepsGoing: boolean,
    /** Its failures do not reach its parents. */
    private readonly allowsFailure = false,
  ) {}

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Resolves when it is stopped. */
  stopped(): Promise<void> {
    const { signal } = this;
    this.#stopped ??= new Promise((resolve) =>
      signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve()),
    );
    return this.#stopped;
  }

  inside(parent: Scope): this {
    this.#parents.add(parent);
    parent.#children.add(this);
    if (this.failure && !this.allowsFailure) parent.fail(this.failure);
    return this;
  }

  /** It acts at once, so that no step can start between a failure and its being known. */
  fail(failure: Failure): void {
    if (this.failure) return;
    this.failure = failure;
    if (!this.allowsFailure) for (const parent of this.#parents) parent.fail(failure);
    if (!this.keepsGoing) this.stop();
  }

  stop(): void {
    if (this.signal.aborted) return;
    this.#controller.abort();
    for (const child of this.#children)
      if ([...child.#parents].every(({ signal }) => signal.aborted)) child.stop();
  }
}
