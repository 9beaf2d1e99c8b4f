/** The candidate that `typed` is most likely a slip for. */
export function closest(typed: string, candidates: Iterable<string>): string | undefined {
  // Loaded on use, since it sets up a large table and most calls have no slip to explain.
  const { distance } = require('fastest-levenshtein') as typeof import('fastest-levenshtein');
  const wanted = typed.trim().toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.min(4, Math.max(2, Math.floor(wanted.length / 3))) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - wanted.length) >= bestDistance) continue;
    const edits = distance(wanted, candidate.toLowerCase());
    if (edits < bestDistance && edits * 2 <= Math.max(wanted.length, candidate.length)) {
      best = candidate;
      bestDistance = edits;
    }
  }
  return best;
}

export function didYouMean(
  typed: string,
  candidates: Iterable<string>,
  prefix = '',
): string | undefined {
  const match = closest(typed, candidates);
  return askIfMeant(match && prefix + match);
}

export function askIfMeant(match: string | undefined): string | undefined {
  return match === undefined ? undefined : `did you mean \`${match}\`?`;
}
