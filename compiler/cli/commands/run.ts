import type { Outcome } from '../../../runtime/base/api';
import { usageError } from '../../../runtime/base/errors';
import type { CallContext } from '../../../runtime/call/context';
import { createContext } from '../../../runtime/call/context';
import { secretsIn } from '../../../runtime/call/find-secrets';
import { invoke } from '../../../runtime/call/invoke';
import type { InvokeOptions } from '../../../runtime/call/options';
import { failureOf } from '../../../runtime/call/settle';
import type { Capability } from '../../../runtime/catalog/capability';
import type { Target } from '../../../runtime/catalog/target';
import { targetOf } from '../../../runtime/catalog/target';
import { COMMAND_LINE_HINTS } from '../../catalog/call-syntax/hints';
import { type Options, wholeNumber } from '../../catalog/call-syntax/options';
import { readArguments } from '../../catalog/call-syntax/read-arguments';
import { RUN_OPTIONS } from '../../catalog/call-syntax/run-options';
import { findEntry } from '../../catalog/find-entry';
import { hostOf } from '../../catalog/find-project';
import { type Command, type Invocation, projectOf } from '../command';
import { dryRun } from '../run/dry-run';
import { reportOutcome } from '../run/results';
import { withTypedPaths } from '../run/typed-paths';
import { printError } from '../terminal';

export const runCommand: Command = {
  usage: ['run [options] <path> [arguments]'],
  details: '--yes, --any-lifecycle and the two roots count only before the path.',
  options: RUN_OPTIONS,
  operands: 'path',
  run,
};

// Loaded on use, since it brings in Node's readline and tty.
function input(): typeof import('../run/input') {
  return require('../run/input');
}

async function run({ options, operands, words }: Invocation): Promise<number> {
  if (operands.length === 0)
    throw usageError('`axf run` needs the path of a capability', 'see `axf list`');
  const project = projectOf(options);
  const { entry, rest } = findEntry(project.built, operands);
  const { capability } = entry;
  const target = targetOf(capability);
  let outcome: Outcome;
  let context: CallContext | undefined;
  try {
    const line = { before: words.slice(0, words.length - rest.length), after: rest };
    const read = readArguments(capability, line, options, () => input().readStandardInput());
    if (options.has('help')) return help(capability);
    if (rest.some((word) => word.includes('\uFFFD'))) input().refuseUndecodedWords();
    context = createContext(hostOf(project), { ceilings: options.get('max-side-effects') });
    context.mask.add(secretsIn(capability.secrets, read.args));
    const args = withTypedPaths(entry, read.args, read.typed, context.host);
    const invokeOptions = invokeOptionsOf(capability, target, options);
    if (options.has('dry-run'))
      return dryRun(entry, args, context, invokeOptions, options.has('json'));
    outcome = await invoke(entry, args, context, invokeOptions);
  } catch (error) {
    if (options.has('help')) return help(capability);
    outcome = failureOf(error, capability.id, context?.mask, COMMAND_LINE_HINTS);
  }
  const exitCode = reportOutcome(outcome, target, options.has('json'), context?.mask);
  return target.kind === 'module' ? handler().exitAfterHandler(exitCode) : exitCode;
}

function handler(): typeof import('../run/handler') {
  return require('../run/handler');
}

function help(capability: Capability): number {
  const { printCapabilityHelp } =
    require('../run/capability-help') as typeof import('../run/capability-help');
  return printCapabilityHelp(capability);
}

function invokeOptionsOf(capability: Capability, target: Target, options: Options): InvokeOptions {
  const needsAnswer = capability.policies.includes('require_confirmation') && !options.has('yes');
  return {
    inheritStdio: !options.has('json'),
    reportsSignals: true,
    confirm: options.has('yes'),
    anyLifecycle: options.has('any-lifecycle'),
    timeoutMs: wholeNumber(options, 'timeout'),
    maxOutputBytes: wholeNumber(options, 'max-output-bytes'),
    ask: needsAnswer ? input().terminalAsker() : undefined,
    handlerRunner:
      target.kind === 'module' ? () => handler().runnerOf(options.has('json')) : undefined,
    onEvent(event) {
      if (event.type === 'warning') printError(`warning: ${event.message}\n`);
    },
    hints: COMMAND_LINE_HINTS,
  };
}
