// What runs around a capability or in its place, and on which platforms. A capability that a step
// calls is compared by itself, and its level and policies show on the flow too.
import { type Capability, PLATFORMS } from '../../../runtime/catalog/capability';
import type { Step } from '../../../runtime/catalog/flow';
import { capabilityOn } from '../../../runtime/catalog/platforms';
import { wordsAfterProgram } from '../../catalog/describe/command-text';
import { stepText } from '../../catalog/describe/flow-tree';
import { fromTo } from '../../diagnostics/values';
import { compareLaunch } from './launch';
import { differs, type Pair } from './pair';

/** Compares what starts, in general and then on each platform where either side differs. */
export function compareWhatRuns({ before, after, note }: Pair): void {
  const said = new Set<string>();
  for (const platform of [undefined, ...PLATFORMS]) {
    if (platform && [before, after].every(({ platforms }) => platforms?.[platform] === undefined))
      continue;
    const [from, to] = [capabilityOn(before, platform), capabilityOn(after, platform)];
    const noteHere: Pair['note'] = (rule, field, text) => {
      if (said.has(text)) return;
      if (!platform) said.add(text);
      note(
        rule,
        platform ? ['platforms', platform] : field,
        platform ? `on ${platform}, ${text}` : text,
      );
    };
    const isTaken = ({ parameters }: Capability, name: string): boolean =>
      parameters.some((one) => one.name === name);
    for (const { name } of from?.parameters ?? [])
      if (to && !isTaken(to, name) && isTaken(after, name))
        noteHere('argument-removed', [], `the argument \`${name}\` is gone`);
    if (from && to)
      for (const compare of [compareLaunch, compareSteps])
        compare({ before: from, after: to, note: noteHere });
    else if (from) noteHere('platform-dropped', [], 'it no longer runs');
    else if (to) noteHere('platform-added', [], 'it now runs');
  }
}

function compareSteps({ before, after, note }: Pair): void {
  for (const key of ['needs', 'steps', 'finally'] as const) {
    const [from = [], to = []] = [before.flow?.[key], after.flow?.[key]];
    if (!differs(from.map(meaningOf), to.map(meaningOf))) continue;
    const [was, is] = [from, to].map((steps) => steps.map(lineOf).join('; '));
    // Then the difference lies in a script's later lines or a variable, whose values stay out of reports.
    note(
      'steps-changed',
      [key],
      was === is
        ? `an inline command in \`${key}\` changed`
        : `\`${key}\` changed ${fromTo(was || undefined, is || undefined)}`,
    );
  }
  if (differs(before.flow?.skipping, after.flow?.skipping))
    note(
      after.flow?.skipping ? 'skipping-changed' : 'details-changed',
      ['inputs'],
      `\`inputs\` and \`outputs\` changed ${fromTo(before.flow?.skipping, after.flow?.skipping)}`,
    );
  const [from, to] = [before, after].map(({ flow }: Capability) => flow?.unlessExists);
  if (from !== to) note('steps-changed', ['unless'], `\`unless\` changed ${fromTo(from, to)}`);
}

function lineOf(step: Step): string {
  const text = stepText(step, (id) => id);
  return 'group' in step ? `${text} (${step.steps.map(lineOf).join('; ')})` : text;
}

/** Without what is only a way of writing it, such as the order of its arguments. */
function meaningOf(step: Step): unknown {
  if ('group' in step) return { ...step, steps: step.steps.map(meaningOf) };
  if ('call' in step) return step;
  const { executionTarget, parameters } = step.inline;
  const variables = parameters
    .filter(({ delivery }) => delivery.as === 'env')
    .map(({ name, delivery }) => [name, delivery]);
  return {
    ...step,
    inline: { ...executionTarget, args: wordsAfterProgram(step.inline), variables },
  };
}
