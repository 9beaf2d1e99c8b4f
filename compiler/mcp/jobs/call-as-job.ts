// A call to a service, or one that may outlast the client's patience.
import type { CallToolResult } from '@modelcontextprotocol/server';
import { rehearse } from '../../../runtime/flow/invoke';
import { serviceKey } from '../../../runtime/flow/service';
import type { AgentCall } from '../agent-call';
import type { ToolContext } from '../call';
import { type Job, statusOf } from './job';
import { jobResult, LATEST_BYTES, ROOM_FOR_RESULT } from './job-result';

/** How long a background call waits for its result. */
const PATIENCE_MS = 20_000;
/** Clients give up after a minute, so a service that takes longer is returned before it is ready. */
const SERVICE_PATIENCE_MS = 45_000;
/** Of each stream, for the result. The log has more. */
const KEPT_BYTES = 1024 * 1024;

export async function callAsJob(
  call: AgentCall,
  { jobs, request, record }: ToolContext,
): Promise<CallToolResult> {
  const { entry, args, context, options } = call;
  const { id, service } = entry.capability;
  const key = service && serviceKey(id, rehearse(entry, args, context, options));
  const found = key === undefined ? undefined : jobs.runningService(key);
  const job = found ?? jobs.add(id, context.mask, key);
  if (found) record.finish({ ok: true });
  else run(call, job, jobs);

  job.waiters++;
  await job.until(
    () => job.isReady === true,
    service ? SERVICE_PATIENCE_MS : PATIENCE_MS,
    request.signal,
  );
  job.waiters--;
  // The request was cancelled before any agent got the job's name, so none could stop it later.
  if (request.signal.aborted && !job.isAnnounced && job.waiters === 0) await job.stop();
  if (job.result && !job.isAnnounced) return job.result;
  job.isAnnounced ||= !request.signal.aborted;
  return jobResult(job, { since: -LATEST_BYTES }, jobs.toolNames());
}

async function run(call: AgentCall, job: Job, jobs: ToolContext['jobs']): Promise<void> {
  if (call.entry.capability.service) job.isReady = false;
  const outcome = await call.invoke(job.signal, (event) => job.onEvent(event), {
    awaitsReady: true,
    keepsTail: KEPT_BYTES,
  });
  job.catchUp();
  const { log } = job;
  const inLog = jobs.wayTo(job);
  // An agent that has the job reads the output from its log. Any other gets an ordinary result.
  let result: CallToolResult;
  if (job.isAnnounced) result = call.present(outcome, undefined, { room: ROOM_FOR_RESULT, inLog });
  else if (log.start === 0) result = call.present(outcome, log.read(0, log.end).toString());
  else {
    // Only the job can say how much has been dropped.
    job.isKept = true;
    const text = `[… the ${log.start} oldest bytes were dropped …]\n${log.read(log.start, log.end)}`;
    result = call.present(outcome, text, { inLog });
  }
  job.finish(statusOf(outcome), result);
  jobs.retire(job);
}
