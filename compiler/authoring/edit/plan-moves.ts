import type { SideEffects } from '../../../runtime/base/api';
import { usageError } from '../../../runtime/base/errors';
import {
  type Capability,
  isReleased,
  LIFECYCLE_STATES,
  type LifecycleState,
} from '../../../runtime/catalog/capability';
import { isBelow } from '../../gate/requirements';
import type { Selection } from './select';

export interface MoveRequest {
  direction: 'promote' | 'demote';
  to?: LifecycleState;
  sideEffects?: SideEffects;
  reason?: string;
  replacedBy?: string;
}

export interface Move {
  id: string;
  file: string;
  from: LifecycleState;
  to: LifecycleState;
  /** Replaces `unknown`. */
  sideEffects?: SideEffects;
  deprecation?: Capability['deprecation'];
}

export interface Skip {
  id: string;
  reason: string;
}

/** Without a `hint` there is nothing to do. With one, naming this capability is a mistake. */
interface Obstacle {
  reason: string;
  hint?: string;
}

/** A glob passes over what cannot move. A path to it is refused, with the way forward. */
export function planMoves(
  { capabilities, isGlob }: Selection,
  request: MoveRequest,
): { moves: Move[]; skipped: Skip[] } {
  const moves: Move[] = [];
  const stuck: (Skip & Obstacle)[] = [];
  for (const capability of capabilities) {
    const outcome = whyNotEditable(capability, request) ?? planMove(capability, request);
    if ('reason' in outcome) stuck.push({ id: capability.id, ...outcome });
    else moves.push(outcome);
  }
  const [first] = stuck;
  const isAllForeign = capabilities.every((one) => whyNotEditable(one, request));
  if (first?.hint && (!isGlob || isAllForeign))
    throw usageError(`\`${first.id}\` ${first.reason}`, first.hint);
  return { moves, skipped: stuck.map(({ id, reason }) => ({ id, reason })) };
}

function whyNotEditable(
  { origin: { source, pack } }: Capability,
  { direction }: MoveRequest,
): Obstacle | undefined {
  if (pack !== undefined && /^(node_modules|\.\.)(\/|$)/.test(pack))
    return {
      reason: `comes from the pack ${pack}, which is not this project's to edit`,
      hint: `${direction} it in the pack's own project`,
    };
  if (source !== undefined)
    return {
      reason: `is mounted, and takes its state from \`${source}\``,
      hint: `run \`axf ${direction} ${source}\``,
    };
  return undefined;
}

function planMove(capability: Capability, request: MoveRequest): Move | Obstacle {
  const { id, lifecycleState: from, origin } = capability;
  const isUp = request.direction === 'promote';
  const deprecates = request.reason !== undefined || request.replacedBy !== undefined;
  const step = LIFECYCLE_STATES[LIFECYCLE_STATES.indexOf(from) + (isUp ? 1 : -1)] ?? from;
  const to = request.to ?? (deprecates ? 'deprecated' : step);

  if (to === 'deprecated' && !isReleased(capability))
    return {
      reason: `is ${from}, and deprecating it would let it run`,
      hint: 'delete it, or promote it to active first',
    };
  if (from === 'active' && to === 'deprecated' && !request.to && !deprecates)
    return {
      reason: 'is active already',
      hint: 'the next step deprecates it: say why with --reason',
    };
  // People think of deprecating as a step down too, so both commands can do it.
  if (to !== 'deprecated' && (isUp ? isBelow(to, from) : isBelow(from, to)))
    return {
      reason: `is ${from}, which is ${isUp ? 'past' : 'below'} ${to}`,
      hint: `use \`axf ${isUp ? 'demote' : 'promote'}\``,
    };

  const isUnknown = capability.sideEffects === 'unknown';
  const sideEffects = isUnknown ? request.sideEffects : undefined;
  const deprecation = deprecates ? deprecationOf(capability, request) : undefined;
  if (from === to && !sideEffects && !deprecation) return { reason: `is ${from} already` };
  return { id, file: origin.manifest, from, to, sideEffects, deprecation };
}

function deprecationOf({ id, deprecation }: Capability, request: MoveRequest): Move['deprecation'] {
  const reason = request.reason ?? deprecation?.reason;
  if (reason === undefined)
    throw usageError(`deprecating \`${id}\` needs a reason`, 'add --reason TEXT');
  const replacedBy = request.replacedBy ?? deprecation?.replacedBy;
  return replacedBy === undefined ? { reason } : { reason, replacedBy };
}
