import { hashText } from '../../runtime/base/hash';

/** Results that are plain JSON, by a digest of their kind and input. */
export type KeptWork = Record<string, unknown>;

/** Remembers work by its whole input, within a build and from one build to the next. */
export class CompileCache {
  #current = new Map<string, Map<string, unknown>>();
  #previous = new Map<string, Map<string, unknown>>();
  #identities = 0;
  #bySubject = new WeakMap<object, Map<string, [otherInput: string, value: unknown]>>();

  /** All that `keep` has given since the build began. */
  keptWork: KeptWork = {};

  constructor(private earlierWork: KeptWork = {}) {}

  /** Like `remember`, for work that is worth saving for another process. */
  keep<Value>(kind: string, input: string, compute: () => Value): Value {
    const key = hashText(`${kind}\0${input}`);
    this.keptWork[key] ??= this.earlierWork[key] ?? compute();
    return this.keptWork[key] as Value;
  }

  async keepAwaited<Value>(
    kind: string,
    input: string,
    compute: () => Promise<Value>,
  ): Promise<Value> {
    const key = hashText(`${kind}\0${input}`);
    this.keptWork[key] ??= this.earlierWork[key] ?? (await compute());
    return this.keptWork[key] as Value;
  }

  remember<Value>(kind: string, input: string, compute: () => Value): Value {
    const known = this.#current.getOrInsertComputed(kind, () => new Map());
    return known.getOrInsertComputed(input, () => {
      const earlier = this.#previous.get(kind);
      return earlier?.has(input) ? earlier.get(input) : compute();
    }) as Value;
  }

  /** Remembers the latest work of each kind on an object, for as long as the object lives. */
  about<Value>(subject: object, kind: string, compute: () => Value, otherInput = ''): Value {
    const known = this.#bySubject.get(subject) ?? new Map<string, [string, unknown]>();
    if (known.get(kind)?.[0] !== otherInput)
      this.#bySubject.set(subject, known.set(kind, [otherInput, compute()]));
    return known.get(kind)?.[1] as Value;
  }

  /** A number that stays the same for as long as the object lives. */
  identityOf(subject: object): number {
    return this.about(subject, 'identity', () => this.#identities++);
  }

  /** Drops what the last build did not use, so that a long watch does not grow. */
  startBuild(): void {
    this.#previous = this.#current;
    this.#current = new Map();
    if (Object.keys(this.keptWork).length > 0) this.earlierWork = this.keptWork;
    this.keptWork = {};
  }
}
