/** Text without what editors and checkouts vary: a BOM, and the kind of line end. */
export function plainText(text: string): string {
  const unmarked = text.startsWith('\uFEFF') ? text.slice(1) : text;
  return unmarked.includes('\r') ? unmarked.replace(/\r\n?/g, '\n') : unmarked;
}

const PRIME = 0x9e3779b97f4a7c55n;

/**
 * A 64-bit change detector for text, blind to a BOM and to line ends: its bytes as one number,
 * modulo a prime. It is no defence against forgery. Loading node:crypto would take most of the
 * start-up budget of `axf run`, and so would a loop over the bytes, before V8 has compiled it.
 */
export function fingerprint(text: string): string {
  // The zeros spread a change in the last bytes over the whole result.
  const number = BigInt(`0x1${Buffer.from(plainText(text)).toString('hex')}0000000000000000`);
  return (number % PRIME).toString(16).padStart(16, '0');
}

/** A fingerprint of what the groups of a regular expression find in a text. */
export function fingerprintOfMatches(text: string, pattern: string): string {
  const found = Array.from(text.matchAll(new RegExp(pattern, 'gm')), (match) => match.slice(1));
  return fingerprint(JSON.stringify(found));
}
