// The two tools that read and stop jobs, in both modes.
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { OwnTool } from '../own-tools';
import type { Job } from './job';
import type { JobList } from './job-list';
import { jobResult, LATEST_BYTES, pageOf, type Reading, startOf } from './job-result';

/** Clients give up on a call after a minute. */
const LONGEST_WAIT_MS = 50_000;

const JOB = { type: 'string' } as const;

export const JOB_OUTPUT: OwnTool = {
  title: 'Read a job',
  description:
    "Read a job's output, or the rest of a result that was cut. With no job, list the jobs.",
  properties: {
    job: JOB,
    since: { type: 'integer', description: 'From an earlier read; negative for the last bytes' },
    grep: { type: 'string', description: 'Only lines that contain this plain text' },
    waitMs: {
      type: 'integer',
      minimum: 0,
      description: 'Wait up to this long (at most 50000) for more',
    },
  },
  sideEffects: 'read',
  async call({ job: name, since = 0, grep, waitMs = 0 }, { jobs, request, record }) {
    if (name === undefined || name === '') return listing(jobs);
    const job = jobs.named(name as string);
    record.mask.add(job.mask.secrets);
    const reading: Reading = { since: since as number, grep: (grep as string) || undefined };
    job.catchUp();
    if (waitMs)
      await job.until(
        hasNews(job, reading),
        Math.min(waitMs as number, LONGEST_WAIT_MS),
        request.signal,
      );
    return jobResult(job, reading, jobs.toolNames());
  },
};

/** A search goes on from where it had got to, so a long wait reads each line once. */
function hasNews(job: Job, reading: Reading): () => boolean {
  let since = startOf(job, reading);
  return () => {
    const page = pageOf(job, { ...reading, since }, 4);
    since = page.since;
    return page.output !== '';
  };
}

export const JOB_STOP: OwnTool = {
  title: 'Stop a job',
  description: 'End a job, and every process that it started.',
  properties: { job: JOB },
  required: ['job'],
  sideEffects: 'write',
  async call({ job: name }, { jobs }) {
    const job = jobs.named(name as string);
    await job.stop();
    return jobResult(job, { since: -LATEST_BYTES }, jobs.toolNames());
  },
};

function listing(jobs: JobList): CallToolResult {
  const all = jobs.all().map(({ name, id, status }) => ({ job: name, id, status }));
  const lines = all.map(({ job, id, status }) => `${job}: ${status}${id ? ` (${id})` : ''}`);
  const text = lines.join('\n') || 'There are no jobs.';
  return { content: [{ type: 'text', text }], structuredContent: { jobs: all } };
}
