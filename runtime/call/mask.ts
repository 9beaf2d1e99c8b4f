import { spellingsOf } from './spellings';

const MASKED = '***';

/** The text of one stream, masked as it comes. Text that may be the start of a secret is held back. */
export interface MaskedStream {
  push(text: string): string;
  /** What was still held back. */
  end(): string;
}

/** Replaces the secrets that it has been given with `***`. */
export class Mask {
  readonly secrets = new Set<string>();
  readonly #spellings = new Set<string>();

  /** `onAdd` is how the call around this one learns of its secrets. */
  constructor(private readonly onAdd?: (secrets: string[]) => void) {}

  get isEmpty(): boolean {
    return this.secrets.size === 0;
  }

  add(secrets: Iterable<string>): this {
    const added = [...secrets].filter((secret) => secret !== '' && !this.secrets.has(secret));
    for (const secret of added) {
      this.secrets.add(secret);
      for (const spelling of spellingsOf(secret)) this.#spellings.add(spelling);
    }
    if (added.length > 0) this.onAdd?.(added);
    return this;
  }

  text(text: string): string {
    return replaceMarked(text, marksIn(text, this.#spellings));
  }

  /** Masks the end of a longer text. Its start is dropped, since that may be the rest of a secret. */
  tail(text: string): string {
    const lengths = Array.from(this.#spellings, ({ length }) => length);
    const safe = this.text(text.replace(/^\uFFFD+/, '')).slice(Math.max(0, ...lengths));
    return `[… earlier output was not kept …]\n${safe.toWellFormed()}`;
  }

  bytes(bytes: Uint8Array): Uint8Array {
    const asText = (of: Uint8Array | string): string => Buffer.from(of).toString('latin1');
    const text = asText(bytes);
    const marks = marksIn(text, Array.from(this.#spellings, asText));
    return marks ? Buffer.from(replaceMarked(text, marks), 'latin1') : bytes;
  }

  /** Masks every key, string and number inside a JSON value. */
  value<Value>(value: Value): Value {
    if (this.isEmpty) return value;
    if (typeof value === 'string') return this.text(value) as Value;
    if (typeof value === 'number')
      return (this.text(`${value}`) === `${value}` ? value : MASKED) as Value;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.value(item)) as Value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.text(key), this.value(item)]),
    ) as Value;
  }

  stream(): MaskedStream {
    let held = '';
    return {
      push: (text) => {
        const whole = held + text;
        const marks = marksIn(whole, this.#spellings);
        let cut = startOfUnfinished(whole, this.#spellings);
        while (marks?.[cut] && marks[cut - 1]) cut--;
        held = whole.slice(cut);
        return replaceMarked(whole.slice(0, cut), marks?.subarray(0, cut));
      },
      end: () => this.text(held),
    };
  }
}

/** A 1 for each character that is part of a spelling, so that secrets which overlap are both hidden. */
function marksIn(text: string, spellings: Iterable<string>): Uint8Array | undefined {
  let marks: Uint8Array | undefined;
  for (const spelling of spellings) {
    for (let at = text.indexOf(spelling); at !== -1; at = text.indexOf(spelling, at + 1)) {
      marks ??= new Uint8Array(text.length);
      marks.fill(1, at, at + spelling.length);
    }
  }
  return marks;
}

function replaceMarked(text: string, marks: Uint8Array | undefined): string {
  let masked = '';
  let from = 0;
  for (let start = marks?.indexOf(1) ?? -1; marks && start !== -1; start = marks.indexOf(1, from)) {
    masked += text.slice(from, start) + MASKED;
    const end = marks.indexOf(0, start);
    from = end === -1 ? text.length : end;
  }
  return masked + text.slice(from);
}

/** The first place from which the rest of `text` is the beginning of a spelling, or else its length. */
function startOfUnfinished(text: string, spellings: Iterable<string>): number {
  let earliest = text.length;
  for (const spelling of spellings) {
    const next = (from: number): number => text.indexOf(spelling[0] as string, from);
    for (
      let at = next(text.length - spelling.length + 1);
      at !== -1 && at < earliest;
      at = next(at + 1)
    )
      if (spelling.startsWith(text.slice(at))) earliest = at;
  }
  return earliest;
}
