import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Outcome } from '../../../runtime/base/api';
import { fitted, MOST_CHARACTERS } from '../results/cut';
import { joined, problemText } from '../results/result';
import type { Job } from './job';
import type { JobToolNames } from './job-list';
import { type Page, readPage, searchLog, startOfTail } from './read-log';

/** The rest of the room is for the output. */
export const ROOM_FOR_RESULT = 8000;
/** How much of its latest output a job shows when it starts or is stopped. */
export const LATEST_BYTES = 4000;

export interface Reading {
  /** A negative one counts from the end. */
  since: number;
  grep?: string | undefined;
}

/** The place that a reading starts from. */
export function startOf({ log }: Job, { since }: Reading): number {
  return since < 0 ? startOfTail(log, -since) : Math.min(Math.max(since, log.start), log.end);
}

export function pageOf(job: Job, reading: Reading, most: number): Page {
  const from = startOf(job, reading);
  return reading.grep === undefined
    ? readPage(job.log, from, most)
    : searchLog(job.log, from, reading.grep, most, job.status === 'running');
}

/** A job's state, and one page of its output. */
export function jobResult(job: Job, reading: Reading, tools: JobToolNames): CallToolResult {
  job.catchUp();
  const { name, id, status, isReady, log, mask } = job;
  const result = job.result?.structuredContent as Outcome | undefined;
  const from = startOf(job, reading);
  const dropped = reading.since < 0 ? 0 : Math.max(0, log.start - reading.since);
  const structured = fitted(MOST_CHARACTERS - 1000, (room) => {
    const { output, since, at } = pageOf(job, reading, room);
    const isMore =
      reading.grep === undefined
        ? since < log.end
        : log.read(since, log.end).includes(reading.grep);
    return {
      ...{ job: name, id, status, ready: status === 'running' ? isReady : undefined },
      // A handler may have told of a secret after the log had it.
      ...{ output: mask.text(output), since, at, more: isMore || undefined },
      ...{ dropped: dropped || undefined, result },
    };
  });

  const { output, since, more, at } = structured;
  const next = (place: number): string =>
    `${tools.output} ${JSON.stringify({ job: name, since: place, grep: reading.grep })}`;
  const state =
    isReady === undefined || status !== 'running'
      ? status
      : isReady
        ? 'running, and ready'
        : 'running, and not ready yet';
  const text = joined([
    `job ${name}${id ? ` (${id})` : ''}: ${state}`,
    result?.ok === false && status === 'failed' && problemText(result.error),
    dropped > 0 && `[… the ${dropped} oldest bytes were dropped …]`,
    reading.since < 0 && from > log.start && `[… for what came before: ${next(log.start)} …]`,
    output || (reading.grep === undefined ? '(no new output)' : '(no line matches)'),
    at?.[0] !== undefined && `(the first of these lines is at "since": ${at[0]})`,
    // What a handler or a flow returns is not in its log.
    result?.ok &&
      !more &&
      typeof result.data !== 'string' &&
      result.data !== null &&
      `data: ${JSON.stringify(result.data)}`,
    more
      ? `(there is more: ${next(since)})`
      : status === 'running' && `(to read on: ${next(since)}; to end it: ${tools.stop})`,
  ]);
  return {
    content: [{ type: 'text', text: text.slice(0, MOST_CHARACTERS) }],
    structuredContent: JSON.parse(JSON.stringify(structured)),
  };
}
