// Runs a planned flow: in order, each need once, and nothing but `finally` after a failure.
import type { Failure, Json, JsonObject, Outcome } from '../base/api';
import { aborted } from '../call/cancel';
import type { PreparedCall } from '../call/prepare';
import { failureOf } from '../call/settle';
import { sideEffectsAbove } from '../catalog/capability';
import { hostVars } from '../plan/host-vars';
import { Dependant, Lease } from './dependant';
import { intercepted } from './intercept';
import { isUnneeded, type PlannedCall, type PlannedStep } from './plan-flow';
import { Scope } from './scope';
import { Service, serviceKey } from './service';
import type { Skipper } from './skipping/skipper';
import type { Standing, StepRunner } from './step-runner';
import { successWith } from './success';
import { fillArgs, type Known, sortedEntries } from './values';

/** A step's standing, with what only the scheduler needs to know of it. */
interface Place extends Standing {
  /** A run that has finished with the same arguments serves again. */
  isNeed: boolean;
  /** The scheduler's count of writes after the last writing step before it. It shares no older run. */
  writesSeen: number;
  /** Relies on any service that starts here. */
  dependant: Dependant;
}

/** Undefined for a call that never started. */
type Result = Outcome | undefined;

interface Run {
  call: PlannedCall;
  scope: Scope;
  result: Promise<Result>;
  /** Those that it has left running for its callers. */
  services: ReadonlySet<Service>;
  writesSeen: number;
}

export class Scheduler {
  /** What `finally` runs inside, which only a second interrupt stops. */
  readonly lastScope = new Scope(true, true);
  readonly #inFlight = new Map<string, Run>();
  readonly #finished = new Map<string, Run>();
  /** How many entries of `steps` have followed one that may write. */
  #writes = 0;

  constructor(
    private readonly runner: StepRunner,
    private readonly keepsGoing: boolean,
  ) {}

  async runTop(call: PlannedCall, given: unknown, scope: Scope): Promise<Result> {
    const dependant = new Dependant(scope, new Lease());
    const place = {
      scope,
      isAlone: true,
      isNeed: false,
      isLast: false,
      isAside: false,
      writesSeen: 0,
      dependant,
    };
    const outcome = await this.#runCall(call, given, place);
    dependant.done();
    const failure = await dependant.lease.end();
    if (!failure || !outcome?.ok) return outcome;
    scope.fail(failure);
    return failure;
  }

  #runCall(call: PlannedCall, given: unknown, place: Place): Promise<Result> {
    const { capability } = call.entry;
    const hasWrapper = !capability.private && !call.key.includes('#');
    return call.rehearsal.options.intercept && hasWrapper
      ? this.#intercept(call, given, place)
      : this.#runForReal(call, given, place);
  }

  async #intercept(call: PlannedCall, given: unknown, place: Place): Promise<Result> {
    const { scope, dependant } = place;
    if (this.runner.isHalted(place)) return undefined;
    const began = performance.now();
    let prepared: PreparedCall;
    try {
      prepared = this.runner.prepare(call, given);
    } catch (error) {
      return this.#refuse(call, error, scope);
    }
    let isDoubled = true;
    // Each try has a scope of its own, since the interceptor may try again or give data after a failure.
    const run = async (): Promise<Result> => {
      const inner = placeIn(new Scope(this.keepsGoing, true).inside(scope), place);
      if (scope.signal.aborted) return undefined;
      const outcome = await this.#runForReal(call, given, inner);
      inner.dependant.done();
      isDoubled = !outcome?.ok;
      if (outcome?.ok) dependant.relyOn(inner.dependant.services);
      return inner.scope.failure ?? outcome;
    };
    const outcome = await intercepted(prepared, run, scope.stopped());
    if (isDoubled) await this.runner.printData(call, place, outcome);
    const wasStopped = !outcome.ok && scope.signal.aborted;
    if (!outcome.ok && !wasStopped) scope.fail(outcome);
    return this.runner.record(call, outcome, began, wasStopped);
  }

  #runForReal(call: PlannedCall, given: unknown, place: Place): Promise<Result> {
    return this.runner.awaitsReady(call)
      ? this.#joinService(call, given, place)
      : this.#runParts(call, given, place);
  }

  /** Starts a service unless it runs already. A step resolves when it is ready, and the top call when it ends. */
  async #joinService(call: PlannedCall, given: unknown, place: Place): Promise<Result> {
    const { scope, dependant } = place;
    const began = performance.now();
    let key: string;
    try {
      key = serviceKey(call.key, this.runner.prepare(call, given));
    } catch (error) {
      return this.#refuse(call, error, scope);
    }
    while (Service.find(key)?.isEnding) await Service.find(key)?.ended;
    if (this.runner.isHalted(place)) return undefined;
    const service =
      Service.find(key) ??
      new Service(key, call.entry.capability.id, this.keepsGoing, async (own) => {
        const inner = {
          ...place,
          scope: own.scope,
          dependant: new Dependant(own.scope, new Lease()),
        };
        const outcome = await this.#runParts(call, given, inner, own);
        await inner.dependant.lease.end();
        return outcome;
      });
    dependant.lease.take(service, {
      onEvent: this.runner.listenerFor(call, place, service),
      streams: this.runner.streamsFor(call, place),
      catchesUp: this.runner.isTop(call),
    });

    if (await this.runner.interruptibly(scope, Promise.race([service.ready, scope.stopped()]))) {
      const ready = this.runner.recordReady(call, began);
      if (!this.runner.isTop(call)) {
        dependant.relyOn([service]);
        return ready;
      }
      await Promise.race([service.ended, scope.stopped()]);
    }
    if (scope.signal.aborted && !this.runner.isTop(call)) return undefined;
    // Whoever stops a service by name means it, even if a flow still needs it.
    service.scope.stop();
    const outcome = await service.ended;
    if (service.scope.failure) scope.fail(service.scope.failure);
    else if (outcome?.ok === false && !scope.signal.aborted) scope.fail(outcome);
    return outcome;
  }

  /** Its needs, then its steps or its own command, then its `finally`. */
  async #runParts(
    call: PlannedCall,
    given: unknown,
    place: Place,
    service?: Service,
  ): Promise<Result> {
    const { id, flow } = call.entry.capability;
    const { scope } = place;
    if (!flow) return this.runner.runCommand(call, given, place, service);
    if (this.runner.isHalted(place)) return undefined;
    const began = performance.now();
    if (isUnneeded(call)) {
      this.runner.skipper.noteUnneeded(call);
      return this.runner.record(call, { ...successWith(id, null), skipped: true }, began);
    }

    const { context, options } = call.rehearsal;
    const known: Known = {
      argument: {},
      output: {},
      host: hostVars(context.host),
      folder: call.folder,
    };
    try {
      known.argument = this.runner.prepare(call, given).args;
    } catch (error) {
      return this.#refuse(call, error, scope);
    }
    let own: Result;
    // A service among its steps goes on to serve its caller. One among its needs serves it alone.
    const needing = new Dependant(scope, place.dependant.lease);
    let isOk = await this.#runInOrder(call.needs, known, {
      ...place,
      isNeed: true,
      isAside: true,
      dependant: needing,
    });
    const turn = isOk ? this.#turnOf(call, given, known, place) : undefined;
    const inner = turn ? { ...place, tape: turn.tape } : place;
    if (isOk && call.steps)
      isOk = await this.#runInOrder(call.steps, known, { ...inner, isNeed: false });
    else if (isOk) {
      own = await this.runner.runCommand(call, given, inner, service);
      isOk = own?.ok === true;
    }
    turn?.end(isOk && !this.runner.isHalted(place));
    for (const dependant of [needing, place.dependant]) {
      dependant.done();
      isOk &&= !dependant.hasLostOne;
    }
    for (const step of call.finally) {
      const lastScope = new Scope(this.keepsGoing, true).inside(this.lastScope);
      if (
        await this.#runStep(step, known, {
          ...placeIn(lastScope, place),
          isNeed: false,
          isLast: true,
        })
      )
        continue;
      isOk = false;
      if (lastScope.failure) scope.fail(lastScope.failure);
    }
    if (isOk && own) return own;
    const outcome: Outcome = isOk
      ? { ...successWith(id, known.output), ...(inner.tape?.isReplay && { skipped: true }) }
      : (scope.failure ?? failureOf(aborted(), id, context.mask, options.hints));
    return call.steps ? this.runner.record(call, outcome, began, !isOk && !scope.failure) : outcome;
  }

  /** For a call with `inputs`, once its needs have run: whether it is skipped or recorded. */
  #turnOf(
    call: PlannedCall,
    given: unknown,
    { output }: Known,
    place: Place,
  ): ReturnType<Skipper['begin']> | undefined {
    if (
      !call.entry.capability.flow?.skipping ||
      place.tape?.isReplay ||
      this.runner.isHalted(place)
    )
      return undefined;
    let prepared: PreparedCall;
    try {
      prepared = this.runner.prepare(call, given);
    } catch {
      // A need has made the call invalid, which running it reports.
      return undefined;
    }
    const { skipper } = this.runner;
    return skipper.begin(call, skipper.judge(call, prepared, output), place.tape);
  }

  async #runInOrder(steps: PlannedStep[], known: Known, first: Place): Promise<boolean> {
    let place = first;
    for (const [index, step] of steps.entries()) {
      // What a need saw or made may be out of date once a step has written.
      if (!place.isNeed && index > 0 && mayWrite(steps[index - 1] as PlannedStep)) {
        this.#finished.clear();
        place = { ...place, writesSeen: ++this.#writes };
      }
      if (!(await this.#runStep(step, known, place))) return false;
    }
    return true;
  }

  /** Resolves to whether the flow may go on. */
  async #runStep(step: PlannedStep, known: Known, outer: Place): Promise<boolean> {
    if (this.runner.isHalted(outer)) return false;
    if (!step.written.allowFailure) return this.#runAsWritten(step, known, outer);
    const scope = new Scope(this.keepsGoing, true).inside(outer.scope);
    return (
      (await this.#runAsWritten(step, known, placeIn(scope, outer))) || !this.runner.isHalted(outer)
    );
  }

  async #runAsWritten(step: PlannedStep, known: Known, place: Place): Promise<boolean> {
    if ('call' in step) return this.#runLeaf(step, known, place);
    if (step.written.group === 'sequence') return this.#runInOrder(step.steps, known, place);
    const beside = { ...place, isAlone: place.isAlone && step.steps.length === 1 };
    const all = await Promise.all(step.steps.map((one) => this.#runStep(one, known, beside)));
    return all.every(Boolean);
  }

  async #runLeaf(
    { written, call }: Extract<PlannedStep, { call: unknown }>,
    known: Known,
    place: Place,
  ): Promise<boolean> {
    let args: JsonObject;
    try {
      args = fillArgs(written.args, known, call.folder).args;
    } catch (error) {
      return this.#refuse(call, error, place.scope).ok;
    }
    const outcome = await this.#share(call, args, place);
    if (outcome?.ok && written.as !== undefined && !(outcome.skipped && outcome.data === null)) {
      const { data } = outcome;
      known.output[written.as] =
        typeof data === 'string' ? data.replace(/\r?\n$/, '') : (data as Json);
    }
    return outcome?.ok === true;
  }

  /** Calls of one capability with the same arguments share a run. */
  async #share(call: PlannedCall, args: JsonObject, place: Place): Promise<Result> {
    const { defaults } = call.entry.capability;
    const key = JSON.stringify([
      call.key,
      call.rehearsal.confinement !== undefined,
      // What is only played back for one flow has not been done for another.
      place.tape?.isReplay === true,
      sortedEntries({ ...defaults, ...args }),
    ]);
    const isStale = (run: Run): boolean => run.writesSeen < place.writesSeen;
    // A run that is stale or being stopped cannot serve, and must end before it starts again.
    for (
      let old = this.#inFlight.get(key);
      old && (isStale(old) || (old.scope.signal.aborted && !old.scope.failure));
      old = this.#inFlight.get(key)
    )
      await old.result;
    if (this.runner.isHalted(place)) return undefined;
    const running = this.#inFlight.get(key);
    const shared = running ?? (place.isNeed ? this.#finished.get(key) : undefined);
    if (shared && !isStale(shared)) {
      running?.scope.inside(place.scope);
      this.runner.markShared(call, shared.call);
      const outcome = await shared.result;
      if (outcome?.ok === false && !running) place.scope.fail(outcome);
      if (outcome?.ok) place.dependant.relyOn(shared.services);
      return outcome;
    }
    const scope = new Scope(this.keepsGoing).inside(place.scope);
    const inner = placeIn(scope, place);
    const run: Run = {
      call,
      scope,
      services: inner.dependant.services,
      writesSeen: this.#writes,
      result: this.#runCall(call, args, inner).then((outcome) => {
        inner.dependant.done();
        if (outcome?.ok) place.dependant.relyOn(run.services);
        this.#inFlight.delete(key);
        if (outcome?.ok || (outcome && scope.failure)) this.#finished.set(key, run);
        return outcome;
      }),
    };
    this.#inFlight.set(key, run);
    return run.result;
  }

  #refuse(call: PlannedCall, error: unknown, scope: Scope): Failure {
    const { context, options } = call.rehearsal;
    const failure = failureOf(error, call.entry.capability.id, context.mask, options.hints);
    scope.fail(failure);
    return this.runner.record(call, failure, performance.now());
  }
}

/** The same place in another scope, which alone fails when a service that starts in it dies. */
function placeIn(scope: Scope, place: Place): Place {
  return { ...place, scope, dependant: new Dependant(scope, place.dependant.lease) };
}

function mayWrite(step: PlannedStep): boolean {
  return 'call' in step
    ? sideEffectsAbove(step.call.entry.capability.sideEffects, 'read')
    : step.steps.some(mayWrite);
}
