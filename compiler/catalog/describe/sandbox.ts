import type { Capability } from '../../../runtime/catalog/capability';
import { demandWith, isConfined } from '../../../runtime/catalog/sandbox-demand';

/** When a capability is confined, in words; undefined for one that nothing confines. */
export function whenConfined(capability: Capability): string | undefined {
  if (capability.adapterType === 'flow' && !capability.policies.includes('require_sandbox'))
    return 'each step by its own declaration';
  if (capability.sandbox === false) return 'never, since it has "sandbox": false';
  if (isConfined(capability, demandWith(capability, {}))) return 'always';
  return isConfined(capability, { forReaders: true })
    ? 'over MCP, under a ceiling of read, and with --sandbox'
    : undefined;
}
