import type { Failure, JsonObject, Outcome } from '../../../runtime/base/api';
import { usageError } from '../../../runtime/base/errors';
import { failureOf, type InvokeOptions, invoke } from '../../../runtime/call/invoke';
import { lowestCeiling } from '../../../runtime/call/permissions';
import { describeLaunch, prepareCall } from '../../../runtime/call/prepare';
import type { Capability } from '../../../runtime/catalog/capability';
import { type Options, wholeNumber } from '../../catalog/call-syntax/options';
import { readArguments } from '../../catalog/call-syntax/read-arguments';
import { RUN_OPTIONS } from '../../catalog/call-syntax/run-options';
import { findEntry } from '../../catalog/find-entry';
import { hostOf, type Project } from '../../catalog/find-project';
import { type Command, type Invocation, projectOf } from '../command';
import { exitCodeOf, printDryRun, printOutcome } from '../run/results';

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
  const { entry, rest } = findEntry(project.projectRoot, operands);
  const { capability } = entry;
  let args: JsonObject | undefined;
  let outcome: Outcome;
  try {
    const line = { before: words.slice(0, words.length - rest.length), after: rest };
    args = readArguments(capability, line, options, () => input().readStandardInput());
    if (options.has('help')) return help(capability);
    if (rest.some((word) => word.includes('\uFFFD'))) input().refuseUndecodedWords();
    const invokeOptions = invokeOptionsOf(capability, project, options);
    if (options.has('dry-run')) {
      const plan = describeLaunch(capability, prepareCall(entry, args, invokeOptions));
      return printDryRun(capability, plan, options.has('json'));
    }
    outcome = await invoke(entry, args, invokeOptions);
  } catch (error) {
    if (options.has('help')) return help(capability);
    outcome = failureOf(error, capability, args);
  }

  const childHasSpoken = outcome.ok
    ? capability.adapterType === 'cli'
    : isChildsOwnFailure(outcome);
  if (options.has('json') || !childHasSpoken)
    return printOutcome(capability, outcome, options.has('json'));
  return outcome.ok ? 0 : exitCodeOf(outcome);
}

function help(capability: Capability): number {
  const { printCapabilityHelp } =
    require('../run/capability-help') as typeof import('../run/capability-help');
  return printCapabilityHelp(capability);
}

function isChildsOwnFailure({ error, exitCode, signal }: Failure): boolean {
  return (
    error.code === 'command_failed' &&
    (Boolean(exitCode) || signal === 'SIGINT' || signal === 'SIGPIPE')
  );
}

function invokeOptionsOf(
  capability: Capability,
  project: Project,
  options: Options,
): InvokeOptions {
  const needsAnswer = capability.policies.includes('require_confirmation') && !options.has('yes');
  return {
    host: hostOf(project),
    inheritStdio: !options.has('json'),
    reportsSignals: true,
    confirm: options.has('yes'),
    anyLifecycle: options.has('any-lifecycle'),
    maxSideEffects: lowestCeiling(options.get('max-side-effects') ?? []),
    timeoutMs: wholeNumber(options, 'timeout'),
    maxOutputBytes: wholeNumber(options, 'max-output-bytes'),
    ask: needsAnswer ? input().terminalAsker(capability) : undefined,
    ...(capability.executionTarget.module !== undefined &&
      (require('../run/handler') as typeof import('../run/handler')).handlerOptions(
        options.has('json'),
      )),
  };
}
