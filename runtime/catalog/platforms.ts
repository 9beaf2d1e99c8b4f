import { CapabilityError } from '../base/errors';
import type { Capability, Entry, Platform } from './capability';

const NAMES: Partial<Record<NodeJS.Platform, Platform>> = {
  win32: 'windows',
  darwin: 'macos',
  linux: 'linux',
};

export function platformOf(host: NodeJS.Platform): Platform | undefined {
  return NAMES[host];
}

/** A capability as it is on one platform; null where it is not supported. */
export function capabilityOn(
  capability: Capability,
  platform: Platform | undefined,
): Capability | null {
  const variant = platform && capability.platforms?.[platform];
  if (variant === undefined) return capability;
  return variant && { ...capability, sendsNothingFor: undefined, ...variant, platforms: undefined };
}

/** Refuses a capability that is not supported on this host. */
export function entryOn(entry: Entry, host: NodeJS.Platform): Entry {
  if (!entry.capability.platforms) return entry;
  const capability = capabilityOn(entry.capability, platformOf(host));
  if (capability) return { ...entry, capability };
  throw new CapabilityError(
    'unsupported_platform',
    `\`${entry.capability.id}\` does not run on ${platformOf(host)}`,
  );
}
