import type { Failure, Outcome, Success } from '../base/api';
import type { Hints } from '../base/errors';
import { CapabilityError, noteCommand, toFailure } from '../base/errors';
import { shellLine } from '../base/shell-line';
import { DRAIN_LIMIT_MS, MAX_OUTPUT_BYTES, outputTooLarge } from '../process/capture';
import { type Ending, howItEnded } from '../process/running';
import { sandbox } from './confinement';
import { Mask } from './mask';
import { checkOutput, parseOutput } from './output';
import type { PreparedCall } from './prepare';

/** The last step of a call: judges how its work ended by the manifest, and reports the result. */
export function settle(call: PreparedCall, ended: Ending): Outcome {
  const { entry, context, options } = call;
  const ending = ended.tails?.length ? withSafeTails(ended, context.mask) : ended;
  let outcome: Outcome;
  try {
    outcome = successOf(call, ending);
  } catch (error) {
    outcome = failureOf(error, entry.capability.id, context.mask, options.hints, ending);
  }
  if (outcome.ok && ending.isReplayed) outcome.skipped = true;
  if (call.confinement) {
    outcome.confined = true;
    const cwd = call.work.kind === 'process' ? call.work.launch.plan.cwd : context.host.cwd;
    if (!outcome.ok)
      outcome.error = sandbox().explained(outcome, call.confinement, context.host, cwd);
  }
  if (!outcome.ok && call.work.kind === 'process') {
    const { plan, argv } = call.work.launch;
    noteCommand(
      outcome.error,
      shellLine([plan.command, ...argv].map((word) => context.mask.text(word))),
    );
  }
  if (ending.isCutOff) {
    const message = `the output of \`${entry.capability.id}\` was cut off: a process that it left running still held it ${DRAIN_LIMIT_MS} ms after its exit`;
    options.onEvent?.({ type: 'warning', message });
    outcome.truncated = true;
  }
  if (ending.tails?.length) outcome.truncated = true;
  options.onEvent?.({ type: 'finished', outcome });
  return outcome;
}

function withSafeTails({ stdout, stderr, ...ending }: Ending, mask: Mask): Ending {
  return {
    ...ending,
    stdout: ending.tails?.includes('stdout') ? Buffer.from(mask.tail(`${stdout}`)) : stdout,
    stderr: ending.tails?.includes('stderr') ? mask.tail(stderr) : stderr,
  };
}

/** What was thrown as a result: with the front end's hint, what the work printed, and no secret. */
export function failureOf(
  thrown: unknown,
  id: string | null,
  mask: Mask = new Mask(),
  hints: Hints,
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
    stdout: mask.text(`${stdout}`),
    stderr: mask.text(stderr),
  };
}

function successOf({ entry, context, options }: PreparedCall, ending: Ending): Success {
  const { id, successExitCodes } = entry.capability;
  const { failure, returned, exitCode, stdout } = ending;
  if (failure) throw failure;
  const stderr = context.mask.text(ending.stderr);
  if (returned) {
    const limit = options.maxOutputBytes ?? MAX_OUTPUT_BYTES;
    if (Buffer.byteLength(JSON.stringify(returned.data)) > limit) throw outputTooLarge(limit);
    return { ok: true, id, data: checkOutput(entry, returned.data), exitCode: 0, stderr };
  }
  if (exitCode === null || !successExitCodes.includes(exitCode))
    throw new CapabilityError('command_failed', `\`${id}\` ${howItEnded(ending)}`);
  if (options.inheritStdio || ending.isStdoutKept === false)
    return { ok: true, id, data: undefined, exitCode, stderr };
  if (options.leavesOutputUnread) return { ok: true, id, data: `${stdout}`, exitCode, stderr };
  const warn = (message: string): void => options.onEvent?.({ type: 'warning', message });
  const data = checkOutput(
    entry,
    parseOutput(entry.capability, stdout, options.repairsText ? warn : undefined),
  );
  return { ok: true, id, data, exitCode, stderr };
}
