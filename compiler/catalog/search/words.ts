import { stemmer } from 'stemmer';

/** English words that carry grammar or courtesy, and say nothing of what is wanted. */
const STOP_WORDS = new Set(
  `a about also am an and any are as at be been being but by can could d did do does for from had
  has have he hello her here hey hi him his how i if in into is it its just kindly let like ll m
  may me might must my need of on or our please re s shall she should so some t than thank thanks
  that the their them then there these they this those to us ve want was we were what when where
  which who whom why will with would you your`.split(/\s+/),
);

/** `listHTTPRoutes` is three words, and `PRs` is one. */
const ASCII_WORD = /[A-Z]?[a-z]+|[A-Z]+(?:s(?![a-z])|(?![a-z]))|\d+/g;
const NOT_ASCII = /[^ -~\s]/;

/** Words: names split at case and digits, accents dropped, unspaced scripts in pairs. */
function split(text: string): string[] {
  if (!NOT_ASCII.test(text)) return text.match(ASCII_WORD) ?? [];
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').normalize('NFC');
  const runs = plain.match(
    /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}ー]+|\p{sc=Hang}+|[\p{sc=Latn}\d]+|\p{L}+/gu,
  );
  return (runs ?? []).flatMap((run) => {
    if (!NOT_ASCII.test(run)) return split(run);
    if (!/^[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Hang}]/u.test(run)) return run;
    return Array.from({ length: Math.max(1, run.length - 1) }, (_, at) => run.slice(at, at + 2));
  });
}

export interface Analyser {
  /** The stems of a text's words. */
  analyse(text: string): string[];
  seenTerms(): Set<string>;
}

/** It remembers each word's stem, since most words come again. */
export function createAnalyser(): Analyser {
  const stems = new Map<string, string>();
  return {
    analyse(text) {
      const terms: string[] = [];
      for (const word of split(text)) {
        let stem = stems.get(word);
        if (stem === undefined) {
          const lower = word.toLowerCase();
          stem = STOP_WORDS.has(lower) ? '' : stemmer(lower);
          stems.set(word, stem);
        }
        if (stem !== '') terms.push(stem);
      }
      return terms;
    },
    seenTerms: () => new Set(stems.values()),
  };
}
