// Each script asks axf for candidates, one a line, and never lets its shell evaluate them.

const BASH = `_axf() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("$candidate")
  done < <("\${1/#\\~/$HOME}" completions bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" "$2" 2>/dev/null)
}
complete -o default -F _axf axf
`;

const ZSH = `#compdef axf
_axf() {
  local -a candidates
  candidates=(\${(f)"$("\${(Q)words[1]}" completions zsh -- "\${(@Q)words[2,CURRENT-1]}" "\${(Q)PREFIX}" 2>/dev/null)"})
  if (( $#candidates )); then compadd -a candidates; else _files; fi
}
if [[ $funcstack[1] == _axf ]]; then _axf "$@"; else compdef _axf axf; fi
`;

const FISH = `function __axf_candidates
    set -l words (commandline -opc)
    set -l typed (commandline -ct | string unescape)
    command $words[1] completions fish -- $words[2..-1] "$typed" 2>/dev/null
    or __fish_complete_path "$typed"
end
complete -c axf -f -a '(__axf_candidates)'
`;

export const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH };
export type Shell = keyof typeof SCRIPTS;

/** A shell's request as plain words, and how to give a candidate back to that shell. */
export interface Request {
  words: string[];
  reply(candidate: string): string | undefined;
}

export function readRequest(shell: Shell, given: string[]): Request {
  return shell === 'bash' ? bashRequest(given) : { words: given, reply: (candidate) => candidate };
}

/**
 * Bash splits words at `=` and `:`, leaves their quotes in, and inserts a candidate as it is. The
 * last of `given` is the text that it will replace.
 */
function bashRequest(given: string[]): Request {
  const replaced = given.at(-1) ?? '';
  const pieces = given.slice(0, -1);
  const isBreak = (piece = ''): boolean => /^[=:]+$/.test(piece);
  const raw: string[] = [];
  for (const [index, piece] of pieces.entries()) {
    const continues = index > 0 && (isBreak(piece) || isBreak(pieces[index - 1]));
    raw.push(continues ? raw.pop() + piece : piece);
  }
  const unquote = (text: string): string => text.replace(/\\(.)|'([^']*)'?|"([^"]*)"?/g, '$1$2$3');
  const words = raw.map(unquote);
  const isQuoted = /^['"]/.test(pieces.at(-1) ?? '');
  const kept = (words.at(-1) ?? '').length - (isQuoted ? replaced : unquote(replaced)).length;
  return {
    words,
    reply(candidate) {
      const text = candidate.slice(Math.max(0, kept));
      if (isQuoted) return /['"$`\\!]/.test(text) ? undefined : text;
      return text.replace(/[^\w@%+=:,./\u0080-\uffff-]/g, '\\$&');
    },
  };
}
