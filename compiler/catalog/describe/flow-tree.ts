// A flow as a tree of lines: as it was declared, or as one call would run it.
import { printable } from '../../../runtime/base/text';
import type { Outline, PreparedCall } from '../../../runtime/call/prepare';
import { type Capability, commandPath } from '../../../runtime/catalog/capability';
import type { Reference, Step, StepValue } from '../../../runtime/catalog/flow';
import { commandText } from './command-text';

interface Branch {
  text: string;
  below: Branch[];
}

type Parts = Record<'needs' | 'steps' | 'finally', Branch[]>;

function stepValueText(value: StepValue): string {
  const placeholder = ({ keys }: Reference): string => `{${keys.join('.')}}`;
  if ('literal' in value) return JSON.stringify(value.literal);
  if ('reference' in value) return placeholder(value.reference);
  if ('text' in value)
    return JSON.stringify(
      value.text.map((part) => (typeof part === 'string' ? part : placeholder(part))).join(''),
    );
  if ('items' in value) return `[${value.items.map(stepValueText).join(', ')}]`;
  return `{ ${Object.entries(value.fields)
    .map(([key, field]) => `${key}: ${stepValueText(field)}`)
    .join(', ')} }`;
}

/** One step without what lies below it. `pathOf` names a capability that it calls. */
export function stepText(step: Step, pathOf: (id: string) => string): string {
  if ('group' in step) return withMarks(step.group, step);
  if ('inline' in step) return withMarks(commandText(step.inline), step);
  const args = Object.entries(step.args).map(([name, value]) => ` ${name}=${stepValueText(value)}`);
  return withMarks(pathOf(step.call) + args.join(''), step);
}

function withMarks(
  text: string,
  { as, allowFailure }: { as?: string; allowFailure?: true },
): string {
  return `${text}${as === undefined ? '' : ` as ${as}`}${allowFailure ? ' (may fail)' : ''}`;
}

/** `callees` has every capability that the flow starts. One that has steps is spelled out once. */
export function declaredTree(
  capability: Capability,
  callees: ReadonlyMap<string, Capability>,
): string[] {
  const shown = new Set<string>();
  const partsOf = (one: Capability): Branch[] => {
    const { needs = [], steps, finally: last = [] } = one.flow ?? {};
    const own = steps?.map(branchOf) ?? [{ text: commandText(one), below: [] }];
    own.unshift(...skippingLines(one).map((text) => ({ text, below: [] })));
    return branchesOf(one, { needs: needs.map(branchOf), steps: own, finally: last.map(branchOf) });
  };
  const branchOf = (step: Step): Branch => {
    const text = stepText(step, (id) => commandPath(callees.get(id) as Capability));
    if ('group' in step) return { text, below: step.steps.map(branchOf) };
    const callee = 'call' in step ? callees.get(step.call) : undefined;
    if (!callee) return { text, below: [] };
    const labelled = `${text} [${callee.sideEffects}]`;
    if (!callee.flow) return { text: `${labelled}: ${commandText(callee)}`, below: [] };
    if (shown.has(callee.id)) return { text: `${labelled}, as above`, below: [] };
    shown.add(callee.id);
    return { text: labelled, below: partsOf(callee) };
  };
  return linesOf(partsOf(capability));
}

/** `describe` words the command of one call. */
export function plannedTree(
  call: PreparedCall,
  describe: (call: PreparedCall) => string,
): string[] {
  const partsOf = (one: PreparedCall): Branch[] => {
    const { needs = [], steps = [], finally: last = [] } = one.outline ?? {};
    const own =
      one.work.kind === 'flow'
        ? steps.map(branchOf)
        : [{ text: describe(one) + markOf(one), below: [] }];
    const { forecast } = one;
    if (forecast)
      own.unshift({
        text: `${forecast.wouldRun ? 'would run' : 'would be skipped'}, since ${forecast.reason}`,
        below: [],
      });
    return branchesOf(one.entry.capability, {
      needs: needs.map(branchOf),
      steps: own,
      finally: last.map(branchOf),
    });
  };
  const branchOf = (step: Outline): Branch => {
    if ('group' in step)
      return { text: withMarks(step.group, step), below: step.steps.map(branchOf) };
    const text = withMarks(commandPath(step.call.entry.capability), step);
    return step.call.outline
      ? { text, below: partsOf(step.call) }
      : { text: `${text}: ${describe(step.call)}${markOf(step.call)}`, below: [] };
  };
  return linesOf(partsOf(call));
}

function skippingLines({ flow }: Capability): string[] {
  const { inputs = [], env = [], outputs = [] } = flow?.skipping ?? {};
  return Object.entries({ inputs: [...inputs, ...env.map((name) => `$${name}`)], outputs })
    .filter(([, list]) => list.length > 0)
    .map(([key, list]) => `${key}: ${list.join(', ')}`);
}

function markOf({ confinement }: PreparedCall): string {
  return confinement ? ' (confined)' : '';
}

function branchesOf({ flow }: Capability, { needs, steps, finally: last }: Parts): Branch[] {
  const under = (text: string, below: Branch[]): Branch[] =>
    below.length > 0 ? [{ text, below }] : [];
  const unless =
    flow?.unlessExists === undefined
      ? []
      : [{ text: `unless ${flow.unlessExists} exists`, below: [] }];
  return [...unless, ...under('needs', needs), ...steps, ...under('finally', last)];
}

function linesOf(branches: Branch[]): string[] {
  return branches.flatMap(({ text, below }, index) => {
    const [joint, trunk] = index === branches.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
    return [
      joint + printable(text).replaceAll('\n', '\\n'),
      ...linesOf(below).map((line) => trunk + line),
    ];
  });
}
