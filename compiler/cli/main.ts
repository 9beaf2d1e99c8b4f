import { toFailure } from '../../runtime/base/errors';
import { own } from '../../runtime/base/json-value';
import { COMMAND_LINE_HINTS } from '../catalog/call-syntax/hints';
import { readOptions } from '../catalog/call-syntax/options';
import { COMMANDS } from './command-table';
import { printFailure } from './terminal';

const WRONG_CALL = ['invalid_usage', 'unknown_capability', 'ambiguous_path', 'project_not_found'];

function help(): typeof import('./help') {
  return require('./help');
}

/** Runs one command line, and resolves to its exit code. */
export async function main([name = '', ...words]: string[]): Promise<number> {
  const isRun = name === 'run';
  try {
    const command = own(COMMANDS, name)?.load();
    if (!command) return help().withoutCommand(name, words, COMMANDS);
    const { options, operands } = readOptions(words, command.options, `axf ${name}`, isRun);
    if (options.has('help') && !(isRun && operands.length > 0))
      return help().printCommandHelp(name, COMMANDS);
    return await command.run({ options, operands, words, commands: COMMANDS });
  } catch (error) {
    const failure = toFailure(error, null, COMMAND_LINE_HINTS);
    if (process.env.AXF_DEBUG && failure.error.code === 'system_error') throw error;
    const end = words.includes('--') ? words.indexOf('--') : words.length;
    const asJson =
      [name, ...words.slice(0, end)].join(' ').match(/(^| )(--json|--format[ =]json)( |$)/) !==
      null;
    // A question was broken off, which needs no message.
    if (failure.signal === 'SIGINT') return 130;
    printFailure(failure, asJson);
    if (isRun) return 125;
    return WRONG_CALL.includes(failure.error.code) ? 2 : 1;
  }
}
