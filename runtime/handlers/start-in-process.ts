// A handler in a Node process of its own. That can be confined, can be stopped in a busy loop, ends
// alone on `process.exit`, and imports the module as it is now.
import { join } from 'node:path';
import { type CapabilityError, toError, toProblem } from '../base/errors';
import type { Host } from '../base/host';
import { launchOfProgram } from '../plan/launch';
import { interrupted } from '../process/child-tree';
import { type Ending, howItEnded, type Running } from '../process/running';
import { type StartOptions, startProcess } from '../process/start-process';
import { type HandlerCall, type HandlerLink, handlerFailure } from './call-handler';
import type { FromChild, ToChild } from './channel';
import { CLEAN_UP_MS } from './start-in-thread';

export interface ProcessSettings extends StartOptions, Pick<HandlerLink, 'onSecrets'> {
  /** What the handler sends to stdout goes to stderr. */
  keepsStdoutClear: boolean;
}

export function startInProcess(call: HandlerCall, host: Host, settings: ProcessSettings): Running {
  const { confinement, keepsStdoutClear, onSecrets } = settings;
  const program = join(host.frameworkRoot(), 'dist/handler-process.js');
  const env = { ...host.env, ...call.inheritance.env, ...confinement?.env };
  let last: Exclude<FromChild, { kind: 'secrets' }> | undefined;
  let stopReason: CapabilityError | undefined;
  let timer: NodeJS.Timeout | undefined;

  const running = startProcess(launchOfProgram(process.execPath, [program], env, host), host, {
    ...settings,
    onMessage(message) {
      const told = message as FromChild;
      if (told.kind === 'secrets') onSecrets(told.secrets);
      else last = told;
    },
  });
  const tell = (message: ToChild): void => running.send?.(message);
  tell({ kind: 'call', call, keepsStdoutClear });

  const judge = (ending: Ending): Partial<Ending> => {
    const failure = stopReason ?? ending.failure;
    if (failure) return { failure };
    if (last?.kind === 'data') return { returned: { data: last.data } };
    if (last) {
      const { stdout, stderr } = last.failure;
      const output = { stdout: Buffer.from(stdout), stderr: ending.stderr + stderr };
      return { failure: toError(last.failure), ...output };
    }
    if (ending.signal === 'SIGINT') return { failure: interrupted('SIGINT') };
    return { failure: handlerFailure(call, `${howItEnded(ending)}, and gave no result`) };
  };
  return {
    stop(reason) {
      if (stopReason || last) return;
      stopReason = reason;
      tell({ kind: 'stop', reason: toProblem(reason) });
      timer = setTimeout(() => running.stop(reason), CLEAN_UP_MS);
    },
    ended: running.ended.then((ending) => {
      clearTimeout(timer);
      return { ...ending, exitCode: null, signal: null, ...judge(ending) };
    }),
  };
}
