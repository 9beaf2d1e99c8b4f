// Which calls are confined, on a host that has a sandbox.

import type { SideEffects } from '../base/api';
import type { Capability } from './capability';
import { sideEffectsAbove } from './capability';

/** What a caller, or a flow around a step, asks of the sandbox. Nothing here can turn it off. */
export interface SandboxDemand {
  /** Confines a call whose side effects are `none` or `read`. */
  forReaders?: boolean;
  /** Confines any call. */
  forAll?: boolean;
  /** Refuses the call on a host that has no sandbox. */
  isRequired?: boolean;
}

/** What --sandbox and the wrappers' option ask for. */
export const DEMANDED: SandboxDemand = { forReaders: true, isRequired: true };

export function isReading(level: SideEffects | undefined): boolean {
  return level !== undefined && !sideEffectsAbove(level, 'read');
}

/** A caller's demand, with what a capability's policies add for it and for its steps. */
export function demandWith({ policies }: Capability, demand: SandboxDemand): SandboxDemand {
  if (policies.includes('require_sandbox')) return { forAll: true, isRequired: true };
  return policies.includes('require_read_only') ? { ...demand, forReaders: true } : demand;
}

export function isConfined(
  { sandbox, writes, sideEffects }: Capability,
  { forReaders, forAll }: SandboxDemand,
): boolean {
  if (sandbox === false) return false;
  const isHeldToLabel = (forReaders || sandbox?.always) && isReading(sideEffects);
  return Boolean(forAll || writes || isHeldToLabel);
}
