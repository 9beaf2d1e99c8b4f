import type {
  CallToolResult,
  InputRequiredResult,
  ServerContext,
} from '@modelcontextprotocol/server';
import type { Outcome } from '../../runtime/base/api';
import { CapabilityError, toFailure } from '../../runtime/base/errors';
import type { Host } from '../../runtime/base/host';
import { isObject } from '../../runtime/base/json-value';
import type { CallContext } from '../../runtime/call/context';
import { createContext } from '../../runtime/call/context';
import { type Capability, sideEffectsAbove } from '../../runtime/catalog/capability';
import { invoke } from '../../runtime/flow/invoke';
import { Confirmation } from './confirmation';
import { isFenced, isInFence } from './fence';
import { AGENT_HINTS, hintsForCall, withArgumentList } from './hints';
import type { Offer } from './offer';
import { reportProgress } from './progress';
import { resultOf, stepSection } from './results';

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
  const warnings: string[] = [];
  const stepOutputs: string[] = [];
  let context: CallContext | undefined;
  let outcome: Outcome;
  const progress = reportProgress(request, listed, (text) => context?.mask.text(text) ?? text);
  try {
    const { entry, rest } = offer.open(listed);
    capability = entry.capability;
    if (readOnly) refuseWrites(capability);
    if (rest !== undefined && isObject(given) && Object.hasOwn(given, rest)) {
      const message = `\`${rest}\` is passed on unchecked, so it cannot be given over MCP`;
      throw new CapabilityError('invalid_args', message);
    }
    context = createContext(host, {
      ceilings: [offer.fence.ceiling, readOnly ? 'read' : undefined],
      sandbox: { forReaders: true },
      signal: request.signal,
      secretEnv: offer.project.sources.settings().secretEnv ?? [],
    });
    outcome = await invoke(entry, given, context, {
      withoutTerminal: true,
      repairsText: true,
      wantsOutput: progress !== undefined,
      guardPath: (spellings) =>
        protectedPaths().whyProtected(
          spellings,
          { sideEffects: entry.capability.sideEffects, envFiles: offer.envFiles() },
          offer.project,
          host.executionRoot ?? host.cwd,
        ),
      ask: canAsk ? async (call) => confirmation.isApproved(call) : undefined,
      isolatesHandlers: true,
      onEvent(event) {
        progress?.onEvent(event);
        if (event.type === 'step-finished') stepOutputs.push(stepSection(event, context?.mask));
        if (event.type === 'warning') warnings.push(event.message);
      },
      openEntry: (id) => offer.openStep(id, entry.capability),
      hidesStep: (step) => isFenced(offer.fence) && !isInFence(step, offer.fence),
      hints: hintsForCall(given, context.mask),
    });
  } catch (error) {
    outcome = toFailure(error, capability.id, AGENT_HINTS);
  } finally {
    progress?.stop();
  }
  return (
    confirmation.question ??
    resultOf(withArgumentList(outcome, capability), {
      warning: warnings.join('; '),
      mask: context?.mask,
      stepOutputs: stepOutputs.join(''),
    })
  );
}

// Loaded on use, with the libraries that match globs.
function protectedPaths(): typeof import('./protected-paths') {
  return require('./protected-paths');
}

function refuseWrites({ id, sideEffects }: Capability): void {
  if (!sideEffectsAbove(sideEffects, 'read')) return;
  const message = `\`${id}\` has side effects \`${sideEffects}\`, so it is not read-only`;
  throw new CapabilityError('policy_denied', message, 'call it through `run`');
}
