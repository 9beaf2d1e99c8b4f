// Making a long result fit, with a way to the rest.
import type { Outcome, StepResult } from '../../../runtime/base/api';

/** Clients cut a longer result themselves, and lose its end, where the verdict usually is. */
export const MOST_CHARACTERS = 30_000;
const MOST_STEPS = 40;

/** Where the whole of a long result is. */
export interface Kept {
  job: string | undefined;
  /** Null when it could not be saved in one. */
  file: string | null;
  /** How to get at it, in words. */
  note: string;
}

/** The head and the tail of `text`, with a line between them that says what is missing. */
export function cutToFit(text: string, room: number, { note }: Kept): string {
  if (text.length <= room) return text;
  const marker = (count: number): string => `\n[… ${count} characters cut; ${note} …]\n`;
  const half = Math.max(1, Math.floor((room - marker(text.length).length) / 2));
  return (text.slice(0, half) + marker(text.length - 2 * half) + text.slice(-half)).toWellFormed();
}

/** Calls `make` with less and less room, until its value fits as JSON, where one character can take six. */
export function fitted<Value>(most: number, make: (room: number) => Value): Value {
  for (let room = most; ;) {
    const value = make(room);
    const { length } = JSON.stringify(value);
    if (length <= most || room < 100) return value;
    room = Math.floor(Math.min(room - 50, (room * most) / length));
  }
}

/** The streams share the room, so that a long stdout cannot push out the error on stderr. */
export function cutOutcome(outcome: Outcome, room: number, kept: Kept): Outcome {
  const cut = (text: string, most: number): string => cutToFit(text, most, kept);
  const steps = outcome.steps && {
    steps: fewSteps(outcome.steps, Math.min(MOST_STEPS, room / 500)),
  };
  const share = (output: string, most: number): [output: string, stderr: string] => {
    const stderr = cut(outcome.stderr, Math.max(most / 2, most - output.length));
    return [cut(output, most - stderr.length), stderr];
  };
  if (outcome.ok) {
    const whole = typeof outcome.data === 'string' ? outcome.data : JSON.stringify(outcome.data);
    const [data, stderr] = share(whole, room);
    return { ...outcome, ...steps, data: data === whole ? outcome.data : data, stderr };
  }
  // A message or hint can quote a caller's value or a handler's error, of any length.
  const error = { ...outcome.error, message: cut(outcome.error.message, room / 4) };
  if (error.hint) error.hint = cut(error.hint, room / 4);
  const [stdout, stderr] = share(outcome.stdout, room - JSON.stringify(error).length);
  return { ...outcome, ...steps, error, stdout, stderr };
}

/** At most `most` steps, in their own order. The failed ones are the last to be dropped. */
function fewSteps(steps: StepResult[], most: number): StepResult[] {
  const failed = steps.filter(({ status }) => status === 'failed');
  const chosen = new Set([...new Set([...failed, ...steps])].slice(0, Math.ceil(most)));
  return steps.filter((step) => chosen.has(step));
}
