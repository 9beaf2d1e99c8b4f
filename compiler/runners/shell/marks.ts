// A task's text is read with marks in place of what its runner fills in.

/** The value that is being followed, pasted as it is. */
export const PASTED = '\uE000';
/** The same, quoted for a POSIX shell. */
export const QUOTED = '\uE001';
/** Any other text, or none. */
export const UNKNOWN = '\uE002';

/** Every text that a piece of a task may turn into. */
export type Texts = string[];

const MOST_TEXTS = 64;
const LONGEST = 100_000;

export function holdsValue(text: string): boolean {
  return text.includes(PASTED) || text.includes(QUOTED);
}

/** One of several. Those without the value are not told apart. */
export function either(choices: Texts[]): Texts {
  const all = [...new Set(choices.flat())];
  const others = all.filter((text) => !holdsValue(text));
  return [
    ...all.filter(holdsValue),
    ...(others.length === 1 ? others : others.length > 1 || all.length === 0 ? [UNKNOWN] : []),
  ];
}

/** One after another. Past a limit it gives up, and puts the value where a program stands, so that it is withheld. */
export function inSequence(pieces: Texts[]): Texts {
  let texts = [''];
  for (const piece of pieces) {
    texts = texts.flatMap((start) => piece.map((end) => start + end));
    if (texts.length > MOST_TEXTS || texts.some(({ length }) => length > LONGEST))
      return pieces.flat().some(holdsValue) ? [`;${PASTED};`] : [UNKNOWN];
  }
  return texts;
}
