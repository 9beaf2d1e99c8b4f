import type { Failure } from '../base/api';
import { type CapabilityError, commandOf, toError } from '../base/errors';
import { printable } from '../base/text';

const LONGEST_COMMAND = 500;
const MOST_LINES = 10;
const LONGEST_TAIL = 2000;

/**
 * A failure as the error of a call. Its message is all that most logs show, so that has the command
 * and the end of stderr. Its stack starts at the caller of `thrower`.
 */
export function errorOf(
  failure: Failure,
  thrower?: (...args: never[]) => unknown,
): CapabilityError {
  const command = commandOf(failure.error);
  const { stripVTControlCharacters } = process.getBuiltinModule('node:util');
  const tail = stripVTControlCharacters(failure.stderr.slice(-LONGEST_TAIL))
    .trimEnd()
    .split(/\r?\n/)
    .slice(-MOST_LINES);
  const details = [
    command &&
      `$ ${command.length > LONGEST_COMMAND ? `${command.slice(0, LONGEST_COMMAND)}…` : command}`,
    ...(command === undefined ? [] : tail),
  ].flatMap((line) => (line ? `\n  ${printable(line).toWellFormed()}` : []));
  const error = toError({
    ...failure,
    error: { ...failure.error, message: failure.error.message + details.join('') },
  });
  if (thrower) Error.captureStackTrace(error, thrower);
  return error;
}
