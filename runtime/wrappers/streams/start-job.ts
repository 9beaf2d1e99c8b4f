// What a wrapper's `.start()` returns.
import type { Readable } from 'node:stream';
import type { Outcome } from '../../base/api';
import { usageError } from '../../base/errors';
import type { AnyCallOptions, Job } from '../../base/wrapper-types';
import type { StreamName } from '../../process/running';
import type { Attempt } from '../attempt';
import { errorOf } from '../error-of';
import { cutOff } from './cut-off';
import { LineReader, lineIterators } from './line-reader';
import { Spool } from './spool';

export function startJob(
  attempt: Attempt,
  args: unknown,
  options: AnyCallOptions | undefined,
): Job {
  const controller = new AbortController();
  let isService = false;
  let wasStopped = false;
  // A job ends when its reader leaves, as with SIGPIPE in a shell. A service goes on.
  const onAbandoned = (): void => void (isService || controller.abort());
  const spools = { stdout: new Spool(onAbandoned), stderr: new Spool(() => {}) };
  const take = (name: StreamName): Readable => {
    // A script often names `stderr` beside `stdout`, and reads it afterwards or never.
    if (options?.[name] === undefined)
      return name === 'stdout' ? spools.stdout.take() : spools.stderr.offer();
    throw usageError(`the ${name} of this job is redirected, so it cannot be read too`);
  };

  let onReady = (): void => {};
  const result = attempt(args, options, {
    signal: controller.signal,
    outlets: { stdout: spools.stdout.outlet, stderr: spools.stderr.outlet },
    onCapability({ service }) {
      isService = service !== undefined;
      for (const spool of Object.values(spools)) spool.dropsOldest = isService;
    },
    onEvent({ type }) {
      if (type === (isService ? 'ready' : 'started')) queueMicrotask(() => onReady());
    },
  }).then((outcome) => {
    // A service has no other end than a stop.
    const isWhole = outcome.ok || (isService && wasStopped);
    const error = outcome.ok ? undefined : errorOf(outcome);
    spools.stdout.end(
      outcome.ok && outcome.truncated ? cutOff(outcome) : isWhole ? undefined : error,
    );
    spools.stderr.end();
    return outcome;
  });
  const ready = new Promise<void>((resolve, reject) => {
    onReady = resolve;
    result.then((outcome) => (outcome.ok ? resolve() : reject(errorOf(outcome))));
  });
  // A script that only awaits the result learns of a failure from that.
  ready.catch(() => {});

  const stop = (): Promise<Outcome> => {
    wasStopped = true;
    controller.abort();
    return result;
  };
  const reader = new LineReader();
  let isReading = false;
  async function* readLines(stream: Readable): AsyncGenerator<string, void> {
    if (isReading) throw usageError('another loop is reading the lines of this job');
    isReading = true;
    try {
      yield* reader.read(stream);
    } catch (error) {
      if (!wasStopped) throw error;
    } finally {
      isReading = false;
      if (isService) spools.stdout.putBack();
      else await stop();
    }
  }
  const job: Job = {
    ready,
    result,
    stop,
    get stdout() {
      return take('stdout');
    },
    get stderr() {
      return take('stderr');
    },
    lines() {
      const lines = readLines(take('stdout'));
      lineIterators.add(lines);
      return lines;
    },
    async [Symbol.asyncDispose]() {
      await stop();
    },
  };
  // Copying a job must not take its output.
  return Object.defineProperties(job, {
    stdout: { enumerable: false },
    stderr: { enumerable: false },
  });
}
