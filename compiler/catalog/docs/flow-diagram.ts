import { oneLine } from '../../../runtime/base/text';
import { type Capability, commandPath } from '../../../runtime/catalog/capability';
import type { Flow, Step } from '../../../runtime/catalog/flow';
import { stepText } from '../describe/flow-tree';

/** The Mermaid source of one capability's own steps. A capability that it calls has a diagram of its own. */
export function flowDiagram(capability: Capability, flow: Flow): string {
  const lines = ['flowchart TD'];
  let count = 0;
  /** Adds a box after those in `from`, and gives the boxes that the next one follows. */
  const box = (text: string, from: string[], arrow: string): string[] => {
    const name = `s${++count}`;
    // Mermaid reads its own syntax, HTML and Markdown in a label, but not in a character code.
    const label = oneLine(text).replace(
      /[^\p{L}\p{N} .,/=-]/gu,
      (character) => `#${character.codePointAt(0)};`,
    );
    lines.push(`  ${name}["${label}"]`, ...from.map((earlier) => `  ${earlier} ${arrow} ${name}`));
    return [name];
  };
  const pathOf = (id: string): string => commandPath({ id, path: flow.callees[id]?.path ?? null });
  const draw = (step: Step, from: string[], arrow: string): string[] => {
    if (!('group' in step)) return box(stepText(step, pathOf), from, arrow);
    return step.group === 'parallel'
      ? step.steps.flatMap((one) => draw(one, from, arrow))
      : inOrder(step.steps, from, arrow);
  };
  const inOrder = (steps: Step[], from: string[], firstArrow = '-->'): string[] =>
    steps.reduce((ends, step, index) => draw(step, ends, index === 0 ? firstArrow : '-->'), from);

  const needed = inOrder(flow.needs, []);
  const done = flow.steps
    ? inOrder(flow.steps, needed)
    : box(commandPath(capability), needed, '-->');
  inOrder(flow.finally, done, '-. finally .->');
  return lines.join('\n');
}
