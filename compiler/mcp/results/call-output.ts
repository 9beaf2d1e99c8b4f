// What a call prints, gathered from its events: for its result, or for the log of its job.
import type { Outcome } from '../../../runtime/base/api';
import type { Mask } from '../../../runtime/call/mask';
import type { CallEvent, StepInfo } from '../../../runtime/call/options';
import { outputText } from './result';
import { Transcript } from './transcript';

export interface CallOutput {
  onEvent(event: CallEvent): void;
  /** All of it so far. */
  text(): string;
}

function inMemory(mask: Mask): { transcript: Transcript; text(): string } {
  const parts: string[] = [];
  const transcript = new Transcript(mask, (text) => parts.push(text));
  return {
    transcript,
    text() {
      transcript.flush();
      return parts.join('');
    },
  };
}

function verdictOf(outcome: Outcome): string {
  return outcome.ok ? (outcome.skipped ? 'skipped' : 'ok') : outcome.error.code;
}

/** For a flow, each step's output comes whole, under a heading. */
export function gatherOutput(mask: Mask): CallOutput {
  const own = inMemory(mask);
  const steps = new Map<StepInfo, ReturnType<typeof inMemory>>();
  return {
    onEvent(event) {
      if (event.type === 'output') {
        if (event.step && !steps.has(event.step)) steps.set(event.step, inMemory(mask));
        ((event.step && steps.get(event.step)) ?? own).transcript.add(event.stream, event.text);
      } else if (event.type === 'step-finished') {
        const { step, outcome } = event;
        const printed = steps.get(step)?.text() ?? '';
        steps.delete(step);
        const output = outputText(outcome, mask, step.isProcess ? printed : undefined).trimEnd();
        own.transcript.add('', `[${step.name}] ${verdictOf(outcome)}\n${output && `${output}\n`}`);
      }
    },
    text: own.text,
  };
}

/** For a flow, each line has its step's name in front, since steps may print at once. */
export function logOutput(event: CallEvent, transcript: Transcript, mask: Mask): void {
  if (event.type !== 'output' && event.type !== 'step-finished') return;
  const prefix = event.step && !event.step.isOwn ? `[${event.step.name}] ` : '';
  if (event.type === 'output') {
    transcript.add(event.stream, event.text, prefix);
  } else if (prefix) {
    const { step, outcome } = event;
    // What a handler prints has come already, but not what it returns.
    const data = step.isProcess ? '' : outputText({ ...outcome, stderr: '' }, mask);
    transcript.flush(prefix);
    transcript.add('', `${data && `${data.trimEnd()}\n`}${verdictOf(outcome)}\n`, prefix);
  }
}
