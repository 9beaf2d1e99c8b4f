// Starts the commands of one run of a flow, and keeps its record.
import type { Outcome, StepResult } from '../base/api';
import { invokeCommand } from '../call/invoke';
import type { CallEvent, InvokeOptions } from '../call/options';
import { commandPath } from '../catalog/capability';
import { callsIn, type PlannedCall, type PlannedFlow } from './plan-flow';
import type { Scope } from './scope';
import { Slots } from './slots';

interface Standing {
  scope: Scope;
  isAlone: boolean;
  isLast: boolean;
}

export class StepRunner {
  /** How often this process has been interrupted. The first lets only `finally` start, the second nothing. */
  interrupts = 0;
  /** What the steps have written to stderr, one after another. */
  stderr = '';
  /** Whether every command that has run was confined; undefined before the first. */
  wasConfined: boolean | undefined;
  readonly #slots: Slots;
  readonly #results = new Map<PlannedCall, Omit<StepResult, 'id'>>();
  readonly #shared = new Set<PlannedCall>();
  readonly #handlers = new Set<Scope>();

  constructor(
    private readonly flow: PlannedFlow,
    private readonly options: InvokeOptions,
  ) {
    this.#slots = new Slots(
      options.jobs ?? process.getBuiltinModule('node:os').availableParallelism(),
    );
  }

  isHalted({ scope, isLast }: Pick<Standing, 'scope' | 'isLast'>): boolean {
    return scope.signal.aborted || this.interrupts > (isLast ? 1 : 0);
  }

  /** Ctrl-C reaches a process by itself. A handler has to be told. */
  stopHandlers(): void {
    for (const scope of this.#handlers) scope.stop();
  }

  /** Runs a call's own target. Undefined when the flow was halted before its turn came. */
  runCommand(call: PlannedCall, given: unknown, standing: Standing): Promise<Outcome | undefined> {
    return this.#slots.run(async () => {
      if (this.isHalted(standing)) return undefined;
      const { scope } = standing;
      const { context, work } = call.rehearsal;
      const began = performance.now();
      const interruptsBefore = this.interrupts;
      if (work.kind === 'module') this.#handlers.add(scope);
      const outcome = await invokeCommand(
        call.entry,
        given,
        { ...context, signals: [scope.signal] },
        this.#optionsFor(call, standing),
      );
      this.#handlers.delete(scope);
      if (work.kind !== 'built-in')
        this.wasConfined = this.wasConfined !== false && call.rehearsal.confinement !== undefined;
      const wasStopped = !outcome.ok && outcome.error.code === 'aborted';
      if (outcome.ok) this.stderr += outcome.stderr;
      else if (!wasStopped || !scope.signal.aborted) scope.fail(outcome);
      return this.record(call, outcome, began, wasStopped || this.interrupts > interruptsBefore);
    });
  }

  record<Known extends Outcome>(
    call: PlannedCall,
    outcome: Known,
    began: number,
    wasStopped = false,
  ): Known {
    const ended = outcome.ok
      ? outcome.skipped
        ? 'skipped'
        : 'ok'
      : wasStopped
        ? 'stopped'
        : 'failed';
    this.#results.set(call, { status: ended, durationMs: Math.round(performance.now() - began) });
    return outcome;
  }

  /** Another step's run serves for this call, so the record has it once. */
  markShared(call: PlannedCall): void {
    for (const one of callsIn(call)) this.#shared.add(one);
  }

  results(): StepResult[] {
    const { top } = this.flow;
    const calls = callsIn(top).filter(
      (call) => !this.#shared.has(call) && !(call === top && top.steps),
    );
    const keyOf = ({ key, rehearsal }: PlannedCall): string =>
      JSON.stringify([key, rehearsal.args]);
    const listed = new Set(calls.filter((call) => this.#results.has(call)).map(keyOf));
    return calls.flatMap((call) => {
      const { id } = call.entry.capability;
      const result = this.#results.get(call);
      if (result) return { id, ...result };
      // A need that several steps have is one piece of work, whether or not it ran.
      if (listed.has(keyOf(call))) return [];
      listed.add(keyOf(call));
      return { id, status: 'not-run' as const, durationMs: 0 };
    });
  }

  #optionsFor(call: PlannedCall, { isAlone }: Standing): InvokeOptions {
    const { options, flow } = this;
    const isTop = call === flow.top;
    const isNamed = flow.named.has(call.key);
    const atTerminal = options.inheritStdio === true;
    const step = { name: commandPath(call.entry.capability), isAlone, isNamed, isOwn: isTop };
    const onEvent = (event: CallEvent): void => {
      if (event.type === 'started') options.onEvent?.({ type: 'step-started', step });
      else if (event.type === 'finished')
        options.onEvent?.({ type: 'step-finished', step, outcome: event.outcome });
      else options.onEvent?.(event.type === 'output' ? { ...event, step } : event);
    };
    return {
      ...options,
      guardPath: call.rehearsal.options.guardPath,
      fromEnvironment: call.rehearsal.fromEnvironment,
      isStep: true,
      // The flow has every policy of its steps, and has been approved.
      confirm: true,
      timeoutMs: isTop ? options.timeoutMs : undefined,
      inheritStdio: atTerminal && isAlone && !isNamed,
      wantsOutput: options.wantsOutput || atTerminal,
      discardsOutput: atTerminal && !isNamed,
      leavesOutputUnread: !isNamed && !isTop,
      // The flow decides what a signal does to this process, once `finally` has run.
      reportsSignals: true,
      onEvent,
    };
  }
}
