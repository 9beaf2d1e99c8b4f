import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { JsonObject } from '../base/api';
import { CapabilityError } from '../base/errors';
import type { Host } from '../base/host';
import type { CallContext } from '../call/context';
import type { InvokeOptions } from '../call/options';
import { type PreparedCall, prepareCall } from '../call/prepare';
import { commandPath, type Entry } from '../catalog/capability';
import { type CallStep, type InlineStep, inlineCapability, type Step } from '../catalog/flow';
import { checkCallee } from '../catalog/freshness';
import { entryOn } from '../catalog/platforms';
import { demandWith } from '../catalog/sandbox-demand';
import { targetOf } from '../catalog/target';
import { hostVars, withHostVars } from '../plan/host-vars';
import { workingFolder } from '../plan/working-folder';
import { fillArgs, type Known } from './values';

/** One call in the tree. A capability that several steps call is there once for each. */
export interface PlannedCall {
  /** As its caller may see it. */
  entry: Entry;
  /** Its true ID, by which runs are shared. */
  key: string;
  /** With a placeholder's text in place of each value that is not known yet. */
  rehearsal: PreparedCall;
  /** The folder that its paths start from. */
  folder: string;
  needs: PlannedStep[];
  steps: PlannedStep[] | undefined;
  finally: PlannedStep[];
}

export type PlannedStep =
  | { written: CallStep | InlineStep; call: PlannedCall }
  | { written: Extract<Step, { group: string }>; steps: PlannedStep[] };

export interface PlannedFlow {
  top: PlannedCall;
  /** The keys of the calls whose `data` some step names. */
  named: Set<string>;
}

export function planFlow(
  entry: Entry,
  given: unknown,
  context: CallContext,
  options: InvokeOptions,
): PlannedFlow {
  let answers: Map<string, unknown> | undefined = new Map();
  const shared = <Value>(question: string, answer: () => Value): Value =>
    answers ? (answers.getOrInsertComputed(question, answer) as Value) : answer();
  const { env, probe } = context.host;
  const host: Host = {
    ...context.host,
    env: { ...env },
    shared,
    probe: (path) => shared(path, () => probe(path)),
  };
  const flow = planCalls(entry, given, { ...context, host }, options);
  // From here on, commands may change the disk.
  answers = undefined;
  return flow;
}

function planCalls(
  entry: Entry,
  given: unknown,
  context: CallContext,
  options: InvokeOptions,
): PlannedFlow {
  const { host } = context;
  const named = new Set<string>();
  const opened = new Map<string, Entry>();
  const stepOptions = { ...options, timeoutMs: undefined, streams: undefined, isStep: true };
  const folderOf = ({ capability }: Entry): string =>
    workingFolder(targetOf(withHostVars(capability, host)), host);
  let count = 0;

  const open = (
    step: CallStep | InlineStep,
    owner: PlannedCall,
  ): Pick<PlannedCall, 'entry' | 'key'> => {
    const { capability } = owner.entry;
    if ('inline' in step)
      return {
        entry: { capability: inlineCapability(capability, step), validators: {} },
        key: `${owner.key}#${step.number}`,
      };
    if (!opened.has(step.call)) {
      const callee = options.openEntry(step.call);
      checkCallee(capability, callee.capability);
      const name = `step ${++count}`;
      const isHidden = options.hidesStep?.(callee.capability);
      const hidden = {
        ...callee.capability,
        id: name,
        path: name,
        summary: '',
        deprecation: undefined,
      };
      opened.set(
        step.call,
        entryOn(isHidden ? { ...callee, capability: hidden } : callee, host.platform),
      );
    }
    return { entry: opened.get(step.call) as Entry, key: step.call };
  };

  const planCall = (
    opening: Pick<PlannedCall, 'entry' | 'key'>,
    rehearsal: PreparedCall,
    pending: string[],
  ): PlannedCall => {
    const { flow } = opening.entry.capability;
    const call: PlannedCall = {
      ...opening,
      rehearsal,
      folder: folderOf(opening.entry),
      needs: [],
      steps: undefined,
      finally: [],
    };
    const known: Known = {
      argument: rehearsal.args,
      output: {},
      host: hostVars(host),
      folder: call.folder,
      pending: new Set(pending),
    };
    const sandbox = demandWith(opening.entry.capability, rehearsal.context.sandbox);
    const stepContext = { ...context, sandbox };
    const planStep = (written: Step): PlannedStep => {
      if ('group' in written) return { written, steps: written.steps.map(planStep) };
      const callee = open(written, call);
      if (written.as !== undefined) named.add(callee.key);
      const filled = fillArgs(written.args, known, folderOf(callee.entry));
      const prepared = prepareStep(callee.entry, filled.args, stepContext, {
        ...stepOptions,
        pending: filled.pending,
        // A value that the author wrote out is not the caller's choice.
        guardPath: Object.values(written.args).every((value) => 'literal' in value)
          ? undefined
          : rehearsal.options.guardPath,
      });
      return { written, call: planCall(callee, prepared, filled.pending) };
    };
    if (!flow) return call;
    return {
      ...call,
      needs: flow.needs.map(planStep),
      steps: flow.steps?.map(planStep),
      finally: flow.finally.map(planStep),
    };
  };

  const top = entryOn(entry, host.platform);
  return {
    top: planCall(
      { entry: top, key: top.capability.id },
      prepareCall(top, given, context, options),
      [],
    ),
    named,
  };
}

/** The caller did not name the step's arguments, so an error in one says whose it is. */
function prepareStep(
  entry: Entry,
  args: JsonObject,
  context: CallContext,
  options: InvokeOptions,
): PreparedCall {
  try {
    return prepareCall(entry, args, context, options);
  } catch (error) {
    if (!(error instanceof CapabilityError && /^(invalid_args|unsafe_argument)$/.test(error.code)))
      throw error;
    const variables = entry.capability.parameters.flatMap(({ name, defaultFrom }) =>
      defaultFrom && !Object.hasOwn(args, name) ? `\`${name}\` comes from $${defaultFrom}` : [],
    );
    const message = `in the step \`${commandPath(entry.capability)}\`: ${[error.message, ...variables].join('; ')}`;
    throw new CapabilityError(error.code, message, error.hint);
  }
}

/** A call and every call below it, in the order in which they would start. */
export function callsIn(call: PlannedCall): PlannedCall[] {
  return [...callsAmong(call.needs), call, ...callsAmong(call.steps), ...callsAmong(call.finally)];
}

export function callsAmong(steps: PlannedStep[] = []): PlannedCall[] {
  return steps.flatMap((step) => ('call' in step ? callsIn(step.call) : callsAmong(step.steps)));
}

/** Whether its `unless` holds now. */
export function isUnneeded({ entry, folder }: PlannedCall): boolean {
  const file = entry.capability.flow?.unlessExists;
  return file !== undefined && existsSync(resolve(folder, file));
}
