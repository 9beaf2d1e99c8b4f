import { oneLine } from '../../../runtime/base/text';
import { type Capability, isOffered } from '../../../runtime/catalog/capability';
import { COMMON_OPTIONS } from '../../catalog/call-syntax/options';
import { usageLine } from '../../catalog/describe/arguments';
import { guideSections, guideText, STANDARD_INTENTS } from '../../catalog/describe/guide';
import { shorten } from '../../catalog/describe/shorten';
import { readCatalog } from '../../catalog/read-catalog';
import { type Command, projectOf, refuseOperands } from '../command';
import { print, printJson } from '../terminal';

export const guideCommand: Command = {
  usage: ['guide [intent]'],
  details: "It reads each manifest's `recommendedFor`, and runs nothing.",
  options: COMMON_OPTIONS,
  operands: Object.keys(STANDARD_INTENTS),
  run({ options, operands: [intent, ...extra] }) {
    refuseOperands('guide', extra);
    const all = readCatalog(projectOf(options).built).filter(isOffered);
    const sections = guideSections(all, intent);
    if (options.has('json')) {
      const intents = sections.map((one) => ({ ...one, capabilities: one.capabilities.map(step) }));
      printJson({ intents });
      return 0;
    }
    const more = intent === undefined ? (name: string) => `axf guide ${name}` : undefined;
    const advice =
      guideText(sections, line, more) ||
      `Nothing is recommended yet: add "recommendedFor": ["${intent ?? 'validation'}"] to an active manifest.`;
    print(`${advice}\nFor anything else: axf list --search "what you want to do"\n`);
    return 0;
  },
};

function commandOf(capability: Capability): string {
  // Only what must be typed.
  return usageLine(capability).replace(/ \[[^\]]*\]/g, '');
}

function line(capability: Capability): string {
  const { summary, sideEffects, lifecycleState, policies } = capability;
  const marks = [
    ...(sideEffects === 'none' || sideEffects === 'read' ? [] : [sideEffects]),
    ...(policies.includes('require_confirmation') ? ['needs confirmation'] : []),
    ...(capability.service ? ['runs until stopped'] : []),
    ...(lifecycleState === 'deprecated' ? ['deprecated'] : []),
  ];
  const note = marks.length > 0 ? ` (${marks.join(', ')})` : '';
  return `${oneLine(commandOf(capability))}  # ${shorten(summary, 80)}${note}`;
}

function step(capability: Capability): object {
  const { id, summary, sideEffects, lifecycleState } = capability;
  return { id, command: commandOf(capability), summary, sideEffects, lifecycleState };
}
