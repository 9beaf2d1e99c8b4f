// One call from a script, from its options to its result.
import type { Outcome } from '../base/api';
import { CapabilityError, messageOf, toFailure } from '../base/errors';
import type { AnyCallOptions } from '../base/wrapper-types';
import type { CallContext } from '../call/context';
import type { CallEvent, InvokeOptions } from '../call/options';
import type { Capability, Entry } from '../catalog/capability';
import { invoke } from '../flow/invoke';
import type { StreamName } from '../process/running';
import type { ReadEntry } from './entries';
import { WRAPPER_HINTS } from './hints';
import type { Redirection } from './streams/redirection';
import type { SpoolOutlet } from './streams/spool';
import { warn } from './warn';

/** What all the wrappers of one `createCapabilities` share. */
export interface Setting {
  readEntry: ReadEntry;
  contextFor(options: AnyCallOptions | undefined): CallContext;
  intercept: InvokeOptions['intercept'];
}

/** How a job follows and stops its call. */
export interface JobLink {
  signal: AbortSignal;
  outlets: Record<StreamName, SpoolOutlet>;
  onCapability(capability: Capability): void;
  onEvent(event: CallEvent): void;
}

/** It never rejects. */
export type Attempt = (args?: unknown, options?: AnyCallOptions, job?: JobLink) => Promise<Outcome>;

const CALLBACKS = { stdout: 'onStdout', stderr: 'onStderr' } as const;

export function attemptOf(
  id: string | null,
  open: (projectRoot: string) => Entry,
  setting: Setting,
): Attempt {
  return async (args, options, job) => {
    const usesStreams = job ?? options?.stdin ?? options?.stdout ?? options?.stderr ?? undefined;
    // Loaded on use: most calls only capture.
    const redirection =
      usesStreams === undefined
        ? undefined
        : new (
            require('./streams/redirection') as typeof import('./streams/redirection')
          ).Redirection();
    let entry: Entry | undefined;
    let outcome: Outcome;
    try {
      redirection?.open(options ?? {}, job?.outlets ?? {});
      const context = setting.contextFor(options);
      entry = open(context.host.projectRoot);
      job?.onCapability(entry.capability);
      const invokeOptions = invokeOptionsOf(options, context, setting);
      if (redirection) addStreams(invokeOptions, entry.capability, context, redirection, job);
      outcome = await invoke(entry, args, context, invokeOptions);
    } catch (error) {
      outcome = toFailure(error, id, WRAPPER_HINTS);
    }
    return redirection ? redirection.close(outcome, entry?.capability) : outcome;
  };
}

function addStreams(
  options: InvokeOptions,
  capability: Capability,
  context: CallContext,
  redirection: Redirection,
  job: JobLink | undefined,
): void {
  const { onEvent, intercept } = options;
  context.signals.push(redirection.signal, ...(job ? [job.signal] : []));
  options.streams = redirection.streams;
  options.usesStreams = true;
  options.awaitsReady = job !== undefined;
  options.onEvent = (event) => {
    if (event.type === 'started' && !intercept) redirection.begin();
    job?.onEvent(event);
    onEvent?.(event);
  };
  if (!intercept) return;
  // The first call that it is given is the script's own, and the rest are its steps.
  let isOwn = true;
  options.intercept = (call, next) => {
    if (!isOwn) return intercept(call, next);
    isOwn = false;
    return redirection.around(capability, (counted) => intercept(call, counted), next);
  };
}

/** Only the documented options pass, so a caller cannot grant itself more. */
export function invokeOptionsOf(
  options: AnyCallOptions | undefined,
  { host }: CallContext,
  { readEntry, intercept }: Setting,
): InvokeOptions {
  const { timeoutMs, confirm, env, maxOutputBytes, rerun } = options ?? {};
  const wantsOutput = Boolean(options?.onStdout ?? options?.onStderr);
  const onEvent = (event: CallEvent): void => {
    if (event.type === 'warning') warn(event.message);
    if (event.type !== 'output') return;
    const callback = CALLBACKS[event.stream];
    try {
      options?.[callback]?.(event.text);
    } catch (error) {
      throw new CapabilityError('aborted', `${callback} threw: ${messageOf(error)}`);
    }
  };
  return {
    timeoutMs,
    confirm,
    env,
    maxOutputBytes,
    onEvent,
    intercept,
    rerun,
    wantsOutput,
    usesStreams: wantsOutput,
    openEntry: (id) => readEntry(id, host.projectRoot),
    hints: WRAPPER_HINTS,
  };
}
