import { type Capability, isOffered } from '../../../runtime/catalog/capability';
import { GENERATED_NOTICE } from '../../../runtime/catalog/layout';

/** One line for each ID, in order: `+` marks a released one, and `=` one without a short path. */
export function emitPathIndex(capabilities: readonly Capability[]): string {
  const lines = capabilities.map(
    (one) => `${one.id} ${isOffered(one) ? '+' : '-'}${one.path === null ? '=' : ''}`,
  );
  return `${[GENERATED_NOTICE, ...lines].join('\n')}\n`;
}
