// A call's outcome as the result of a tool, written for a model.
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Outcome, Problem } from '../../../runtime/base/api';
import { Mask } from '../../../runtime/call/mask';
import { asJsonData } from '../../../runtime/call/output';
import { forPerson } from '../hints';
import { cutOutcome, cutToFit, fitted, type Kept, MOST_CHARACTERS } from './cut';
import { readable } from './readable';

/** Saves the whole of a result that is too long. */
export type Keep = (whole: string) => Kept;

export interface Presentation {
  keep: Keep;
  warning?: string | undefined;
  mask?: Mask | undefined;
  /** What a process or a flow printed, in the order in which it arrived. */
  transcript?: string | undefined;
  /** Whether the client will accept this `data` under the output schema that it was given. */
  fitsClient?(data: unknown, isMasked: boolean): boolean;
  /** The most characters; by default as many as clients take. */
  room?: number;
}

type Shown = Outcome & { masked?: true };

/** A short stderr is most likely the cause of a failure, so a cut never takes it. */
const SHORT_STDERR = 4000;

export function textResult(whole: string, keep: Keep): CallToolResult {
  const text =
    whole.length > MOST_CHARACTERS ? cutToFit(whole, MOST_CHARACTERS, keep(whole)) : whole;
  return { content: [{ type: 'text', text }] };
}

/**
 * Clients show the text or `structuredContent`, so each is the whole result. The second is what
 * `axf run --json` prints. Secrets go before anything is cut or saved.
 */
export function resultOf(raw: Outcome, presentation: Presentation): CallToolResult {
  const {
    keep,
    warning,
    mask = new Mask(),
    transcript,
    fitsClient,
    room = MOST_CHARACTERS,
  } = presentation;
  const shown = forAgent(raw, mask);
  const whole = textOf(shown, transcript && mask.text(transcript), warning);
  const isMisfit = shown.ok && fitsClient?.(shown.data, shown.masked === true) === false;
  const outcome = isMisfit ? { ...shown, data: JSON.stringify(shown.data) } : shown;
  const result = (text: string, structured: object): CallToolResult => ({
    content: [{ type: 'text', text }],
    structuredContent: { ...structured },
    ...(!outcome.ok && { isError: true }),
  });
  const complete = { ...outcome, ...(warning && { warning }) };
  if (whole.length <= room && JSON.stringify(complete).length <= room)
    return result(whole, complete);

  const kept = keep(whole);
  const structured = fitted(room, (most) => ({
    ...cutOutcome(outcome, most, kept),
    ...(warning && { warning: cutToFit(warning, most / 10, kept) }),
    ...{ truncated: true, fullOutput: kept.file, job: kept.job },
  }));
  const text = cutToFit(whole, room, kept);
  const isCauseCut = outcome.stderr.length <= SHORT_STDERR && !text.includes(outcome.stderr);
  const cause = isCauseCut && whole.length > room ? `\nstderr:\n${outcome.stderr}` : '';
  return result(cutToFit(whole, room - cause.length, kept) + cause, structured);
}

/** An agent's `data` goes into a transcript, so it is masked too. The rest has been masked already. */
function forAgent(outcome: Outcome, mask: Mask): Shown {
  // Masked again, since a colour code may have split a secret.
  const plain = (text: string): string => mask.text(readable(text));
  const stderr = plain(outcome.stderr);
  if (!outcome.ok) {
    const error = { ...forPerson(outcome.error), message: plain(outcome.error.message) };
    return { ...outcome, error, stdout: plain(outcome.stdout), stderr };
  }
  const isText = typeof outcome.data === 'string';
  const unmasked = isText ? readable(outcome.data as string) : asJsonData(outcome.data);
  const data = mask.isEmpty
    ? unmasked
    : isText
      ? plain(mask.text(outcome.data as string))
      : maskedData(outcome.data, mask);
  const isChanged = data !== unmasked && JSON.stringify(data) !== JSON.stringify(unmasked);
  return { ...outcome, data, stderr, ...(isChanged && { masked: true }) };
}

function maskedData(raw: unknown, mask: Mask): unknown {
  if (raw instanceof Uint8Array) return asJsonData(mask.bytes(raw));
  const data = mask.value(raw);
  // A secret that is itself JSON may have been parsed into parts, none of which is all of it.
  const text = typeof data === 'string' ? undefined : JSON.stringify(data);
  return text !== undefined && mask.text(text) !== text ? mask.text(text) : data;
}

/** What one command printed or returned, without its verdict. */
export function outputText(outcome: Outcome, mask: Mask, transcript?: string): string {
  return transcript ?? streamsOf(forAgent(outcome, mask));
}

function streamsOf(outcome: Outcome): string {
  const data = outcome.ok ? outcome.data : outcome.stdout;
  const output = typeof data === 'string' ? data : JSON.stringify(data);
  return joined([
    output && (outcome.ok ? output : `stdout:\n${output}`),
    outcome.stderr && `stderr:\n${outcome.stderr}`,
  ]);
}

/** The verdict comes first and a flow's summary last, which are the parts that a cut leaves. */
function textOf(
  outcome: Shown,
  transcript: string | undefined,
  warning: string | undefined,
): string {
  const unfinished = (outcome.steps ?? []).filter(
    ({ status }) => status === 'not-run' || status === 'skipped',
  );
  const isSkipped = outcome.ok && outcome.skipped;
  const isUnneeded = isSkipped && outcome.data === null && !transcript;
  return (
    joined([
      warning && `warning: ${warning}`,
      !outcome.ok && problemText(outcome.error),
      isUnneeded ? '(skipped, since its `unless` holds)' : (transcript ?? streamsOf(outcome)),
      isSkipped &&
        !isUnneeded &&
        '(skipped, since it is up to date; any output is that of its last run)',
      ...(isSkipped ? [] : unfinished).map(({ id, status }) => `${id}: ${status}`),
      outcome.ok && outcome.exitCode !== 0 && `(exit code ${outcome.exitCode}, a success)`,
      outcome.masked && '(secrets in the output were masked as ***)',
    ]) || '(done, with no output)'
  );
}

export function problemText({ code, message, hint }: Problem): string {
  return `error[${code}]: ${message}${hint === undefined ? '' : `\nhelp: ${hint}`}`;
}

/** Each part starts a line. */
export function joined(parts: (string | false | undefined)[]): string {
  return parts.reduce<string>(
    (text, part) =>
      part ? `${text}${text === '' || text.endsWith('\n') ? '' : '\n'}${part}` : text,
    '',
  );
}
