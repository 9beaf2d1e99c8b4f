// Places in a command line where a value would be run, as a program or as code.
import { own } from '../../../../runtime/base/json-value';
import { Mistake } from './mistake';

/** A word as the guards see it: its fixed text, and the first value in it, if it has one. */
export interface SeenWord {
  text: string;
  value?: string;
}

const SHELLS = /^(ba|da|z|k|a|c|tc|fi)?sh$|^(su|nu|script|flock)$/;
/** The options whose value is code. */
const CODE_OPTIONS: [program: RegExp, option: RegExp][] = [
  [
    /^(node(js)?|bun|tsx|ts-node)$/,
    /^(-[ep]+|--eval|--print|--import|--require|-r$|--(experimental-)?loader)/,
  ],
  [/^(python|pypy|py)[\d.]*$/, /^-[A-Za-z]*c/],
  [/^perl$/, /^-[A-Za-z\d]*[eE]/],
  [/^(ruby|lua|osascript|Rscript)$/, /^-[A-Za-z]*e/],
  [/^php$/, /^-r/],
  [/^(npx|npm|pnpm)$/, /^(-c$|--call)/],
];
/** These join all their later words into one line of code. */
const CODE_TO_THE_END: [program: RegExp, startsAt: RegExp][] = [
  [/^cmd$/, /^\/[ck]/i],
  [/^(pwsh|powershell)$/, /^(--?|\/)(c(om\w*)?|e(c|nc\w*)?)$/i],
  [/^deno$/, /^eval$/],
];
/** These run the program that their first plain word names. Each has its options that take a word. */
const WRAPPERS: Record<string, RegExp> = {
  env: /^(-[uCSP]|--(unset|chdir|split-string))$/,
  sudo: /^(-[A-Za-z]*[ughpCDRrtTU]|--(user|group|host|prompt|chdir|role|type))$/,
  doas: /^-[uC]$/,
  xargs: /^(-[A-Za-z\d]*[InPLsdEa]|--(max-\w+|delimiter|arg-file))$/,
  time: /^(-[fo]|--(format|output))$/,
  timeout: /^(-[sk]|--(signal|kill-after))$/,
  nice: /^(-n|--adjustment)$/,
  exec: /^-a$/,
  npx: /^(-[pw]|--(package|workspace|registry))$/,
  pnpx: /^--package$/,
  bunx: /^(-p|--package)$/,
  uvx: /^(-p|--(from|with|python|index))$/,
  ...Object.fromEntries(['nohup', 'command', 'cross-env', 'busybox'].map((name) => [name, /^$/])),
};
/** The options of those whose value names code to run. */
const NAMES_CODE = /^(-S|--(split-string|package|from|with|python|registry|index))(=|$)/;
const USE_SCRIPT =
  'use `script`, where it arrives as "$ARG_NAME", or give it to a script file as a word of its own';

export function programName(text: string): string {
  return text.replace(/^.*[\\/]/s, '').replace(/(\.exe|\0exe\0)$/i, '');
}

/** `words` ends with a stand-in for any arguments that are sent after the line. */
export function checkNoValueIsCode(words: SeenWord[]): void {
  const { value } = unwrapped(words);
  if (value !== undefined)
    throw new Mistake(
      `\`${value}\` would choose the program, so a caller could run anything`,
      'name the program, or put it in `vars`',
    );
  const found = codeHoldingValue(words);
  if (found)
    throw new Mistake(
      `\`${found.value}\` would be a part of the code that \`${found.program}\` runs`,
      USE_SCRIPT,
    );
}

/** The first value that one of the programs among these words would run as code. */
export function codeHoldingValue(
  words: SeenWord[],
): { value: string; program: string } | undefined {
  const isWrapped = Object.hasOwn(WRAPPERS, programName(words[0]?.text ?? ''));
  for (const [index, word] of words.entries()) {
    const program = programName(word.text);
    const value =
      word.value === undefined &&
      valueAsCode(program, words.slice(index + 1), index === 0 || isWrapped);
    if (value) return { value, program };
  }
  return undefined;
}

/** The command that is left without `env`, `sudo` and the like, and a value that would choose its program. */
export function unwrapped(words: SeenWord[]): { words: SeenWord[]; value?: string } {
  const [first, ...rest] = words;
  const wrapper = programName(first?.text ?? '');
  if (first?.value !== undefined || !own(WRAPPERS, wrapper)) return { words, value: first?.value };
  const start = programIndex(wrapper, rest);
  const namesCode = (text = ''): boolean =>
    NAMES_CODE.test(text) || (wrapper.endsWith('x') && text === '-p');
  const chosen = rest
    .slice(0, start)
    .find(
      ({ text, value }, index) => value && (namesCode(text) || namesCode(rest[index - 1]?.text)),
    );
  return chosen ? { words, value: chosen.value } : unwrapped(rest.slice(start));
}

/** Where the wrapper's own words end. */
function programIndex(wrapper: string, words: SeenWord[]): number {
  const takesWord = WRAPPERS[wrapper] as RegExp;
  const operands = words.filter(
    ({ text }, index) =>
      !/^(-|\w+=)/.test(text) && !(index > 0 && takesWord.test(words[index - 1]?.text || '-')),
  );
  // The duration comes first.
  const program = operands[wrapper === 'timeout' ? 1 : 0];
  return program ? words.indexOf(program) : words.length;
}

/** A file after a long option may be that option's value, as in `--env-file .env.local`. */
function isScriptFile(word: SeenWord, among: SeenWord[]): boolean {
  const before = among[among.indexOf(word) - 1]?.text ?? '';
  return /^[^-].*\.\w+$/.test(word.text) && !/^--[\w-]+$/.test(before);
}

/** `isProgram` is false where the name may be a mere word, as in `git push ssh`. */
function valueAsCode(program: string, later: SeenWord[], isProgram: boolean): string | undefined {
  const firstValue = (words: SeenWord[]): string | undefined =>
    words.find(({ value }) => value !== undefined)?.value;
  const after = (pattern: RegExp): SeenWord[] => {
    const index = later.findIndex(({ text }) => pattern.test(text));
    return index === -1 ? [] : later.slice(index);
  };
  const firstOperand = (words: SeenWord[]): SeenWord[] =>
    words.filter(({ text }) => !/^[-+]/.test(text)).slice(0, 1);

  if (SHELLS.test(program)) {
    const [option, ...rest] = after(/^(-[A-Za-z]*c[A-Za-z]*$|--command)/);
    // What follows the name of a script file is that script's own.
    const before = later.slice(0, option && later.indexOf(option));
    if (program.endsWith('sh') && firstOperand(before).some((word) => isScriptFile(word, later)))
      return undefined;
    const withoutSettings = rest.filter(
      (_, index) => !/^[-+]\w*[oO]$/.test((index === 0 ? option : rest[index - 1])?.text ?? ''),
    );
    return option?.value ?? firstValue(firstOperand(withoutSettings));
  }
  const codeOption = CODE_OPTIONS.find(([name]) => name.test(program))?.[1];
  if (codeOption) {
    const isCode = ({ text }: SeenWord, index: number): boolean => {
      const before = later[index - 1]?.text ?? '';
      return codeOption.test(text) || codeOption.exec(before)?.[0] === before;
    };
    const end = later.findIndex(
      (word, index) =>
        word.text === '--' ||
        (!isCode(word, index) &&
          (isScriptFile(word, later) ||
            word.text === '-m' ||
            (later[index - 1]?.text === 'run' && !word.text.startsWith('-')) ||
            (program === 'npx' && index === programIndex(program, later)))),
    );
    return firstValue(later.slice(0, end === -1 ? undefined : end).filter(isCode));
  }
  const startsAt = CODE_TO_THE_END.find(([name]) => name.test(program))?.[1];
  if (startsAt) return firstValue(after(startsAt));
  if (!isProgram) return undefined;
  if (program === 'eval') return firstValue(later);
  if (program === 'watch')
    return firstValue(later.slice(/^(-n|--interval)$/.test(later[0]?.text ?? '') ? 2 : 0));
  const operandsWithout = (takesValue: RegExp): SeenWord[] =>
    later.filter(
      ({ text }, index) => !text.startsWith('-') && !takesValue.test(later[index - 1]?.text ?? ''),
    );
  if (/^([gm]?awk|g?sed)$/.test(program))
    return later.some(({ text }) => text === '-f')
      ? undefined
      : (firstValue(later.filter((_, index) => later[index - 1]?.text === '-e')) ??
          firstValue(operandsWithout(/^-[vF]$/).slice(0, 1)));
  if (program !== 'ssh') return undefined;
  // The remote shell reads every word after the host, and `-o ProxyCommand=` is code too.
  const [host] = operandsWithout(/^-[A-Za-z]*[bBcDEeFIiJLlmOoPpQRSWw]$/);
  return firstValue(
    later.filter(
      (word, index) =>
        (host && index > later.indexOf(host)) ||
        /^-o/.test(word.text) ||
        later[index - 1]?.text === '-o',
    ),
  );
}
