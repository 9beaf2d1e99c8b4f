import { version } from '../../package.json';
import { usageError } from '../../runtime/base/errors';
import { own } from '../../runtime/base/json-value';
import { askIfMeant, didYouMean } from '../../runtime/base/suggest';
import { commandPath } from '../../runtime/catalog/capability';
import { findByPath } from '../catalog/call-syntax/find-by-path';
import type { OptionSpecs } from '../catalog/call-syntax/options';
import { findProject } from '../catalog/find-project';
import type { CommandTable } from './command';
import { painter, print, table } from './terminal';

/** Answers a first word that is no command: a request for help or the version, or a mistake. */
export function withoutCommand(word: string, rest: string[], commands: CommandTable): number {
  const [topic = ''] = rest;
  if (['--version', '-v', 'version'].includes(word)) {
    print(`${version}\n`);
    return 0;
  }
  if (!['', '--help', '-h', 'help'].includes(word)) {
    const hint = word.startsWith('-')
      ? 'the command comes first, as in `axf list --json`'
      : (runHint([word, ...rest]) ?? didYouMean(word, Object.keys(commands), 'axf '));
    throw usageError(
      `\`${word}\` is not an axf command`,
      hint ?? `see \`axf --help\`; a capability runs with \`axf run ${word}\``,
    );
  }
  if (own(commands, topic)) return printCommandHelp(topic, commands);
  const paint = painter();
  const rows = Object.entries(commands).map(([name, { summary }]) => [name, summary]);
  print(
    `Declare a repository's commands once, then run them from the CLI, typed code and MCP.\n\n` +
      `${paint('bold', 'Usage')}\n  axf <command> [options]\n\n${paint('bold', 'Commands')}\n${table(rows, '  ')}\n` +
      'See `axf <command> --help`, and `axf run <path> --help` for a capability.\n',
  );
  return 0;
}

/** Other runners take a task's name straight after their own. */
function runHint(words: string[]): string | undefined {
  try {
    const { built } = findProject();
    const capability = findByPath(words, (id) => built.entryAsBuilt(id))?.entry.capability;
    return capability && askIfMeant(`axf run ${commandPath(capability)}`);
  } catch {
    return undefined;
  }
}

export function printCommandHelp(name: string, commands: CommandTable): number {
  const { summary, load } = commands[name] as CommandTable[string];
  const { usage, details, options } = load();
  const paint = painter();
  const forms = usage.map((form) => `  axf ${form}\n`).join('');
  print(
    `${summary}.\n${details ? `\n${details}\n` : ''}\n${paint('bold', 'Usage')}\n${forms}\n${paint('bold', 'Options')}\n${optionTable(options)}`,
  );
  return 0;
}

function optionTable(options: OptionSpecs): string {
  const rows = Object.entries(options).map(([name, { short, value, choices, help }]) => [
    `${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}`,
    `${help}${choices ? ` (${choices.join(', ')})` : ''}`,
  ]);
  return table(rows, '  ');
}
