// The program of a handler that has a process of its own. It makes one call, and exits.
import { errorFrom, toFailure } from '../base/errors';
import { callOwningProcess, flushOutput } from './call-handler';
import type { FromChild, ToChild } from './channel';
import { divertStdout } from './divert-stdout';
import { startInThread } from './start-in-thread';

// The handler and its libraries must not take this process for one that they have forked.
const send = (process.send as NonNullable<typeof process.send>).bind(process);
process.send = undefined;
const exit = process.exit.bind(process);

function tell(message: FromChild): Promise<unknown> {
  return new Promise((done) => send(message, undefined, undefined, done));
}

async function run({ call, keepsStdoutClear }: Extract<ToChild, { kind: 'call' }>): Promise<void> {
  if (keepsStdoutClear) divertStdout();
  const running = startInThread(call, {
    onSecrets: (secrets) => void tell({ kind: 'secrets', secrets }),
    reportsSignals: false,
    runner: callOwningProcess,
  });
  process.on('message', (message: ToChild) => {
    if (message.kind === 'stop') running.stop(errorFrom(message.reason));
  });
  // axf was killed, and can stop nothing any more.
  process.on('disconnect', () => exit(1));
  // So that a promise which can never settle ends the call.
  process.channel?.unref();

  const { failure, returned, stdout, stderr } = await running.ended;
  await tell(
    failure
      ? { kind: 'failure', failure: { ...toFailure(failure, null), stdout: `${stdout}`, stderr } }
      : { kind: 'data', data: returned?.data },
  );
  await flushOutput();
  exit(0);
}

process.once('message', run);
