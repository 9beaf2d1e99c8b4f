import type { Readable } from 'node:stream';
import type { Outcome } from '../base/api';
import { deprecationNotice } from '../catalog/capability';
import { startBuiltIn } from '../handlers/built-ins';
import { startModule } from '../handlers/start-module';
import type { Running } from '../process/running';
import { startProcess } from '../process/start-process';
import type { AuthorisedCall } from './authorise';
import { aborted, watchCancellation } from './cancel';
import { settle } from './settle';

/** A call that has started. */
export interface CallHandle {
  /** Tells this call from the others that this process has started. */
  callId: number;
  /** Null for a handler, and for a process that was given this one's streams. */
  stdout: Readable | null;
  stderr: Readable | null;
  /** Ends the work, and resolves to the result. */
  stop(): Promise<Outcome>;
  /** It never rejects. */
  result: Promise<Outcome>;
}

let lastCallId = 0;

/** The second step of a call: starts its work, and stops that on a timeout or an abort. */
export function start(call: AuthorisedCall): CallHandle {
  const {
    entry: { capability },
    context,
    options,
  } = call;
  const callId = ++lastCallId;
  if (capability.lifecycleState === 'deprecated')
    options.onEvent?.({ type: 'warning', message: deprecationNotice(capability) });
  options.onEvent?.({ type: 'started', callId });

  const running = startWork(call);
  const stopWatching = watchCancellation(
    context.signal,
    options.timeoutMs ?? capability.timeoutMs,
    running.stop,
  );
  const result = running.ended.then((ending) => {
    stopWatching();
    return settle(call, ending);
  });
  return {
    callId,
    stdout: running.stdout ?? null,
    stderr: running.stderr ?? null,
    stop() {
      running.stop(aborted());
      return result;
    },
    result,
  };
}

function startWork({ work, args, context, options }: AuthorisedCall): Running {
  switch (work.kind) {
    case 'process':
      return startProcess(work.launch, context.host, {
        ...options,
        onOutput: (stream, text) => options.onEvent?.({ type: 'output', stream, text }),
      });
    case 'module':
      return startModule(work, args, context.host, options.handlerRunner?.(context));
    case 'built-in':
      return startBuiltIn(work, args);
  }
}
