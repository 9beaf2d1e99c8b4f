import type {
  CallToolResult,
  InputRequiredResult,
  ServerContext,
} from '@modelcontextprotocol/server';
import type { Failure, Outcome } from '../../runtime/base/api';
import { CapabilityError } from '../../runtime/base/errors';
import type { Host } from '../../runtime/base/host';
import { isObject } from '../../runtime/base/json-value';
import { failureOf, invoke } from '../../runtime/call/invoke';
import { lowestCeiling } from '../../runtime/call/permissions';
import { type Mask, maskValue, secretMask } from '../../runtime/call/secrets';
import {
  type Capability,
  commandPath,
  deprecationNotice,
  sideEffectsAbove,
} from '../../runtime/catalog/capability';
import { shellLine } from '../catalog/call-syntax/shell-line';
import { Confirmation } from './confirmation';
import type { HandlerThread } from './handler-thread';
import type { Offer } from './offer';
import { reportProgress } from './progress';
import { resultOf } from './results';
import { argumentList } from './signature';

export type ToolResult = CallToolResult | InputRequiredResult;
export type McpRequest = ServerContext['mcpReq'];

export interface ToolContext {
  offer: Offer;
  host: Host;
  request: McpRequest;
  /** The client can put a question to its person. */
  canAsk: boolean;
  readOnly?: boolean;
}

/** One call, through the same `invoke` as the CLI and the wrappers. It never rejects. */
export async function callCapability(
  listed: Capability,
  given: unknown,
  { offer, host, request, canAsk, readOnly }: ToolContext,
): Promise<ToolResult> {
  const confirmation = new Confirmation(request);
  let capability = listed;
  let outcome: Outcome;
  let thread: HandlerThread | undefined;
  try {
    const { entry, rest } = offer.open(listed);
    capability = entry.capability;
    if (readOnly) refuseWrites(capability);
    if (rest !== undefined && isObject(given) && Object.hasOwn(given, rest)) {
      const message = `\`${rest}\` is passed on unchecked, so it cannot be given over MCP`;
      throw new CapabilityError('invalid_args', message);
    }
    const progress = reportProgress(request, capability);
    outcome = await invoke(entry, given, {
      host,
      withoutTerminal: true,
      signal: request.signal,
      maxSideEffects: lowestCeiling([offer.fence.ceiling, readOnly ? 'read' : undefined]),
      onStdout: progress?.onOutput,
      onStderr: progress?.onOutput,
      ask: canAsk ? async (call) => confirmation.isApproved(capability, call) : undefined,
      runHandler: ({ ceiling }) => {
        thread = new (handlerThread().HandlerThread)(ceiling);
        return thread.run;
      },
    }).finally(progress?.stop);
  } catch (error) {
    outcome = failureOf(error, capability, given);
  }
  if (confirmation.question) return confirmation.question;

  const mask = capability.secrets && secretMask(capability.secrets, given);
  const warning =
    capability.lifecycleState === 'deprecated' ? deprecationNotice(capability) : undefined;
  if (thread) outcome = { ...outcome, stderr: await thread.close() };
  if (!outcome.ok) outcome = withAgentHint(outcome, capability, given, mask);
  return resultOf(outcome, { warning, mask });
}

function handlerThread(): typeof import('./handler-thread') {
  return require('./handler-thread');
}

function refuseWrites({ id, sideEffects }: Capability): void {
  if (!sideEffectsAbove(sideEffects, 'read')) return;
  const message = `\`${id}\` has side effects \`${sideEffects}\`, so it is not read-only`;
  throw new CapabilityError('policy_denied', message, 'call it through `run`');
}

/** The runtime's hints speak of flags and options that an agent does not have. */
function withAgentHint(
  failure: Failure,
  capability: Capability,
  given: unknown,
  mask: Mask | undefined,
): Failure {
  let { code, hint } = failure.error;
  if (code === 'invalid_args') {
    const suggestion = hint?.startsWith('did you mean') ? `${hint} ` : '';
    hint = suggestion + argumentList(capability);
  } else if (code === 'confirmation_required') {
    const args = JSON.stringify(mask ? maskValue(given, mask) : given);
    const line = `${shellLine(['axf', 'run', ...(args === '{}' ? [] : ['--args', args])])} ${commandPath(capability)}`;
    hint = `this client cannot ask for it; a person can run and approve it in a terminal${mask ? ', with each secret in place of ***' : ''}: ${line}`;
  } else if (code === 'output_too_large') {
    hint = 'ask for less';
  }
  return hint === undefined ? failure : { ...failure, error: { ...failure.error, hint } };
}
