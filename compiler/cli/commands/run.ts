import type { Outcome } from '../../../runtime/base/api';
import { usageError } from '../../../runtime/base/errors';
import type { CallContext } from '../../../runtime/call/context';
import { createContext } from '../../../runtime/call/context';
import { secretsIn } from '../../../runtime/call/find-secrets';
import type { InvokeOptions } from '../../../runtime/call/options';
import { failureOf } from '../../../runtime/call/settle';
import type { Capability } from '../../../runtime/catalog/capability';
import { isOffered, isRequired } from '../../../runtime/catalog/capability';
import { entryOn } from '../../../runtime/catalog/platforms';
import { DEMANDED, isReading } from '../../../runtime/catalog/sandbox-demand';
import { targetOf } from '../../../runtime/catalog/target';
import { invoke } from '../../../runtime/flow/invoke';
import { COMMAND_LINE_HINTS } from '../../catalog/call-syntax/hints';
import { type Options, wholeNumber } from '../../catalog/call-syntax/options';
import { readArguments } from '../../catalog/call-syntax/read-arguments';
import { RUN_OPTIONS } from '../../catalog/call-syntax/run-options';
import { findEntry } from '../../catalog/find-entry';
import type { Project } from '../../catalog/find-project';
import { hostOf } from '../../catalog/find-project';
import type { CallRecord } from '../../history/call-record';
import { type Command, canPrompt, type Invocation, projectOf, prompts } from '../command';
import { reportOutcome } from '../run/results';
import { withTypedPaths } from '../run/typed-paths';
import { exitIfSilent, printError } from '../terminal';

export const runCommand: Command = {
  usage: ['run [options] <path> [arguments]'],
  details:
    '--yes, --any-lifecycle, --jobs, --keep-going, --rerun and the two roots count only before the path.\nAt a terminal, axf asks for a path or a required argument that is missing.',
  options: RUN_OPTIONS,
  operands: 'path',
  run,
};

let hasRunHandler = false;

// Loaded on use, since it brings in Node's readline and tty.
function input(): typeof import('../run/input') {
  return require('../run/input');
}

async function run({ options, operands, words }: Invocation): Promise<number> {
  const project = projectOf(options);
  const { entry: built, rest } = findEntry(
    project.built,
    operands.length > 0 ? operands : [await pick(project, options)],
  );
  const asJson = (): boolean => options.has('json');
  const began = process.uptime();
  let { capability } = built;
  let outcome: Outcome;
  let context: CallContext | undefined;
  const record = isReading(capability.sideEffects) ? undefined : recordOf(capability, project);
  try {
    const entry = entryOn(built, process.platform);
    capability = entry.capability;
    const line = { before: words.slice(0, words.length - rest.length), after: rest };
    const read = readArguments(capability, line, options, () => input().readStandardInput());
    if (options.has('help')) return help(capability);
    if (rest.some((word) => word.includes('\uFFFD'))) input().refuseUndecodedWords();
    const missing = capability.parameters
      .map(({ name }) => name)
      .filter((name) => isRequired(capability, name) && !Object.hasOwn(read.args, name));
    if (
      missing.length > 0 &&
      canPrompt(options) &&
      (isOffered(capability) || options.has('any-lifecycle'))
    ) {
      Object.assign(read.args, await prompts().askForArguments(capability, missing));
      read.typed.push(...missing);
    }
    context = createContext(hostOf(project), {
      ceilings: options.get('max-side-effects'),
      sandbox: options.has('sandbox') ? DEMANDED : undefined,
    });
    context.mask.add(secretsIn(capability.secrets, read.args));
    record?.describe(capability, read.args, context.mask);
    const args = withTypedPaths(entry, read.args, read.typed, context.host);
    const invokeOptions = invokeOptionsOf(capability, project, context, options, record);
    if (options.has('dry-run')) {
      const { dryRun } = require('../run/dry-run') as typeof import('../run/dry-run');
      return dryRun(entry, args, context, invokeOptions, asJson());
    }
    outcome = await invoke(entry, args, context, invokeOptions);
  } catch (error) {
    if (options.has('help')) return help(capability);
    outcome = failureOf(error, capability.id, context?.mask, COMMAND_LINE_HINTS);
  }
  if (!options.has('dry-run')) record?.finish(outcome);
  if (outcome.steps && !asJson()) steps().printSummary(outcome, (process.uptime() - began) * 1000);
  const exitCode = reportOutcome(outcome, targetOf(capability), asJson(), context?.mask);
  return hasRunHandler ? handler().exitAfterHandler(exitCode) : exitIfSilent(exitCode);
}

function recordOf(capability: Capability, project: Project): CallRecord {
  const { CallRecord } =
    require('../../history/call-record') as typeof import('../../history/call-record');
  const record = new CallRecord(project.built, hostOf(project), { via: 'cli' }, warn);
  record.describe(capability, {});
  return record;
}

function warn(message: string): void {
  printError(`warning: ${message}\n`);
}

function pick({ built }: Project, options: Options): Promise<string> {
  const mayRun = (one: Capability): boolean =>
    options.has('any-lifecycle') ? !one.private : isOffered(one);
  const { readCatalog } =
    require('../../catalog/read-catalog') as typeof import('../../catalog/read-catalog');
  const offered = canPrompt(options) ? readCatalog(built).filter(mayRun) : [];
  if (offered.length === 0)
    throw usageError('`axf run` needs the path of a capability', 'see `axf list`');
  return prompts().pickCapability(offered);
}

function steps(): typeof import('../run/steps') {
  return require('../run/steps');
}

function handler(): typeof import('../run/handler') {
  return require('../run/handler');
}

function help(capability: Capability): number {
  const { printCapabilityHelp } =
    require('../run/capability-help') as typeof import('../run/capability-help');
  return printCapabilityHelp(capability);
}

function invokeOptionsOf(
  capability: Capability,
  { built }: Project,
  { mask }: CallContext,
  options: Options,
  record: CallRecord | undefined,
): InvokeOptions {
  const printStep = capability.flow && !options.has('json') ? steps().stepPrinter(mask) : undefined;
  const needsAnswer = capability.policies.includes('require_confirmation') && !options.has('yes');
  return {
    inheritStdio: !options.has('json'),
    reportsSignals: true,
    confirm: options.has('yes'),
    anyLifecycle: options.has('any-lifecycle'),
    timeoutMs: wholeNumber(options, 'timeout'),
    maxOutputBytes: wholeNumber(options, 'max-output-bytes'),
    ask: needsAnswer ? input().terminalAsker() : undefined,
    keepsStdoutClear: options.has('json'),
    handlerRunner() {
      hasRunHandler = true;
      return handler().runnerOf(options.has('json'), capability.flow !== undefined);
    },
    onEvent(event) {
      printStep?.(event);
      if (event.type === 'started')
        record?.start(event.isConfined, needsAnswer ? 'terminal' : 'flag');
      if (event.type === 'warning') warn(event.message);
    },
    jobs: wholeNumber(options, 'jobs'),
    keepGoing: options.has('keep-going'),
    rerun: options.has('rerun'),
    ...(printStep && steps().STANDARD_STREAMS),
    openEntry: (id) => built.freshEntry(id),
    hints: COMMAND_LINE_HINTS,
  };
}
