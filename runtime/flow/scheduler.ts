// Runs a planned flow: in order, each need once, and nothing but `finally` after a failure.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Failure, Json, JsonObject, Outcome } from '../base/api';
import { aborted } from '../call/cancel';
import { prepareCall } from '../call/prepare';
import { failureOf } from '../call/settle';
import { sideEffectsAbove } from '../catalog/capability';
import { hostVars } from '../plan/host-vars';
import type { PlannedCall, PlannedStep } from './plan-flow';
import { Scope } from './scope';
import type { StepRunner } from './step-runner';
import { fillArgs, type Known } from './values';

/** Where a step stands in the run. */
interface Place {
  scope: Scope;
  /** No step can run beside it. */
  isAlone: boolean;
  /** A run that has finished with the same arguments serves again. */
  isNeed: boolean;
  /** It is in `finally`, or below a step that is. */
  isLast: boolean;
  /** The count of writes when the last one before it ended. A run that began earlier is stale for it. */
  writesSeen: number;
}

/** Undefined for a call that never started. */
type Result = Outcome | undefined;

interface Run {
  scope: Scope;
  result: Promise<Result>;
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

  runTop(call: PlannedCall, given: unknown, scope: Scope): Promise<Result> {
    return this.#runCall(call, given, {
      scope,
      isAlone: true,
      isNeed: false,
      isLast: false,
      writesSeen: 0,
    });
  }

  async #runCall(call: PlannedCall, given: unknown, place: Place): Promise<Result> {
    const { id, flow } = call.entry.capability;
    const { scope } = place;
    if (!flow) return this.runner.runCommand(call, given, place);
    if (this.runner.isHalted(place)) return undefined;
    const began = performance.now();
    if (flow.unlessExists !== undefined && existsSync(resolve(call.folder, flow.unlessExists)))
      return this.runner.record(
        call,
        { ok: true, id, data: null, exitCode: 0, stderr: '', skipped: true },
        began,
      );

    const { context, options, fromEnvironment } = call.rehearsal;
    const known: Known = {
      argument: {},
      output: {},
      host: hostVars(context.host),
      folder: call.folder,
    };
    try {
      known.argument = prepareCall(call.entry, given, context, {
        ...options,
        fromEnvironment,
        pending: undefined,
      }).args;
    } catch (error) {
      return this.#refuse(call, error, scope);
    }
    let own: Result;
    let isOk = await this.#runInOrder(call.needs, known, { ...place, isNeed: true });
    if (isOk && call.steps)
      isOk = await this.#runInOrder(call.steps, known, { ...place, isNeed: false });
    else if (isOk) {
      own = await this.runner.runCommand(call, given, place);
      isOk = own?.ok === true;
    }
    for (const step of call.finally) {
      const lastScope = new Scope(this.keepsGoing, true).inside(this.lastScope);
      if (
        await this.#runStep(step, known, {
          ...place,
          scope: lastScope,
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
      ? { ok: true, id, data: known.output, exitCode: 0, stderr: '' }
      : (scope.failure ?? failureOf(aborted(), id, context.mask, options.hints));
    return call.steps ? this.runner.record(call, outcome, began, !isOk && !scope.failure) : outcome;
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
    const { allowFailure } = step.written;
    const place = allowFailure
      ? { ...outer, scope: new Scope(this.keepsGoing, true).inside(outer.scope) }
      : outer;
    let isOk: boolean;
    if ('call' in step) isOk = await this.#runLeaf(step, known, place);
    else if (step.written.group === 'sequence')
      isOk = await this.#runInOrder(step.steps, known, place);
    else {
      const beside = { ...place, isAlone: place.isAlone && step.steps.length === 1 };
      isOk = (await Promise.all(step.steps.map((one) => this.#runStep(one, known, beside)))).every(
        Boolean,
      );
    }
    return isOk || (allowFailure === true && !this.runner.isHalted(outer));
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
    if (outcome?.ok && written.as !== undefined && !outcome.skipped) {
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
      Object.entries({ ...defaults, ...args }).sort(([a], [b]) => (a < b ? -1 : 1)),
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
      this.runner.markShared(call);
      const outcome = await shared.result;
      if (outcome?.ok === false && !running) place.scope.fail(outcome);
      return outcome;
    }
    const scope = new Scope(this.keepsGoing).inside(place.scope);
    const run: Run = {
      scope,
      writesSeen: this.#writes,
      result: this.#runCall(call, args, { ...place, scope }).then((outcome) => {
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

function mayWrite(step: PlannedStep): boolean {
  return 'call' in step
    ? sideEffectsAbove(step.call.entry.capability.sideEffects, 'read')
    : step.steps.some(mayWrite);
}
