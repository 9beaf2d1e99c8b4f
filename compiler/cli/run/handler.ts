// What `axf run` does around a project's handler, which shares its process.
import type { HandlerRunner } from '../../../runtime/handlers/call-handler';
import {
  callOwningProcess,
  flushOutput,
  handlerFailure,
} from '../../../runtime/handlers/call-handler';
import { divertStdout } from '../../../runtime/handlers/divert-stdout';

let isDiverted = false;

/** `isOfFlow`: other steps share this process, and must not inherit the handler's variables. */
export function runnerOf(asJson: boolean, isOfFlow: boolean): HandlerRunner {
  return (call, link) => {
    if (!isOfFlow) Object.assign(process.env, call.inheritance.env);
    if (asJson && !isDiverted) divertStdout();
    isDiverted = asJson;
    return new Promise((resolve, reject) => {
      const fail = (reason: string): void => reject(handlerFailure(call, reason));
      if (asJson || isOfFlow) {
        // Exiting would leave stdout without its one document, or a flow without its end.
        process.exit = (code) => {
          fail(`called process.exit(${code ?? ''})`);
          throw new Error('process.exit');
        };
      }
      callOwningProcess(call, link).then(resolve, reject);
    });
  };
}

const exit = process.exit.bind(process);

/** A handler may have left a timer or a socket open, or may still be running. */
export async function exitAfterHandler(exitCode: number): Promise<never> {
  await flushOutput();
  return exit(exitCode);
}
