import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Outcome, Problem } from '../../runtime/base/api';
import { Mask } from '../../runtime/call/mask';
import type { CallEvent } from '../../runtime/call/options';
import { asJsonData } from '../../runtime/call/output';
import { cutToFit, MOST_CHARACTERS, type Overflow, saveOverflow } from './overflow';

interface Presentation {
  warning?: string | undefined;
  mask?: Mask | undefined;
  /** What each step of a flow printed. */
  stepOutputs?: string;
}

/** A message or hint can quote a caller's value or a handler's error, of any length. */
const MOST_PROBLEM_CHARACTERS = 8000;

export function textResult(whole: string): CallToolResult {
  const text =
    whole.length > MOST_CHARACTERS ? cutToFit(whole, MOST_CHARACTERS, saveOverflow(whole)) : whole;
  return { content: [{ type: 'text', text }] };
}

/**
 * Clients show the text or `structuredContent`, so each is the whole result. The second is what
 * `axf run --json` prints. Secrets go before anything is cut or saved.
 */
export function resultOf(
  raw: Outcome,
  { warning, mask, stepOutputs }: Presentation = {},
): CallToolResult {
  const outcome = forAgent(raw, mask ?? new Mask());
  const whole = stepOutputs ? flowText(outcome, stepOutputs, warning) : textOf(outcome, warning);
  const overflow = whole.length > MOST_CHARACTERS ? saveOverflow(whole) : undefined;
  const shown = overflow ? cutOutcome(outcome, overflow) : outcome;
  const text = overflow
    ? stepOutputs
      ? cutToFit(whole, MOST_CHARACTERS, overflow)
      : textOf(shown, warning)
    : whole;
  return {
    content: [{ type: 'text', text }],
    structuredContent: {
      ...shown,
      ...(warning && { warning }),
      ...(overflow && { truncated: true, fullOutput: overflow.file }),
    },
    ...(!outcome.ok && { isError: true }),
  };
}

/** An agent's `data` goes into a transcript, so it is masked too. The rest has been masked already. */
function forAgent(outcome: Outcome, mask: Mask): Outcome & { masked?: true } {
  if (!outcome.ok) return outcome;
  const plain = asJsonData(outcome.data);
  const data = mask.isEmpty ? plain : maskedData(outcome.data, mask);
  const isChanged = data !== plain && JSON.stringify(data) !== JSON.stringify(plain);
  return { ...outcome, data, ...(isChanged && { masked: true }) };
}

function maskedData(raw: unknown, mask: Mask): unknown {
  if (raw instanceof Uint8Array) return asJsonData(mask.bytes(raw));
  const data = mask.value(raw);
  // A secret that is itself JSON may have been parsed into parts, none of which is all of it.
  const text = typeof data === 'string' ? undefined : JSON.stringify(data);
  return text !== undefined && mask.text(text) !== text ? mask.text(text) : data;
}

function outputOf(outcome: Outcome): string {
  if (!outcome.ok) return outcome.stdout;
  if (outcome.skipped) return '(skipped, since its `unless` holds)';
  return typeof outcome.data === 'string' ? outcome.data : JSON.stringify(outcome.data);
}

function textOf(outcome: Outcome & { masked?: true }, warning: string | undefined): string {
  const output = outputOf(outcome);
  const parts = [
    warning && `warning: ${warning}`,
    !outcome.ok && problemText(outcome.error),
    output && (outcome.ok ? output : `stdout:\n${output}`),
    outcome.ok && outcome.exitCode !== 0 && `(exit code ${outcome.exitCode}, a success)`,
    outcome.masked && '(secrets in the output were masked as ***)',
    outcome.stderr && `stderr:\n${outcome.stderr}`,
  ].filter(Boolean);
  return parts.length > 0 ? parts.join('\n') : '(done, with no output)';
}

function problemText({ code, message, hint }: Problem): string {
  return `error[${code}]: ${message}${hint === undefined ? '' : `\nhelp: ${hint}`}`;
}

/** The streams share the room, so that a long stdout cannot push out the error on stderr. */
function cutOutcome(outcome: Outcome, overflow: Overflow): Outcome {
  const cut = (text: string, room: number): string => cutToFit(text, room, overflow);
  const output = outputOf(outcome);
  const share = (room: number): [output: string, stderr: string] => {
    const stderr = cut(outcome.stderr, Math.max(room / 2, room - output.length));
    return [cut(output, room - stderr.length), stderr];
  };
  const room = MOST_CHARACTERS - 1000;
  if (outcome.ok) {
    const [data, stderr] = share(room);
    return { ...outcome, data: data === output ? outcome.data : data, stderr };
  }
  const error = { ...outcome.error, message: cut(outcome.error.message, MOST_PROBLEM_CHARACTERS) };
  if (error.hint) error.hint = cut(error.hint, MOST_PROBLEM_CHARACTERS);
  const [stdout, stderr] = share(room - problemText(error).length);
  return { ...outcome, error, stdout, stderr };
}

/** The heading and the output of one step. */
export function stepSection(
  { step, outcome }: Extract<CallEvent, { type: 'step-finished' }>,
  mask = new Mask(),
): string {
  const shown = forAgent(outcome, mask);
  const parts = [
    outputOf(shown).trimEnd(),
    shown.stderr && `stderr:\n${shown.stderr.trimEnd()}`,
  ].filter(Boolean);
  return [`[${step.name}] ${outcome.ok ? 'ok' : outcome.error.code}`, ...parts, ''].join('\n');
}

/** The verdict comes first and the summary last, which are the parts that a cut leaves. */
function flowText(outcome: Outcome, stepOutputs: string, warning: string | undefined): string {
  const unfinished = (outcome.steps ?? []).filter(
    ({ status }) => status === 'not-run' || status === 'skipped',
  );
  return [
    warning && `warning: ${warning}`,
    !outcome.ok && problemText(outcome.error),
    stepOutputs.trimEnd(),
    ...unfinished.map(({ id, status }) => `${id}: ${status}`),
  ]
    .filter(Boolean)
    .join('\n');
}
