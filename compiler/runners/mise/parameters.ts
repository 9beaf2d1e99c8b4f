import { omit } from '../../json-schema/walk';
import { allTexts, textOf, textsOf } from '../data';
import { restParameter, type TaskParameter, withheldAs } from '../reader';
import { holdsValue, PASTED, QUOTED, UNKNOWN } from '../shell/marks';
import { POSIX_SHELL, takesMoreWords, Uses } from '../shell/uses';
import type { Definition } from './definitions';
import { usageParameters } from './usage';

const REST = restParameter('More words for the task');
const ACTION = /\{\{.*?\}\}|\{%.*?%\}/gs;
/** How tasks declared their arguments before `usage`. */
const OLD_ARGUMENT = /\b(arg|option|flag)\(/;
const READS_WORDS =
  /\$\{?[!#]?[1-9@*#]|\b(getopts|source|argv|BASH_ARGV)\b|(^|[\s;&|])\. |\bfor \w+\s*(;|do\b)/;

export function withoutActions(text: string): string {
  return text.replace(ACTION, UNKNOWN);
}

export function miseParameters(task: Definition): TaskParameter[] {
  const { fields, script } = task;
  const usage = textOf(fields.usage);
  if (usage !== undefined)
    return usageParameters(usage).map((one) =>
      one.withheld ? one : usesOf(task, one.name.replaceAll('-', '_')).judge(one),
    );
  const lines = textsOf(fields.run);
  if (lines.some((line) => line.match(ACTION)?.some((action) => OLD_ARGUMENT.test(action)))) {
    const uses = new Uses();
    uses.inShell(
      lines.map((line) =>
        line.replace(ACTION, (action) => (OLD_ARGUMENT.test(action) ? PASTED : UNKNOWN)),
      ),
    );
    return [uses.judge(REST)];
  }
  // mise appends them to the last command.
  const last = lines.at(-1);
  const program = script?.text ?? (last?.trimStart().startsWith('#!') ? last : undefined);
  if (
    program !== undefined &&
    POSIX_SHELL.test(/^\s*#!.*/.exec(program)?.[0] ?? '') &&
    !READS_WORDS.test(program)
  )
    return [withheldAs('lost', 'its script does not read them', REST)];
  if (program !== undefined || fields.file || (last && takesMoreWords(withoutActions(last))))
    return [REST];
  return last
    ? [withheldAs('lost', 'the task does not end in a command that could take them', REST)]
    : [];
}

function usesOf({ fields, script }: Definition, name: string): Uses {
  const uses = new Uses();
  const mention = new RegExp(`\\busage(\\.${name}\\b|_${name}\\b|(?![.\\w]))`);
  const marked = (text: string): string =>
    text.replace(ACTION, (action) => {
      if (!mention.test(action.replaceAll('-', '_'))) return UNKNOWN;
      // A condition only picks one of the author's texts.
      if (/^\{%-?\s*(el)?if\s[^(]*$/.test(action)) return UNKNOWN;
      const filter =
        /^\{\{-?\s*usage(?:\.\w+|\[["'][\w-]+["']\])\s*(?:\|\s*(quote|lower|upper|trim|default\(value=[^()]*\))\s*)?-?\}\}$/.exec(
          action,
        );
      if (!filter) uses.object(`axf cannot follow it through \`${action}\``);
      return filter?.[1] === 'quote' ? QUOTED : PASTED;
    });
  const others = allTexts(
    omit(fields, ['run', 'run_windows', 'description', 'confirm', 'usage', 'sources', 'outputs']),
  );
  const steps = allTexts(fields.run).filter((text) => !textsOf(fields.run).includes(text));
  if ([...others, ...steps].map(marked).some(holdsValue))
    uses.object('it is handed on to another task, or to a setting of this one');
  // On Windows `quote` does not hold.
  uses.isPasted = textsOf(fields.run_windows).map(marked).some(holdsValue);
  if (fields.file && !script) uses.object('its script is not in the project');
  for (const text of script ? [script.text] : textsOf(fields.run).map(marked)) {
    const shebang = /^\s*#!.*/.exec(text)?.[0];
    if (POSIX_SHELL.test(shebang ?? textOf(fields.shell) ?? 'sh'))
      uses.inShell([text], [`usage_${name}`, ...(script || shebang ? ['@'] : [])]);
    else if (holdsValue(text)) uses.object('it is pasted into code that is not for a POSIX shell');
  }
  return uses;
}
