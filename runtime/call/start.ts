import type { Readable } from 'node:stream';
import type { Outcome } from '../base/api';
import { asCapabilityError } from '../base/errors';
import { deprecationNotice } from '../catalog/capability';
import { startBuiltIn } from '../handlers/built-ins';
import type { Running } from '../process/running';
import { startProcess } from '../process/start-process';
import type { AuthorisedCall } from './authorise';
import { aborted, watchCancellation } from './cancel';
import { sandbox } from './confinement';
import { inheritanceOf } from './context';
import type { OutputFollower } from './follow-output';
import { followOutput } from './follow-output';
import { settle } from './settle';

/** A call that has started. */
export interface CallHandle {
  /** Null for a handler, and for a process that was given this one's streams. */
  stdout: Readable | null;
  stderr: Readable | null;
  /** Ends the work, and resolves to the result. */
  stop(): Promise<Outcome>;
  /** It never rejects. */
  result: Promise<Outcome>;
}

/**
 * The second step of a call: starts its work, and stops that on a timeout or an abort. `watch` may
 * follow the work, and have a say in how it has ended.
 */
export function start(
  call: AuthorisedCall,
  watch = (running: Running): Running => running,
): CallHandle {
  const {
    entry: { capability },
    context,
    options,
  } = call;
  if (capability.lifecycleState === 'deprecated')
    options.onEvent?.({ type: 'warning', message: deprecationNotice(capability) });
  if (context.sandbox.isRequired && !call.confinement && call.work.kind !== 'built-in')
    options.onEvent?.({ type: 'warning', message: sandbox().unconfinedNotice(capability) });
  options.onEvent?.({ type: 'started', isConfined: call.confinement !== undefined });

  const follower = options.wantsOutput
    ? followOutput(context.mask, (stream, text) =>
        options.onEvent?.({ type: 'output', stream, text }),
      )
    : undefined;
  const running = watch(startWork(call, follower));
  const stopWatching = watchCancellation(
    context.signals,
    options.timeoutMs ?? capability.timeoutMs,
    running.stop,
  );
  const result = running.ended.then((ending) => {
    stopWatching();
    try {
      follower?.end();
    } catch (error) {
      ending.failure ??= asCapabilityError(error);
    }
    return settle(call, ending);
  });
  return {
    stdout: running.stdout ?? null,
    stderr: running.stderr ?? null,
    stop() {
      running.stop(aborted());
      return result;
    },
    result,
  };
}

function startWork(
  { entry, work, args, confinement, context, options }: AuthorisedCall,
  follower?: OutputFollower,
): Running {
  const { outputModes, outputSchema } = entry.capability;
  const isPlainText = `${outputModes}` === 'text' && !outputSchema;
  const needsWholeStdout = !options.leavesOutputUnread && !isPlainText;
  const { onBytes } = options;
  const onOutput: typeof onBytes =
    onBytes && follower
      ? (stream, bytes) => {
          onBytes(stream, bytes);
          follower.push(stream, bytes);
        }
      : (onBytes ?? follower?.push);
  const settings = { ...options, confinement, needsWholeStdout, onOutput };
  switch (work.kind) {
    case 'process':
      return startProcess(work.launch, context.host, settings);
    case 'module':
      return modules().startModule(work, args, context.host, {
        ...settings,
        inheritance: inheritanceOf(context, entry.capability, confinement),
        onSecrets: (secrets) => context.mask.add(secrets),
      });
    case 'flow':
      throw new Error('the scheduler starts the steps of a flow, one by one');
    case 'built-in':
      return startBuiltIn(work, args);
  }
}

// Loaded on use: most capabilities are commands.
function modules(): typeof import('../handlers/start-module') {
  return require('../handlers/start-module');
}
