import { unsafeArgument, type Word } from './argv';

/** Refuses what `pwsh -File` would change on the way to the script. */
export function checkFileWords(words: Word[]): void {
  for (const { text, argument } of words) {
    if (argument === undefined) continue;
    const hint = 'send the value through `stdin` or `env`';
    if (text === '--%') throw unsafeArgument(argument, 'is `--%`, which PowerShell swallows', hint);
    if (/^[-\u2013-\u2015].*:/s.test(text)) {
      const reason = 'makes a word that starts with `-` and holds `:`, where PowerShell splits it';
      throw unsafeArgument(argument, reason, hint);
    }
  }
}
