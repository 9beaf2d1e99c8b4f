import { CapabilityError } from '../../../runtime/base/errors';
import { Mask } from '../../../runtime/call/mask';
import type { Kept } from '../results/cut';
import { Job } from './job';

const MOST_RUNNING = 32;
const MOST_ENDED = 40;

/** The names of the two tools, which give way to a capability's. */
export interface JobToolNames {
  output: string;
  stop: string;
}

/** The jobs of one connection. */
export class JobList {
  /** Those that have ended are in the order in which they did. */
  readonly #byName = new Map<string, Job>();
  readonly #services = new Map<string, Job>();
  #count = 0;

  constructor(readonly toolNames: () => JobToolNames) {}

  all(): Job[] {
    return [...this.#byName.values()].filter(({ isAnnounced, isKept }) => isAnnounced || isKept);
  }

  /** `serviceKey` lets a second call find it. */
  add(id: string, mask: Mask, serviceKey?: string): Job {
    const running = [...this.#byName.values()].filter(({ status }) => status === 'running');
    if (running.length >= MOST_RUNNING)
      throw new CapabilityError(
        'too_many_jobs',
        `${MOST_RUNNING} jobs are running, which is the limit`,
        `wait for one to end, or end one with ${this.toolNames().stop}`,
      );
    const job = this.#newJob(id, mask);
    if (serviceKey !== undefined) this.#services.set(serviceKey, job);
    return job;
  }

  runningService(key: string): Job | undefined {
    const job = this.#services.get(key);
    return job?.signal.aborted ? undefined : job;
  }

  named(name: string): Job {
    const job = this.#byName.get(name);
    if (job) return job;
    throw new CapabilityError(
      'unknown_job',
      `there is no job \`${name.slice(0, 100)}\`; of those that have ended, the latest ${MOST_ENDED} are kept`,
      `call ${this.toolNames().output} with no job, to list them`,
    );
  }

  /** Takes note that a job has ended, and lets go of the oldest such. */
  retire(job: Job): void {
    for (const [key, one] of this.#services) if (one === job) this.#services.delete(key);
    this.#byName.delete(job.name);
    if (job.isAnnounced || job.isKept) this.#byName.set(job.name, job);
    else job.log.remove();
    const ended = [...this.#byName.values()].filter(({ status }) => status !== 'running');
    for (const old of ended.slice(0, -MOST_ENDED)) {
      this.#byName.delete(old.name);
      old.log.remove();
    }
  }

  /** Keeps a result that is too long as a job that has ended, so that any agent can read the rest. */
  keep(whole: string, id: string | null = null, status: 'ok' | 'failed' | 'stopped' = 'ok'): Kept {
    const job = this.#newJob(id, new Mask());
    job.log.append(whole);
    const file = job.log.save();
    job.isKept = true;
    job.finish(status);
    this.retire(job);
    if (file === null) return { job: undefined, file, note: 'the whole output could not be saved' };
    const { note } = this.wayTo(job);
    return { job: job.name, file, note: `the whole output is in ${file}, and ${note}` };
  }

  wayTo({ name }: Job): Kept {
    const call = `${this.toolNames().output} { "job": "${name}" }`;
    return { job: name, file: null, note: `${call} reads it, or with "grep" searches it` };
  }

  #newJob(id: string | null, mask: Mask): Job {
    const job = new Job(`j${++this.#count}`, id, mask);
    this.#byName.set(job.name, job);
    return job;
  }
}
