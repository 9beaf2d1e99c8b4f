import type { Outcome } from '../../base/api';
import { CapabilityError } from '../../base/errors';

/** For a call that has left a process behind which still holds its stdout. */
export function cutOff({ id }: Outcome, consequence = ''): CapabilityError {
  return new CapabilityError(
    'invalid_output',
    `the output of \`${id}\` was cut off${consequence}`,
    'make the command wait for what it starts, or send the output of that elsewhere',
  );
}
