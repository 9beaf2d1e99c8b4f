import { type Capability, isReleased } from '../../runtime/catalog';
import { GENERATED_NOTICE } from './comment';

/**
 * Sorted lines of `<dotted parent> <next word>`, so the words that can follow a path lie together.
 * A line ends in ` draft` when nothing at or below it is released.
 */
export function emitPathIndex(capabilities: readonly Capability[]): string {
  const hasReleased = new Map<string, boolean>();
  for (const capability of capabilities) {
    const words = (capability.path ?? capability.id).split('.');
    for (const [index, word] of words.entries()) {
      const line = `${words.slice(0, index).join('.') || '.'} ${word}`;
      hasReleased.set(line, hasReleased.get(line) || isReleased(capability));
    }
  }
  const lines = [...hasReleased].map(([line, released]) => (released ? line : `${line} draft`));
  return `${[GENERATED_NOTICE, ...lines.sort()].join('\n')}\n`;
}
