// Starts the commands of one run of a flow, and keeps its record.
import type { Outcome, StepResult } from '../base/api';
import { invokeCommand } from '../call/invoke';
import type { InvokeOptions } from '../call/options';
import type { PreparedCall } from '../call/prepare';
import { prepareCall } from '../call/prepare';
import { commandPath } from '../catalog/capability';
import type { Streams } from '../process/running';
import { callsIn, type PlannedCall, type PlannedFlow } from './plan-flow';
import { startService } from './readiness';
import type { Scope } from './scope';
import type { Listener, Service } from './service';
import { Skipper } from './skipping/skipper';
import type { Tape } from './skipping/tape';
import { addToTapes, recorder, replay } from './skipping/tape';
import { Slots } from './slots';
import { successWith } from './success';
import { writeData } from './write-data';

/** Where a step stands in the run. */
export interface Standing {
  scope: Scope;
  /** No step can run beside it. */
  isAlone: boolean;
  /** It is in `finally`, or below a step that is. */
  isLast: boolean;
  /** It is a need, or below one. */
  isAside: boolean;
  /** The tape of the nearest call with `inputs` around it. */
  tape?: Tape;
}

/** Enough to show why a service has died. */
const SERVICE_TAIL_BYTES = 64 * 1024;

export class StepRunner {
  /** How often this process has been interrupted. The first lets only `finally` start, the second nothing. */
  interrupts = 0;
  /** How many of the running commands a Ctrl-C is passed to. */
  foregroundCount = 0;
  /** What the steps have written to stderr, one after another. */
  stderr = '';
  /** Whether every command that has run was confined; undefined before the first. */
  wasConfined: boolean | undefined;
  readonly #slots: Slots;
  readonly #results = new Map<PlannedCall, Omit<StepResult, 'id'>>();
  readonly #shared = new Set<PlannedCall>();
  readonly #servedBy = new Map<PlannedCall, PlannedCall>();
  #skipper: Skipper | undefined;
  #running = 0;
  #hasStarted = false;
  readonly #handlers = new Set<Scope>();

  constructor(
    private readonly flow: PlannedFlow,
    private readonly options: InvokeOptions,
  ) {
    this.#slots = new Slots(
      options.jobs ?? process.getBuiltinModule('node:os').availableParallelism(),
    );
  }

  /** While a command runs, files may change, so the skipper is told to look at them again. */
  get skipper(): Skipper {
    this.#skipper ??= new Skipper(
      this.flow,
      this.options,
      (call) => this.#servedBy.get(call) ?? call,
      true,
    );
    if (this.#running > 0) this.#skipper.forgetFiles();
    return this.#skipper;
  }

  /** Until something has run, a call whose values were all known is as it was rehearsed. */
  prepare({ entry, rehearsal }: PlannedCall, given: unknown): PreparedCall {
    const { context, options, fromEnvironment } = rehearsal;
    if (!this.#hasStarted && !options.pending?.length && !options.intercept) return rehearsal;
    return prepareCall(entry, given, context, { ...options, fromEnvironment, pending: undefined });
  }

  isHalted({ scope, isLast }: Pick<Standing, 'scope' | 'isLast'>): boolean {
    return scope.signal.aborted || this.interrupts > (isLast ? 1 : 0);
  }

  /** Lets Ctrl-C end a wait that no process would end. */
  async interruptibly<Value>(scope: Scope, wait: Promise<Value>): Promise<Value> {
    this.#handlers.add(scope);
    return wait.finally(() => this.#handlers.delete(scope));
  }

  /** Ctrl-C reaches a process by itself. A handler has to be told. */
  stopHandlers(): void {
    for (const scope of this.#handlers) scope.stop();
  }

  isTop(call: PlannedCall): boolean {
    return call === this.flow.top;
  }

  /** A service that is called by itself runs in the foreground, unless its caller says otherwise. */
  awaitsReady(call: PlannedCall): boolean {
    const isService = call.entry.capability.service !== undefined;
    return isService && (!this.isTop(call) || this.options.awaitsReady === true);
  }

  /** Runs a call's own target. Undefined when the flow was halted before its turn came. */
  runCommand(
    call: PlannedCall,
    given: unknown,
    standing: Standing,
    service?: Service,
  ): Promise<Outcome | undefined> {
    const run = async (): Promise<Outcome | undefined> => {
      if (this.isHalted(standing)) return undefined;
      const { scope } = standing;
      const { work, confinement } = call.rehearsal;
      const began = performance.now();
      const interruptsBefore = this.interrupts;
      if (work.kind !== 'built-in')
        this.wasConfined = this.wasConfined !== false && confinement !== undefined;
      const running = this.#runOrReplay(call, given, standing, service);
      const getsKeys = !service && !standing.isLast;
      if (getsKeys) this.foregroundCount++;
      const outcome = await (work.kind === 'module' && !standing.isLast
        ? this.interruptibly(scope, running)
        : running);
      if (getsKeys) this.foregroundCount--;
      if (service?.isSpent) return served(call);
      if (work.kind !== 'process') await this.printData(call, standing, outcome);
      const wasStopped = !outcome.ok && outcome.error.code === 'aborted';
      if (outcome.ok) this.stderr += outcome.stderr;
      else if (!wasStopped || !scope.signal.aborted) scope.fail(outcome);
      return this.record(call, outcome, began, wasStopped || this.interrupts > interruptsBefore);
    };
    // A service would hold its slot for ever.
    return service ? run() : this.#slots.run(run);
  }

  async #runOrReplay(
    call: PlannedCall,
    given: unknown,
    standing: Standing,
    service: Service | undefined,
  ): Promise<Outcome> {
    const { scope, tape } = standing;
    const options = this.#optionsFor(call, standing, service);
    const stored = tape?.isReplay ? tape.recordings.get(call) : undefined;
    if (stored) {
      addToTapes(tape?.outer, call, stored);
      return replay({ ...call.rehearsal, options }, stored, this.options.inheritStdio === true);
    }
    const recording = tape && recorder(call.rehearsal, options);
    const context = { ...call.rehearsal.context, signals: [scope.signal] };
    this.#hasStarted = true;
    this.#running++;
    const outcome = await invokeCommand(
      call.entry,
      given,
      context,
      { ...options, onBytes: recording?.onBytes },
      service && startService,
    );
    this.#running--;
    this.#skipper?.forgetFiles();
    addToTapes(tape, call, outcome.ok ? recording?.finish(outcome) : undefined);
    return outcome;
  }

  /** For a step that gave data and no output. The caller of the flow sees to the top call. */
  async printData(call: PlannedCall, standing: Standing, outcome: Outcome): Promise<void> {
    if (outcome.ok && !this.isTop(call) && !call.steps)
      await writeData(this.streamsFor(call, standing).stdout, outcome.data, call.entry.capability);
  }

  /** A service's part in a flow is done once it is ready. */
  recordReady(call: PlannedCall, began: number): Outcome {
    if (this.isTop(call)) this.options.onEvent?.({ type: 'ready' });
    // Its needs and `finally` may run in another flow, so this one must not list them as not run.
    this.markShared(call);
    return this.record(call, served(call), began);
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
  markShared(call: PlannedCall, server = call): void {
    this.#servedBy.set(call, server);
    for (const one of callsIn(call)) this.#shared.add(one);
  }

  results(): StepResult[] {
    const { top } = this.flow;
    const calls = callsIn(top).filter(
      (call) =>
        (this.#results.has(call) || !this.#shared.has(call)) && !(call === top && top.steps),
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

  /** Passes the events of one command on as those of a step. */
  listenerFor(call: PlannedCall, { isAlone }: Standing, service?: Service): Listener {
    const { onEvent } = this.options;
    const step = {
      name: commandPath(call.entry.capability),
      isAlone: isAlone && !service,
      isNamed: this.flow.named.has(call.key),
      isOwn: this.isTop(call),
      isProcess: call.rehearsal.work.kind === 'process',
    };
    const began = performance.now();
    return (event) => {
      // Another call may have started it, and then only this flow's record lacks its death.
      if (service && !service.isSpent && event.type === 'finished')
        this.record(call, event.outcome, began);
      if (event.type === 'started') onEvent?.({ type: 'step-started', step });
      else if (event.type !== 'finished')
        onEvent?.(event.type === 'output' ? { ...event, step } : event);
      else
        onEvent?.({
          type: 'step-finished',
          step,
          outcome: service?.isSpent ? served(call) : event.outcome,
        });
    };
  }

  /** A caller's stdout is for the call's own output, which that of its needs and `finally` would spoil. */
  streamsFor(call: PlannedCall, { isAside, isLast }: Standing): Streams {
    const { stdin, stdout, stderr } = this.options.streams ?? {};
    const isOwn = this.isTop(call) || !(isAside || isLast || call.entry.capability.service);
    const isWanted = !this.flow.named.has(call.key) && (isOwn || stdout?.showsAll);
    return {
      stdin: this.isTop(call) ? stdin : undefined,
      stdout: isWanted ? stdout : undefined,
      stderr,
    };
  }

  #optionsFor(call: PlannedCall, standing: Standing, service: Service | undefined): InvokeOptions {
    const { options } = this;
    const isTop = this.isTop(call);
    const isNamed = this.flow.named.has(call.key);
    const atTerminal = options.inheritStdio === true;
    const streams = this.streamsFor(call, standing);
    const ownsTerminal = atTerminal && standing.isAlone && !isNamed && !service;
    // What goes into a pipe or a file passes through axf, which keeps it for a skip.
    const relay = ownsTerminal && standing.tape ? options.redirected?.() : undefined;
    return {
      ...options,
      guardPath: call.rehearsal.options.guardPath,
      fromEnvironment: call.rehearsal.fromEnvironment,
      isStep: true,
      intercept: undefined,
      isService: service !== undefined,
      isCleanup: standing.isLast,
      streams: service
        ? { ...streams, stdout: service.outlet('stdout'), stderr: service.outlet('stderr') }
        : (relay ?? streams),
      // The flow has every policy of its steps, and has been approved.
      confirm: true,
      timeoutMs: isTop ? options.timeoutMs : undefined,
      inheritStdio: ownsTerminal && !relay,
      // A step that may be skipped cannot depend on input that no stamp shows.
      inheritsInput: ownsTerminal && !(standing.tape && options.hasPipedInput?.()),
      relaysHandlers: relay !== undefined,
      // Another caller may join a service later, and want its output.
      wantsOutput: options.wantsOutput || (atTerminal && !relay) || service !== undefined,
      discardsOutput: atTerminal && !isNamed,
      keepsTail: service ? SERVICE_TAIL_BYTES : isNamed ? undefined : options.keepsTail,
      leavesOutputUnread: service !== undefined || (!isNamed && !isTop),
      // The flow decides what a signal does to this process, once `finally` has run.
      reportsSignals: true,
      onEvent: service?.onEvent ?? this.listenerFor(call, standing),
    };
  }
}

/** The result of a service that has done its part. */
function served({ entry }: PlannedCall): Outcome {
  return successWith(entry.capability.id, null);
}
