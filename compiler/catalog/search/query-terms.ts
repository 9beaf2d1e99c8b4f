import { distance } from 'fastest-levenshtein';

/** For a synonym, or a word of the catalog that the typed one nearly is. */
const GUESS_WEIGHT = 0.5;
/** A number in a request is usually a value, and seldom part of a name. */
const NUMBER_WEIGHT = 0.3;
/** Finding near words reads the whole vocabulary, so a pasted page must not do it for each word. */
const MOST_GUESSES = 50;

/** The catalog's terms that a query asks for, each with its weight. */
export function weighTerms(
  typed: readonly string[],
  vocabulary: ReadonlySet<string>,
  synonyms: readonly string[][],
): Map<string, number> {
  const weights = new Map<string, number>();
  const add = (term: string, weight: number): void => {
    if (vocabulary.has(term)) weights.set(term, Math.max(weight, weights.get(term) ?? 0));
  };
  let guesses = 0;
  for (const term of new Set(typed)) {
    const isNumber = /^\d/.test(term);
    add(term, isNumber ? NUMBER_WEIGHT : 1);
    for (const group of synonyms)
      if (group.includes(term)) for (const synonym of group) add(synonym, GUESS_WEIGHT);
    // Guessing at a word that is there as typed only adds noise.
    if (isNumber || vocabulary.has(term) || guesses++ >= MOST_GUESSES) continue;
    for (const known of vocabulary) if (isNear(term, known)) add(known, GUESS_WEIGHT);
  }
  return weights;
}

/** `migr` for `migration`, `typecheck` for `type`, `biuld` for `build`. */
function isNear(typed: string, known: string): boolean {
  if (typed.length >= 3 && known.startsWith(typed)) return true;
  if (known.length >= 4 && typed.startsWith(known)) return true;
  if (typed.length < 4 || Math.abs(typed.length - known.length) > 1) return false;
  const edits = distance(typed, known);
  // Two swapped letters count as two edits.
  const letters = (word: string): string => [...word].sort().join('');
  return edits === 1 ? typed.length > 4 : edits === 2 && letters(typed) === letters(known);
}
