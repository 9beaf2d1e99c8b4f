import type { Failure } from '../base/api';

export type Mask = (text: string) => string;

/** Replaces every secret among `args` with `***`, as it is and as JSON or a URL would spell it. */
export function secretMask(paths: readonly string[][], args: unknown): Mask {
  const spellings = new Set<string>();
  for (const secret of paths
    .flatMap((path) => leavesAt(args, path, new Set()))
    .flatMap(withCompactForm)) {
    const inJson = JSON.stringify(secret).slice(1, -1);
    const inUrl = encodeURIComponent(secret.toWellFormed());
    for (const text of [
      secret,
      secret.trim(),
      inJson,
      JSON.stringify(inJson).slice(1, -1),
      inUrl,
    ]) {
      if (text !== '') spellings.add(text);
    }
  }
  const longestFirst = [...spellings].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((masked, secret) => masked.replaceAll(secret, '***'), text);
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

/** Masks every string inside a JSON value. */
export function maskValue<Value>(value: Value, mask: Mask): Value {
  if (typeof value === 'string') return mask(value) as Value;
  if (typeof value === 'number') return (mask(`${value}`) === `${value}` ? value : '***') as Value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => maskValue(item, mask)) as Value;
  const entries = Object.entries(value).map(([key, item]) => [mask(key), maskValue(item, mask)]);
  return Object.fromEntries(entries);
}

export function maskFailure(failure: Failure, mask: Mask): Failure {
  const error = { ...failure.error, message: mask(failure.error.message) };
  if (error.hint !== undefined) error.hint = mask(error.hint);
  return { ...failure, error, stdout: mask(failure.stdout), stderr: mask(failure.stderr) };
}
