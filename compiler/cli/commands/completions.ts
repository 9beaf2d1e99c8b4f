import { writeFileSync } from 'node:fs';
import { usageError } from '../../../runtime/base/errors';
import { own } from '../../../runtime/base/json-value';
import { printable } from '../../../runtime/base/text';
import { COMMON_OPTIONS, type OptionSpec } from '../../catalog/call-syntax/options';
import type { Command, CommandTable } from '../command';
import { candidatesFor } from '../complete/candidates';
import { readRequest, SCRIPTS, type Shell } from '../complete/shells';
import { print } from '../terminal';

export const completionsCommand: Command = {
  usage: ['completions <bash|zsh|fish>'],
  details: [
    'bash: add  eval "$(axf completions bash)"  to ~/.bashrc',
    'zsh:  add  eval "$(axf completions zsh)"  to ~/.zshrc, after compinit',
    'fish: run  axf completions fish > ~/.config/fish/completions/axf.fish',
  ].join('\n'),
  options: { help: COMMON_OPTIONS.help as OptionSpec },
  operands: Object.keys(SCRIPTS),
  run({ operands: [shell = '', ...request], commands }) {
    const script = own(SCRIPTS, shell);
    if (script === undefined) throw usageError('`axf completions` takes bash, zsh or fish');
    if (request.length === 0) {
      print(script);
      return 0;
    }
    const { words, reply } = readRequest(shell as Shell, request);
    const typed = words.pop() ?? '';
    const fits = (candidate: string): boolean =>
      candidate !== '' &&
      candidate.startsWith(typed) &&
      !/[\n\t]/.test(candidate) &&
      printable(candidate) === candidate;
    const replies = [...new Set(complete(words, typed, commands))]
      .filter(fits)
      .flatMap((candidate) => reply(candidate) ?? []);
    if (replies.length === 0) return 1;
    // Setting up `process.stdout` would take longer than finding the replies.
    writeFileSync(1, `${replies.join('\n')}\n`);
    return 0;
  },
};

function complete(
  [name, ...before]: string[],
  typed: string,
  commands: CommandTable,
): readonly string[] {
  if (name === undefined) return Object.keys(commands);
  const command = own(commands, name)?.load();
  return command
    ? candidatesFor({ ...command, takesArguments: name === 'run' }, before, typed)
    : [];
}
