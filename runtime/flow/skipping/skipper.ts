// Decides, for one run of a flow, which calls with `inputs` have nothing to do.

import { resolve } from 'node:path';
import { fingerprint } from '../../base/fingerprint';
import { secretsIn } from '../../call/find-secrets';
import type { InvokeOptions } from '../../call/options';
import type { PreparedCall } from '../../call/prepare';
import { isReading } from '../../catalog/sandbox-demand';
import {
  callsAmong,
  isUnneeded,
  type PlannedCall,
  type PlannedFlow,
  type PlannedStep,
} from '../plan-flow';
import {
  type Facts,
  FILE_FACTS,
  type FileFact,
  fileSets,
  lockfilesAbove,
  type Part,
  READ_FACTS,
  REASONS,
  valueFacts,
} from './facts';
import { type FileSet, foldersStirred, namesChanged } from './listing';
import { Listings, type Look } from './listings';
import { readStamp, type Stamp, StampFile, stateOf } from './stamps';
import { misfitOf, type Tape } from './tape';

/** Calls with other arguments keep stamps of their own, in this many places. */
const SLOTS = 256;

export interface Verdict {
  /** Why it has to run; undefined when it can be skipped. */
  reason: string | undefined;
  /** It runs whatever the state of its files, and leaves no stamp. */
  isUnstampable: boolean;
  facts: Facts;
  sets: Record<FileFact, FileSet[]>;
  looks: Record<FileFact, Look[]>;
  file: StampFile;
  stamp: Stamp | undefined;
}

export class Skipper {
  readonly #root: string;
  readonly #listings: Listings;
  readonly #lockfiles = new Map<string, string[]>();
  /** A digest for each call that has been skipped, or has run and left a stamp. */
  readonly #states = new Map<PlannedCall, string>();

  /** `servedBy` gives the call whose run another has shared. */
  constructor(
    private readonly flow: PlannedFlow,
    private readonly options: InvokeOptions,
    private readonly servedBy: (call: PlannedCall) => PlannedCall,
    maySave: boolean,
  ) {
    const { executionRoot, projectRoot } = flow.top.rehearsal.context.host;
    this.#root = executionRoot ?? projectRoot;
    this.#listings = new Listings(this.#root, maySave);
  }

  /** A command has run since the last look, or is running. */
  forgetFiles(): void {
    this.#listings.forget();
  }

  /** Its `unless` has held. */
  noteUnneeded(call: PlannedCall): void {
    this.#states.set(call, 'unless');
  }

  /** `named` has the outputs that its needs gave. */
  judge(call: PlannedCall, prepared: PreparedCall, named: unknown): Verdict {
    const steps = callsAmong(call.steps);
    const partOf = ({ rehearsal, folder }: PlannedCall): Part => ({ prepared: rehearsal, folder });
    const own = [{ prepared, folder: call.folder }, ...steps.map(partOf)];
    // A service has no stamp that could show a change in it.
    const services = callsAmong(call.needs).filter(({ entry }) => entry.capability.service);
    const parts = [...own, ...services.map(partOf)];
    const sets = fileSets(parts, (folder) =>
      this.#lockfiles.getOrInsertComputed(folder, lockfilesAbove),
    );
    const looks = this.#look(sets);
    const needs = this.#stateOfSteps(call.needs);
    const facts = { ...valueFacts(parts, named), needs: needs ?? '', ...digestsOf(looks) };
    const { origin, sideEffects, flow } = call.rehearsal.entry.capability;
    // Without `outputs`, nothing shows that a call with other arguments has undone this one's work.
    const hasSlots = isReading(sideEffects) || (flow?.skipping?.outputs.length ?? 0) > 0;
    const slot = hasSlots ? Number.parseInt(facts.arguments.slice(-4), 16) % SLOTS : 'last';
    const file = new StampFile(this.#root, origin.source ?? call.key, `${slot}`);
    const stamp = readStamp(this.#root, file.name);

    const obstacle =
      this.#obstacleTo(call, own) ??
      (needs === undefined ? 'one of its needs runs, and may change anything' : undefined) ??
      problemAmong(READ_FACTS, looks);
    const reason =
      obstacle ??
      (this.options.rerun ? 'a rerun was asked for' : undefined) ??
      (stamp
        ? (stamp.doubt ??
          difference(stamp.facts, facts, looks) ??
          this.#changeInSteps(stamp, steps) ??
          this.#misfitOf(stamp, call, prepared, steps))
        : 'no success is on record');
    if (reason === undefined) this.#states.set(call, stateOf(facts));
    return { reason, isUnstampable: obstacle !== undefined, facts, sets, looks, file, stamp };
  }

  /** Gives the tape for the call's commands, and what to do when they have ended. */
  begin(
    call: PlannedCall,
    verdict: Verdict,
    outer: Tape | undefined,
  ): { tape: Tape | undefined; end(isOk: boolean): void } {
    const commands = [call, ...callsAmong(call.steps)];
    const { reason, stamp, file, isUnstampable } = verdict;
    const tellFlowsAround = (steps: Stamp['steps'] | undefined, facts: Facts | undefined): void => {
      for (let one = outer; one; one = one.outer)
        Object.assign(one.steps, steps, { [file.name]: stateOf(facts) });
    };
    if (reason === undefined) {
      tellFlowsAround(stamp?.steps, stamp?.facts);
      const stored = commands.flatMap((one, index) =>
        stamp?.recordings[index] ? [[one, stamp.recordings[index]] as const] : [],
      );
      return { tape: { isReplay: true, recordings: new Map(stored), steps: {}, outer }, end() {} };
    }
    const release = file.claim(!isReading(call.entry.capability.sideEffects));
    const tape: Tape = { isReplay: false, recordings: new Map(), steps: {}, outer };
    return {
      tape: isUnstampable ? outer : tape,
      end: (isOk) => {
        const after =
          isOk && !isUnstampable && !tape.hasFailure ? this.#lookAfter(verdict) : undefined;
        const recordings = Object.fromEntries(
          commands.map((one, index) => [index, tape.recordings.get(one)]).filter(([, one]) => one),
        );
        release(after && { ...after, recordings, steps: tape.steps });
        tellFlowsAround(undefined, after?.facts);
        if (after && !after.doubt) this.#states.set(call, stateOf(after.facts));
      },
    };
  }

  #look(sets: Verdict['sets']): Verdict['looks'] {
    return Object.fromEntries(
      FILE_FACTS.map((kind) => [kind, sets[kind].map((set) => this.#listings.look(set))]),
    ) as Verdict['looks'];
  }

  /** There is a doubt when something that it depends on was written while it ran, even if that was undone. */
  #lookAfter({ facts, sets, looks, stamp }: Verdict): Pick<Stamp, 'facts' | 'stirred' | 'doubt'> {
    this.#listings.forget();
    const now = this.#look(sets);
    const pathsIn = (set: FileSet | undefined, names: string[]): string[] =>
      names.map((name) => resolve(set?.folder ?? '', name));
    const outputs = new Set(
      now.outputs.flatMap(({ listing }, index) => pathsIn(sets.outputs[index], listing.names)),
    );
    const writtenAmong = (kind: FileFact): string[] =>
      now[kind].flatMap(({ listing }, index) => {
        const before = (looks[kind][index] as Look).listing;
        if (before === listing) return [];
        if (before.digest !== listing.digest)
          return namesChanged(before, listing)[0] ?? 'a link or an empty folder';
        // It may write an output that is among its inputs too, if that stays the same.
        return namesChanged(before, listing, true).filter(
          (name) => !outputs.has(resolve(sets[kind][index]?.folder ?? '', name)),
        );
      });
    const [written] = READ_FACTS.flatMap(writtenAmong);
    const stirred = looks.inputs.flatMap(({ listing }) => foldersStirred(listing));
    const doubt =
      problemAmong(FILE_FACTS, now) ??
      (written && `${written} was written while it ran`) ??
      // Where that happens each time, it is the command's own temporary file.
      (stirred.some((folder) => !stamp?.stirred.includes(folder))
        ? 'a file came and went beside its inputs while it ran'
        : undefined);
    return { facts: { ...facts, outputs: digestsOf(now).outputs }, stirred, doubt };
  }

  #obstacleTo(call: PlannedCall, parts: Part[]): string | undefined {
    const calls = parts.map(({ prepared }) => prepared);
    if (calls.some(({ entry, args }) => secretsIn(entry.capability.secrets, args).length > 0))
      return 'it has a secret argument';
    if (calls.some(({ entry }) => entry.capability.service)) return 'one of its steps is a service';
    if (call !== this.flow.top) return undefined;
    if (this.options.usesStreams) return 'it has a stream option';
    return this.options.hasPipedInput?.() ? 'its standard input is a pipe or a file' : undefined;
  }

  #changeInSteps(stamp: Stamp, steps: PlannedCall[]): string | undefined {
    if (
      steps.some(
        (step) => step.entry.capability.flow?.unlessExists !== undefined && !isUnneeded(step),
      )
    )
      return 'the `unless` of one of its steps does not hold';
    const hasRunSince = Object.entries(stamp.steps).some(
      ([name, state]) => stateOf(readStamp(this.#root, name)?.facts) !== state,
    );
    return hasRunSince ? 'one of its steps has run since' : undefined;
  }

  #misfitOf(
    { recordings }: Stamp,
    call: PlannedCall,
    prepared: PreparedCall,
    steps: PlannedCall[],
  ): string | undefined {
    if (!call.steps && !recordings[0]) return 'no success is on record';
    return [call, ...steps]
      .map(
        (one, index) =>
          recordings[index] &&
          misfitOf(
            recordings[index],
            one === call ? prepared : one.rehearsal,
            this.options,
            this.flow.named.has(one.key),
          ),
      )
      .find(Boolean);
  }

  /** Undefined when one of them may have changed something that no `inputs` or `outputs` show. */
  #stateOfSteps(steps: PlannedStep[] = []): string | undefined {
    const states = steps.map((step) =>
      'call' in step ? this.#stateOf(this.servedBy(step.call)) : this.#stateOfSteps(step.steps),
    );
    return states.includes(undefined)
      ? undefined
      : states.length > 0
        ? fingerprint(states.join())
        : '';
  }

  #stateOf(call: PlannedCall): string | undefined {
    const { flow, sideEffects } = call.entry.capability;
    if (this.#states.has(call) || flow?.skipping) return this.#states.get(call);
    return call.steps || isReading(sideEffects)
      ? this.#stateOfSteps([...call.needs, ...(call.steps ?? []), ...call.finally])
      : undefined;
  }
}

function problemAmong(kinds: readonly FileFact[], looks: Verdict['looks']): string | undefined {
  return kinds.flatMap((kind) => looks[kind]).find(({ listing }) => listing.problem)?.listing
    .problem;
}

function digestsOf(looks: Verdict['looks']): Record<FileFact, string> {
  return Object.fromEntries(
    FILE_FACTS.map((kind) => [kind, looks[kind].map(({ listing }) => listing.digest).join()]),
  ) as Record<FileFact, string>;
}

function difference(stamped: Facts, facts: Facts, looks: Verdict['looks']): string | undefined {
  const kind = (Object.keys(REASONS) as (keyof Facts)[]).find((one) => stamped[one] !== facts[one]);
  if (kind !== 'inputs' && kind !== 'outputs') return kind && REASONS[kind];
  // Another call may have looked since, and then the files of the stamp are no longer known.
  const [first, ...more] = looks[kind].flatMap(({ listing, previous }) =>
    previous?.digest && stamped[kind].includes(previous.digest)
      ? namesChanged(previous, listing)
      : [],
  );
  return first === undefined
    ? REASONS[kind]
    : `${REASONS[kind]}: ${first}${more.length > 0 ? ` and ${more.length} more` : ''}`;
}
