import type { Failure, Outcome } from '../base/api';
import { type CapabilityError, toFailure } from '../base/errors';
import { authorise } from '../call/authorise';
import { watchCancellation } from '../call/cancel';
import type { CallContext } from '../call/context';
import type { InvokeOptions } from '../call/options';
import type { Outline, PreparedCall } from '../call/prepare';
import { failureOf } from '../call/settle';
import { deprecationNotice, type Entry } from '../catalog/capability';
import { interrupted } from '../process/child-tree';
import { dieUnlessHandled, isDying, never, supervise } from '../process/signals';
import {
  callsIn,
  type PlannedCall,
  type PlannedFlow,
  type PlannedStep,
  planFlow,
} from './plan-flow';
import { Scheduler } from './scheduler';
import { Scope } from './scope';
import { predict } from './skipping/predict';
import { StepRunner } from './step-runner';

/** Checks a call and all its steps, and starts nothing. */
export function prepareFlow(
  entry: Entry,
  given: unknown,
  context: CallContext,
  options: InvokeOptions,
): PreparedCall {
  const flow = planFlow(entry, given, context, options);
  if (options.forecasts) predict(flow, options);
  return outlined(flow.top);
}

/** `invoke` for a capability with steps, needs, `finally`, `unless` or `inputs`, and for a service that is awaited. It never rejects. */
export async function invokeFlow(
  entry: Entry,
  given: unknown,
  context: CallContext,
  options: InvokeOptions,
): Promise<Outcome> {
  let outcome: Outcome;
  try {
    const flow = planFlow(entry, given, context, options);
    await authorise(outlined(flow.top));
    outcome = await run(flow, given, context, options);
  } catch (error) {
    outcome = failureOf(error, entry.capability.id, context.mask, options.hints);
  }
  options.onEvent?.({ type: 'finished', outcome });
  return outcome;
}

async function run(
  flow: PlannedFlow,
  given: unknown,
  context: CallContext,
  options: InvokeOptions,
): Promise<Outcome> {
  if (isDying()) return never();
  const { capability } = flow.top.entry;
  if (flow.top.steps && capability.lifecycleState === 'deprecated')
    options.onEvent?.({ type: 'warning', message: deprecationNotice(capability) });
  const commands = callsIn(flow.top).filter(({ rehearsal }) => rehearsal.work.kind !== 'flow');
  const isConfined = commands.every(({ rehearsal }) => rehearsal.confinement);
  options.onEvent?.({ type: 'started', isConfined });
  const keepsGoing = options.keepGoing === true;
  const scope = new Scope(keepsGoing);
  const runner = new StepRunner(flow, options);
  const scheduler = new Scheduler(runner, keepsGoing);
  let stopReason: CapabilityError | undefined;
  let signal: NodeJS.Signals | undefined;

  const stop = (reason: CapabilityError): void => {
    if (!scope.failure) stopReason ??= reason;
    scope.stop();
  };
  const interrupt = async (received: NodeJS.Signals): Promise<void> => {
    signal ??= received;
    if (++runner.interrupts > 1) scheduler.lastScope.stop();
    // After a first Ctrl-C the commands decide how long they need, as a single one does.
    if (
      received !== 'SIGINT' ||
      !options.reportsSignals ||
      runner.interrupts > 1 ||
      runner.foregroundCount === 0
    )
      stop(interrupted(received));
    runner.stopHandlers();
  };
  const release = supervise({ interrupt, trees: () => [], reportsSignals: true });
  const stopWatching = watchCancellation(
    context.signals,
    options.timeoutMs ?? (flow.top.steps && capability.timeoutMs),
    stop,
  );
  const ended = await scheduler.runTop(flow.top, given, scope).finally(() => {
    stopWatching();
    release();
  });
  if (signal && !options.reportsSignals && dieUnlessHandled(signal)) return never();

  const { id } = capability;
  const record = {
    ...(runner.wasConfined && { confined: true as const }),
    ...(capability.flow && { steps: runner.results() }),
  };
  if (ended?.ok && !stopReason) return { ...ended, stderr: runner.stderr, ...record };
  const cause = stopReason ?? (scope.failure ? undefined : signal && interrupted(signal));
  return {
    ...(cause ? toFailure(cause, id) : (scope.failure ?? (ended as Failure))),
    id,
    ...record,
  };
}

function outlined(call: PlannedCall): PreparedCall {
  const outlineOf = (step: PlannedStep): Outline => {
    const { allowFailure } = step.written;
    return 'call' in step
      ? { call: outlined(step.call), as: step.written.as, allowFailure }
      : { group: step.written.group, steps: step.steps.map(outlineOf), allowFailure };
  };
  if (!call.entry.capability.flow) return call.rehearsal;
  const [needs, steps, last] = [call.needs, call.steps ?? [], call.finally].map((all) =>
    all.map(outlineOf),
  ) as [Outline[], Outline[], Outline[]];
  return { ...call.rehearsal, outline: { needs, steps, finally: last } };
}
