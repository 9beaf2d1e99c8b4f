import type { SideEffects } from '../../runtime/base/api';
import { type CapabilityError, refusal } from '../../runtime/base/errors';
import {
  type Capability,
  isOffered,
  restArgument,
  sideEffectsAbove,
} from '../../runtime/catalog/capability';
import { WORKSPACE_FILE } from '../../runtime/catalog/layout';
import { callerSchema } from '../json-schema/args-schema';
import { requiredOf } from '../json-schema/walk';

/** What one server may show and run. */
export interface Fence {
  /** Empty for the whole catalog. */
  toolspaces: readonly string[];
  ceiling: SideEffects | undefined;
}

export function isFenced({ toolspaces, ceiling }: Fence): boolean {
  return toolspaces.length > 0 || ceiling !== undefined;
}

export function isInFence(capability: Capability, { toolspaces, ceiling }: Fence): boolean {
  const rest = restArgument(capability);
  return (
    isOffered(capability) &&
    (toolspaces.length === 0 || toolspaces.includes(capability.toolspace ?? '')) &&
    (ceiling === undefined || !sideEffectsAbove(capability.sideEffects, ceiling)) &&
    // No call over MCP could supply it.
    (rest === undefined || !requiredOf(capability.argsSchema).includes(rest))
  );
}

/** A capability as an agent gets it: it names nothing that is not offered, and takes no `rest`. */
export function agentView(capability: Capability, isListed: (id: string) => boolean): Capability {
  const { deprecation, rivals, argsSchema, parameters, takesUndeclared } = capability;
  const rest = restArgument(capability);
  if (!deprecation && !rivals && rest === undefined) return capability;
  const view = { ...capability };
  if (deprecation?.replacedBy && !isListed(deprecation.replacedBy))
    view.deprecation = { reason: deprecation.reason };
  view.rivals = rivals?.some(isListed) ? rivals.filter(isListed) : undefined;
  if (rest !== undefined) {
    view.parameters = parameters.map((one) =>
      one.name === rest ? { ...one, access: 'fixed' } : one,
    );
    view.argsSchema = callerSchema(argsSchema, {
      defaults: {},
      hidden: [rest],
      takesUndeclared: takesUndeclared !== undefined,
    });
  }
  return view;
}

/** A stale file may be the source of a mount, or another capability's, so a fence hides its name. */
export function fencedStaleness(
  error: CapabilityError,
  { id, origin }: Capability,
  fence: Fence,
): CapabilityError {
  const ownFiles = [WORKSPACE_FILE, origin.mount ?? origin.manifest];
  const { reason } = error;
  if (!isFenced(fence) || reason?.kind !== 'stale' || ownFiles.includes(reason.file)) return error;
  const message = `a source of \`${id}\` has changed since the last \`axf build\``;
  return refusal(error.code, message, reason);
}
