import type {
  CallToolResult,
  InputRequiredResult,
  ServerContext,
} from '@modelcontextprotocol/server';
import type { JsonObject } from '../../runtime/base/api';
import type { Host } from '../../runtime/base/host';
import { failureOf } from '../../runtime/call/settle';
import type { Capability } from '../../runtime/catalog/capability';
import type { CallRecord } from '../history/call-record';
import { AgentCall } from './agent-call';
import { Confirmation } from './confirmation';
import { AGENT_HINTS, withArgumentList } from './hints';
import type { JobList } from './jobs/job-list';
import type { Offer } from './offer';
import { type Progress, reportProgress } from './progress';
import { gatherOutput } from './results/call-output';
import { resultOf } from './results/result';

export type ToolResult = CallToolResult | InputRequiredResult;
export type McpRequest = ServerContext['mcpReq'];

export interface ToolContext {
  /** Reading it throws while there is no usable catalog. */
  readonly offer: Offer;
  host: Host;
  request: McpRequest;
  /** The client can put a question to its person. */
  canAsk: boolean;
  jobs: JobList;
  /** Aborted when the client leaves. */
  closing: AbortSignal;
  /** This call's place in the history. */
  record: CallRecord;
  /** The output schema that the client was given for this tool. */
  listedSchema?: unknown;
  readOnly?: boolean;
  background?: boolean;
  rerun?: boolean;
}

/** One call to a capability, from either kind of tool. It never rejects. */
export async function callCapability(
  listed: Capability,
  given: JsonObject,
  tool: ToolContext,
): Promise<ToolResult> {
  const { request, record, jobs } = tool;
  const confirmation = new Confirmation(request);
  record.describe(listed, given);
  let call: AgentCall | undefined;
  let progress: Progress | undefined;
  try {
    call = new AgentCall(listed, given, tool, confirmation);
    const { service, background } = call.entry.capability;
    progress = reportProgress(request, listed, call.context.mask);
    call.onEvent = progress?.onEvent;
    const result = await (service || background || tool.background
      ? (require('./jobs/call-as-job') as typeof import('./jobs/call-as-job')).callAsJob(call, tool)
      : callAndWait(call, request));
    return confirmation.question ?? result;
  } catch (error) {
    const failure = failureOf(
      error,
      listed.id,
      call?.context.mask,
      call?.options.hints ?? AGENT_HINTS,
    );
    record.finish(failure);
    return resultOf(withArgumentList(failure, listed), {
      keep: (whole) => jobs.keep(whole, listed.id, 'failed'),
    });
  } finally {
    progress?.stop();
    if (call) call.onEvent = undefined;
  }
}

async function callAndWait(call: AgentCall, request: McpRequest): Promise<CallToolResult> {
  const output = gatherOutput(call.context.mask);
  const outcome = await call.invoke(request.signal, output.onEvent);
  return call.present(outcome, output.text());
}
