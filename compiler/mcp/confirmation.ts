// Confirmation takes two rounds: the call returns a question and a token, and the client repeats
// the call with its person's answer. For older clients the SDK makes the rounds by elicitation.
import type { InputRequiredResult } from '@modelcontextprotocol/server';
import { isObject } from '../../runtime/base/json-value';
import { promptsOf } from '../../runtime/call/authorise';
import type { Outline, PreparedCall } from '../../runtime/call/prepare';
import { describeCall } from '../catalog/describe/call';
import { shorten } from '../catalog/describe/shorten';
import type { McpRequest } from './call';

const PATIENCE_MS = 10 * 60_000;
const MOST_WAITING = 100;

/** By token. It is random and holds nothing, so a client can neither forge nor edit one. */
const waiting = new Map<string, { subject: string; expires: number }>();

export class Confirmation {
  /** Set when the person has yet to be asked about this very call. */
  question: InputRequiredResult | undefined;
  readonly #askedAbout: string | undefined;

  /** Spends the request's token, whatever becomes of the call. */
  constructor(private readonly request: McpRequest) {
    const token = `${request.requestState()}`;
    const asked = waiting.get(token);
    waiting.delete(token);
    this.#askedAbout = asked && asked.expires > Date.now() ? asked.subject : undefined;
  }

  isApproved(call: PreparedCall): boolean {
    // All that decides what runs, so other arguments or a rebuilt manifest ask again.
    const subject = JSON.stringify([subjectOf(call), call.context.ceiling]);
    const answer = this.request.inputResponses?.confirm;
    if (subject === this.#askedAbout && isObject(answer))
      return (
        answer.action === 'accept' && isObject(answer.content) && answer.content.confirm === true
      );

    const token = crypto.randomUUID();
    waiting.set(token, { subject, expires: Date.now() + PATIENCE_MS });
    if (waiting.size > MOST_WAITING) waiting.delete(waiting.keys().next().value as string);
    this.question = questionAbout(call, token);
    return false;
  }
}

function questionAbout(call: PreparedCall, token: string): InputRequiredResult {
  const { id, sideEffects, summary } = call.entry.capability;
  const message = [
    `Run ${id} (side effects: ${sideEffects})?`,
    shorten(summary, 300),
    describeCall(call),
    ...promptsOf(call),
  ].join('\n');
  // A form without a field is one that some clients accept unseen.
  const confirm = { type: 'boolean', title: 'Run it', default: false } as const;
  return {
    resultType: 'input_required',
    requestState: token,
    inputRequests: {
      confirm: {
        method: 'elicitation/create',
        params: {
          mode: 'form',
          message,
          requestedSchema: { type: 'object', properties: { confirm }, required: ['confirm'] },
        },
      },
    },
  };
}

function subjectOf({ entry, args, work, outline }: PreparedCall): unknown {
  const ofStep = (step: Outline): unknown =>
    'call' in step ? subjectOf(step.call) : step.steps.map(ofStep);
  return [
    entry.capability,
    args,
    work.kind === 'process' && work.launch.plan,
    Object.values(outline ?? {})
      .flat()
      .map(ofStep),
  ];
}
