import type { Capability, Parameter, TargetWord } from '../../../runtime/catalog/capability';
import { positionals } from '../../../runtime/plan/argv';

/** A fixed word, or the words of an argument. */
export type Sent = string | { argument: string; flag?: string; isJoined?: boolean };

/** What a capability sends after its program, in order, whichever form it is written in. */
export function sentWords(capability: Capability): Sent[] {
  const { executionTarget, parameters } = capability;
  const unsent = new Set(parameters);
  const sentBy = (parameter: Parameter): Sent[] => {
    const { name: argument, delivery } = parameter;
    if (!unsent.delete(parameter)) return [];
    if (delivery.as === 'flag') return [{ argument, flag: delivery.flag }];
    return delivery.as === 'position' || delivery.as === 'rest' ? [{ argument }] : [];
  };
  const wordsOf = (word: TargetWord): Sent[] => {
    if (typeof word === 'string') return [word];
    if ('arg' in word) return parameters.filter(({ name }) => name === word.arg).flatMap(sentBy);
    if ('parts' in word) {
      const [first] = word.parts;
      const argument = word.parts.find((part) => typeof part !== 'string')?.arg ?? '';
      const flag = typeof first === 'string' ? /^(--[\w-]+)=$/.exec(first)?.[1] : undefined;
      return [{ argument, flag, isJoined: word.parts.length > 1 }];
    }
    const [first] = word.words;
    const [argument = ''] = word.ifGiven ?? word.ifTrue ?? [];
    return typeof first === 'string' && /^--?\w/.test(first)
      ? [{ argument, flag: first }]
      : word.words.flatMap(wordsOf);
  };
  const flags = parameters.filter(({ delivery }) => delivery.as === 'flag');
  return [
    ...(executionTarget.args ?? []).flatMap(wordsOf),
    ...[...flags, ...positionals(capability), ...parameters].flatMap(sentBy),
  ];
}
