// Whether one command of a task would run the value that it is given.
import {
  codeHoldingValue,
  programName,
  type SeenWord,
  unwrapped,
} from '../../build/resolve/short/code-guards';
import { VALUE } from './commands';
import { UNKNOWN } from './marks';

/** The first operand of each is the code that it runs. */
const INTERPRETERS =
  /^((ba|da|z|k|a|c|tc|fi)?sh|\.|source|trap|node(js)?|bun|deno|tsx|ts-node|(python|pypy|py)[\d.]*|perl|ruby|php|lua|Rscript|java|pwsh|powershell|p?npm|yarn|alias)$/;
/** After these two words comes the program, the script or the package to run. */
const LAUNCHERS =
  /^(p?npm|yarn|bun|deno|uv|poetry|pipenv|pdm|hatch|pipx|conda|pixi|bundle|go|nix|mise|direnv) (run|run-script|exec|dlx|x|task)$/;
const OTHER_RUNNERS = /^(g?make|just|task|mise)$/;

/** Why the value is more than data to this command, if it is. */
export function howValueIsRun(texts: string[]): string | undefined {
  const words = texts.map(
    (text): SeenWord => ({ text, value: text.includes(VALUE) ? 'it' : undefined }),
  );
  const found = codeHoldingValue(words);
  if (found) return `it is a part of the code that \`${found.program}\` runs`;
  const executed = words.findIndex(({ text }) => /^-(exec|ok)(dir)?$/.test(text));
  return choice(words) ?? (executed > 0 ? choice(words.slice(executed + 1)) : undefined);
}

function choice(all: SeenWord[]): string | undefined {
  const { words, value } = unwrapped(
    all.map((word, index) =>
      index === 0 ? { ...word, text: word.text.replace(/^\uE002+(?=.)/, '') } : word,
    ),
  );
  if (value) return 'it would choose the program';
  const [first, ...later] = words;
  if (!first || !later.some((word) => word.value)) return undefined;
  const program = programName(first.text);
  // An expansion may be empty, so it holds no place.
  const operands = later.filter(({ text }) => !/^(-|\uE002+$)/.test(text));
  const [operand] = operands;
  if (LAUNCHERS.test(`${program} ${operand?.text}`))
    return choice(later.slice(operands[1] ? later.indexOf(operands[1]) : later.length));
  if (OTHER_RUNNERS.test(program))
    return `it is handed on to \`${program}\`, where axf loses sight of it`;
  if (program.includes(UNKNOWN))
    return operand?.value ? 'it follows a program that axf cannot work out' : choice(later);
  return INTERPRETERS.test(program) && operand?.value
    ? `it would choose what \`${program}\` runs`
    : undefined;
}
