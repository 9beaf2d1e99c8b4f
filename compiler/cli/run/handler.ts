// What `axf run` does around a project's handler, which shares its process.

import { CapabilityError, messageOf } from '../../../runtime/base/errors';
import type { HandlerRunner } from '../../../runtime/handlers/call-handler';
import { callHandler } from '../../../runtime/handlers/call-handler';
import { divertStdout } from '../../../runtime/handlers/divert-stdout';

let isDiverted = false;

/** `isOfFlow`: other steps share this process, and must not inherit the handler's variables. */
export function runnerOf(asJson: boolean, isOfFlow: boolean): HandlerRunner {
  return {
    run(call, link) {
      if (!isOfFlow) Object.assign(process.env, call.inheritance.env);
      if (asJson && !isDiverted) divertStdout();
      isDiverted = asJson;
      return new Promise((resolve, reject) => {
        const fail = (reason: string): void =>
          reject(
            new CapabilityError('handler_failed', `the handler \`${call.exportName}\` ${reason}`),
          );
        // Each handler of a flow adds its own pair.
        process.setMaxListeners(process.getMaxListeners() + 1);
        process.on('uncaughtException', (error) => fail(`failed: ${messageOf(error)}`));
        process.once('beforeExit', () => fail('returned a promise that never settled'));
        if (asJson || isOfFlow) {
          // Exiting would leave stdout without its one document, or a flow without its end.
          process.exit = (code) => {
            fail(`called process.exit(${code ?? ''})`);
            throw new Error('process.exit');
          };
        }
        callHandler(call, link).then(resolve, reject);
      });
    },
  };
}

const exit = process.exit.bind(process);

/** A handler may have left a timer or a socket open, or may still be running. */
export async function exitAfterHandler(exitCode: number): Promise<never> {
  await flush(process.stdout);
  await flush(process.stderr);
  return exit(exitCode);
}

function flush(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((done) => Object.getPrototypeOf(stream).write.call(stream, '', done));
}
