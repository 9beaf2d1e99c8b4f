import type { ToolAnnotations } from '@modelcontextprotocol/server';
import type { SideEffects } from '../../runtime/base/api';
import { sideEffectsAbove } from '../../runtime/catalog/capability';

/** It gives all four hints, since clients take a missing one for the worst and base their prompts on it. */
export function annotationsFor(sideEffects: SideEffects): ToolAnnotations {
  const isReadOnly = !sideEffectsAbove(sideEffects, 'read');
  return {
    readOnlyHint: isReadOnly,
    // False would promise that it only adds, and `write` may overwrite.
    destructiveHint: !isReadOnly,
    idempotentHint: isReadOnly,
    // A manifest does not say whether what it reads or writes is on this machine.
    openWorldHint: sideEffects !== 'none',
  };
}
