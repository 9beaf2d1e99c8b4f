import { CapabilityError } from '../base/errors';
import type { Host } from '../base/host';
import type { OuterCall } from '../base/outer-calls';
import type { Capability } from '../catalog/capability';
import type { SandboxDemand } from '../catalog/sandbox-demand';
import { demandWith, isConfined, isReading } from '../catalog/sandbox-demand';
import type { Target } from '../catalog/target';
import type { Confinement } from '../plan/sandbox/machine';
import { workingFolder } from '../plan/working-folder';

/** What the nearest confined call around this one may write. */
export function parentGrants(outerCalls: readonly OuterCall[]): string[] | undefined {
  const writable = outerCalls[0]?.writable;
  return Array.isArray(writable) ? writable.map(String) : undefined;
}

/** What a call to this target may write; undefined when it runs unconfined. */
export function confinementOf(
  capability: Capability,
  target: Target,
  context: { host: Host; sandbox: SandboxDemand; outerCalls: readonly OuterCall[] },
): Confinement | undefined {
  const { host } = context;
  const ofParent = parentGrants(context.outerCalls);
  const demand = demandWith(capability, context.sandbox);
  if (demand.forAll && capability.sandbox === false)
    throw new CapabilityError(
      'policy_denied',
      `\`${capability.id}\` has "sandbox": false, and the policy require_sandbox covers it`,
    );
  const startsSomething = target.kind === 'process' || target.kind === 'module';
  const isOwn = isConfined(capability, ofParent ? { ...demand, forReaders: true } : demand);
  // The kernel holds it to its parent's grants in any case, so its plan and its errors say so.
  const isWanted = startsSomething && (isOwn || ofParent !== undefined);
  if (!isWanted && !demand.isRequired) return undefined;
  return sandbox().confine(capability, host, {
    isWanted,
    isRequired: demand.isRequired === true,
    isReader: isOwn && isReading(capability.sideEffects),
    instead: isOwn ? undefined : ofParent,
    cwd: workingFolder(target, host),
    ofParent,
  });
}

export function sandbox(): typeof import('./sandbox') {
  return require('./sandbox');
}
