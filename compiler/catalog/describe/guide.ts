import { usageError } from '../../../runtime/base/errors';
import { own } from '../../../runtime/base/json-value';
import { didYouMean } from '../../../runtime/base/suggest';
import { joinWords, quoted } from '../../../runtime/base/text';
import type { Capability } from '../../../runtime/catalog/capability';

/** The intents that every project has, in the order of a piece of work. */
export const STANDARD_INTENTS: Record<string, string> = {
  'session-start': 'At the start of work',
  validation: 'To validate a change',
  handoff: 'At handoff',
};

/** The guide is read at the start of every session, so a long section is cut. */
const MOST_IN_OVERVIEW = 6;

export interface GuideSection {
  intent: string;
  capabilities: Capability[];
}

/** The sections that recommend anything. An intent that nothing knows is a wrong call. */
export function guideSections(all: readonly Capability[], only?: string): GuideSection[] {
  const used = new Set(all.flatMap(({ recommendedFor }) => recommendedFor));
  const known = [...new Set([...Object.keys(STANDARD_INTENTS), ...[...used].sort()])];
  if (only !== undefined && !known.includes(only)) {
    const hint =
      didYouMean(only, known) ?? `the intents are ${joinWords(known.map(quoted), 'and')}`;
    throw usageError(`nothing is recommended for ${quoted(only)}`, hint);
  }
  const isDeprecated = (one: Capability): number => Number(one.lifecycleState === 'deprecated');
  return known
    .filter((intent) => used.has(intent) && intent === (only ?? intent))
    .map((intent) => ({
      intent,
      capabilities: all
        .filter(({ recommendedFor }) => recommendedFor.includes(intent))
        .sort((a, b) => isDeprecated(a) - isDeprecated(b)),
    }));
}

/** With `seeMore`, which says how to get one whole section, long sections are cut. */
export function guideText(
  sections: readonly GuideSection[],
  line: (capability: Capability) => string,
  seeMore?: (intent: string) => string,
): string {
  const text = ({ intent, capabilities }: GuideSection): string => {
    const title = own(STANDARD_INTENTS, intent);
    const shown = seeMore ? capabilities.slice(0, MOST_IN_OVERVIEW) : capabilities;
    const lines = shown.map(line);
    const hidden = capabilities.length - shown.length;
    if (hidden > 0) lines.push(`and ${hidden} more: ${seeMore?.(intent)}`);
    return [title ? `${title} (${intent}):` : `For ${intent}:`, ...lines].join('\n  ');
  };
  return sections.map(text).join('\n');
}
