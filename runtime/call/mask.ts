/** Replaces the secrets that it has been given with `***`. */
export class Mask {
  /** Longest first, so that a secret which holds another is masked whole. */
  #spellings: string[] = [];

  get isEmpty(): boolean {
    return this.#spellings.length === 0;
  }

  /** Each is masked as it is, and as JSON or a URL would spell it. */
  add(secrets: readonly string[]): this {
    if (secrets.length === 0) return this;
    const all = new Set([
      ...this.#spellings,
      ...secrets.flatMap(withCompactForm).flatMap(spellingsOf),
    ]);
    this.#spellings = [...all].filter((text) => text !== '').sort((a, b) => b.length - a.length);
    return this;
  }

  text(text: string): string {
    return this.#spellings.reduce((masked, secret) => masked.replaceAll(secret, '***'), text);
  }

  /** Masks every key, string and number inside a JSON value. */
  value<Value>(value: Value): Value {
    if (this.isEmpty) return value;
    if (typeof value === 'string') return this.text(value) as Value;
    if (typeof value === 'number')
      return (this.text(`${value}`) === `${value}` ? value : '***') as Value;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.value(item)) as Value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.text(key), this.value(item)]),
    ) as Value;
  }
}

/** The values among `args` at the paths that a schema marks as secret. */
export function secretsIn(paths: readonly string[][] = [], args: unknown): string[] {
  return paths.flatMap((path) => leavesAt(args, path, new Set()));
}

function spellingsOf(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inUrl = encodeURIComponent(secret.toWellFormed());
  return [secret, secret.trim(), inJson, JSON.stringify(inJson).slice(1, -1), inUrl];
}

/** A secret that is itself JSON, such as a key file, may be parsed and written again. */
function withCompactForm(secret: string): string[] {
  try {
    return /^\s*[[{]/.test(secret) ? [secret, JSON.stringify(JSON.parse(secret))] : [secret];
  } catch {
    return [secret];
  }
}

function leavesAt(value: unknown, path: readonly string[], seen: Set<unknown>): string[] {
  if (typeof value === 'string' || typeof value === 'number') {
    // A value of the wrong shape is refused, but was still meant as the secret.
    return [String(value)];
  }
  if (typeof value !== 'object' || value === null || seen.has(value)) return [];
  seen.add(value);
  const [key = '*', ...below] = path;
  return Object.entries(value).flatMap(([name, child]) =>
    key === '*' || key === name ? leavesAt(child, below, seen) : [],
  );
}
