import { unsafeArgument, type Word } from './words';

const WAY_OUT = 'send the value through `stdin` or `env`';
const FILE_OPTION = /^(--?|\/)f(i(le?)?)?$/i;
const COMMAND_OPTION = /^(--?|\/)c(o(m(m(a(nd?)?)?)?)?)?$/i;

/** Refuses what PowerShell would change, or run, on the way to the script. */
export function checkFileWords(words: Word[], command: string): void {
  const isCode = readsWordsAsCode(words, command);
  for (const { text, argument } of words) {
    if (argument === undefined) continue;
    if (isCode && !isPlainWord(text)) {
      const reason = 'would become part of the code that PowerShell runs under -Command';
      throw unsafeArgument(
        argument,
        reason,
        `an author can run a script with -File, or ${WAY_OUT}`,
      );
    }
    if (/^[-\u2013-\u2015]-%$/.test(text))
      throw unsafeArgument(argument, 'reads as `--%`, which PowerShell swallows', WAY_OUT);
    if (/^[-\u2013-\u2015].*:/s.test(text)) {
      const reason = 'makes a word that starts with `-` and holds `:`, where PowerShell splits it';
      throw unsafeArgument(argument, reason, `an author can ${WAY_OUT}`);
    }
    if (/^[-\u2013-\u2015].*[\s\x85]$/s.test(text)) {
      const reason =
        'makes a word that starts with `-` and ends in a space, which PowerShell trims';
      throw unsafeArgument(argument, reason, `an author can ${WAY_OUT}`);
    }
  }
}

/** With neither option, pwsh assumes -File and Windows PowerShell assumes -Command. */
function readsWordsAsCode(words: Word[], command: string): boolean {
  const mode = words.find(({ text }) => FILE_OPTION.test(text) || COMMAND_OPTION.test(text));
  return mode ? COMMAND_OPTION.test(mode.text) : /(^|[\\/])powershell(\.exe)?$/i.test(command);
}

/** PowerShell reads it as text. The pattern is slow to compile, so it is not made at load. */
function isPlainWord(text: string): boolean {
  return /^[\p{L}\p{N}_./\\:=+-]+$/u.test(text);
}
