// Makes each entry after those of the capabilities that it starts, and finds cycles on the way.
import { didYouMean } from '../../../../runtime/base/suggest';
import { joinWords, quoted } from '../../../../runtime/base/text';
import { type Entry, shortPathOf } from '../../../../runtime/catalog/capability';
import { allSteps, leavesOf } from '../../../../runtime/catalog/flow';
import type { Collector } from '../../../diagnostics/collector';
import type { Place } from '../../../diagnostics/place';
import type { Definition } from '../definition';
import type { Member } from '../mounts';
import type { PathClaim } from '../paths';
import { type Composition, compose, isComposed } from './compose';

/** A need counts once for each capability that has it, since a run checks it once for each. */
const MAX_STEPS = 10_000;
const MAX_DEPTH = 32;

interface Size {
  steps: number;
  depth: number;
}

export class CallGraph {
  readonly #entries = new Map<string, Entry>();
  readonly #sizes = new Map<string, Size>();
  readonly #compositions = new Map<Definition, Composition>();
  /** The members whose entries are being made, the outermost first. */
  readonly #open: Member[] = [];
  #byName: Map<string, Member> | undefined;

  constructor(
    private readonly members: readonly Member[],
    private readonly claims: ReadonlyMap<string, PathClaim>,
    private readonly makeEntry: (member: Member, composition?: Composition) => Entry,
    /** Some file could not be read, so a name that is not found may yet exist. */
    private readonly isIncomplete: boolean,
    private readonly report: Collector,
  ) {}

  entryOf(member: Member): Entry {
    const known = this.#entries.get(member.id);
    if (known) return known;
    const entry = this.makeEntry(
      member,
      isComposed(member.definition) ? this.#compose(member) : undefined,
    );
    this.#entries.set(member.id, entry);
    return entry;
  }

  #compose(member: Member): Composition {
    const { definition } = member;
    this.#open.push(member);
    const composition =
      this.#compositions.get(definition) ??
      compose(definition, (name, place) => this.#find(name, place), this.report);
    this.#open.pop();
    this.#compositions.set(definition, composition);

    const inner = leavesOf(allSteps(composition.flow)).map(
      (step) => ('call' in step && this.#sizes.get(step.call)) || { steps: 0, depth: 0 },
    );
    const size = inner.reduce(
      (sum, one) => ({
        steps: sum.steps + one.steps + 1,
        depth: Math.max(sum.depth, one.depth + 1),
      }),
      { steps: 0, depth: 0 },
    );
    const isPast = size.steps > MAX_STEPS || size.depth > MAX_DEPTH;
    if (isPast) this.#refuseSize(member.place, member.id, size.depth > MAX_DEPTH);
    // A flow that is past a limit adds nothing to its callers' sizes, so one cause gives few errors.
    else this.#sizes.set(member.id, size);
    return composition;
  }

  #find(written: string, place: Place): Entry | undefined {
    const name = written.trim().replace(/\s+/g, '.');
    this.#byName ??= new Map(
      this.members.flatMap((one) => [
        [one.id, one] as const,
        [this.claims.get(one.id)?.path ?? one.id, one] as const,
      ]),
    );
    const member = this.#byName.get(name);
    if (!member) {
      if (!this.isIncomplete)
        this.report.add('unknown-step', place, `there is no capability \`${written}\``, {
          help: this.#advice(written, name),
        });
      return undefined;
    }
    const start = this.#open.findIndex(({ definition }) => definition === member.definition);
    if (start !== -1) {
      const ids = [...this.#open.slice(start), member].map(({ id }) => id);
      this.report.add(
        'flow-cycle',
        place,
        `these start each other without end: ${ids.join(' → ')}`,
      );
    } else if (this.#open.length > MAX_DEPTH) {
      this.#refuseSize((this.#open[0] as Member).place, (this.#open[0] as Member).id, true);
    } else {
      return this.entryOf(member);
    }
    return undefined;
  }

  #advice(written: string, name: string): string | undefined {
    const contenders = this.members
      .filter(({ id }) => shortPathOf(id) === name)
      .map(({ id }) => quoted(id));
    if (contenders.length > 0)
      return `that short path is contested: write ${joinWords(contenders, 'or')}`;
    const sibling = this.members.find(({ id }) => id.endsWith(`.${name}`));
    return (
      didYouMean(sibling ? shortPathOf(sibling.id) : name, this.#byName?.keys() ?? []) ??
      `name it by its short path or ID; for a command, write { "run": ${JSON.stringify(written)} }`
    );
  }

  #refuseSize(place: Place, id: string, isTooDeep: boolean): void {
    const limit = isTooDeep
      ? `${MAX_DEPTH} flows or needs inside one another`
      : '10,000 steps, with those of all that it starts';
    this.report.add('limit-exceeded', place, `\`${id}\` is past the limit of ${limit}`, {
      help: 'flatten or split it',
    });
  }
}
