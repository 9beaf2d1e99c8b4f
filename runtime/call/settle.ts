import type { Failure, Outcome, Success } from '../base/api';
import { CapabilityError, toFailure } from '../base/errors';
import { MAX_OUTPUT_BYTES, outputTooLarge } from '../process/capture';
import type { Ending } from '../process/running';
import type { CallContext } from './context';
import type { InvokeOptions } from './options';
import { checkOutput, parseOutput } from './output';
import type { PreparedCall } from './prepare';

/** The last step of a call: judges how its work ended by the manifest, and reports the result. */
export function settle(call: PreparedCall, ending: Ending): Outcome {
  const { entry, context, options } = call;
  let outcome: Outcome;
  try {
    outcome = successOf(call, ending);
  } catch (error) {
    outcome = failureOf(error, entry.capability.id, context, options, ending);
  }
  options.onEvent?.({ type: 'finished', outcome });
  return outcome;
}

/** What was thrown as a result: with the front end's hint, what the work printed, and no secret. */
export function failureOf(
  thrown: unknown,
  id: string | null,
  { mask }: Pick<CallContext, 'mask'>,
  { hints }: Pick<InvokeOptions, 'hints'>,
  ending?: Ending,
): Failure {
  const failure = toFailure(thrown, id, hints);
  const { code, message, hint } = failure.error;
  const { exitCode, signal, stdout, stderr } = ending ?? failure;
  return {
    ...failure,
    error: {
      code,
      message: mask.text(message),
      ...(hint !== undefined && { hint: mask.text(hint) }),
    },
    exitCode,
    // The signal that made axf stop the work says more than the one that axf then sent it.
    signal: failure.signal ?? signal,
    stdout: mask.text(stdout),
    stderr: mask.text(stderr),
  };
}

function successOf({ entry, options }: PreparedCall, ending: Ending): Success {
  const { id, successExitCodes } = entry.capability;
  const { failure, returned, exitCode, signal, stdout, stderr } = ending;
  if (failure) throw failure;
  if (returned) {
    const limit = options.maxOutputBytes ?? MAX_OUTPUT_BYTES;
    if (Buffer.byteLength(JSON.stringify(returned.data)) > limit) throw outputTooLarge(limit);
    return { ok: true, id, data: checkOutput(entry, returned.data), exitCode: 0, stderr };
  }
  if (exitCode === null || !successExitCodes.includes(exitCode)) {
    const how = exitCode === null ? `was killed by ${signal}` : `exited with code ${exitCode}`;
    throw new CapabilityError('command_failed', `\`${id}\` ${how}`);
  }
  const data = options.inheritStdio
    ? undefined
    : checkOutput(entry, parseOutput(entry.capability, stdout));
  return { ok: true, id, data, exitCode, stderr };
}
