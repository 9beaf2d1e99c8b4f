import { usageError } from '../../../runtime/base/errors';
import type { Capability } from '../../../runtime/catalog/capability';
import { usageLine } from '../describe/arguments';
import { markdownCode, markdownText } from './markdown';

export const AGENTS_FILE = 'AGENTS.md';

const START = '<!-- axf:start -->';
const END = '<!-- axf:end -->';
/** An agent reads this file at the start of every task, so the block stays short. */
const MOST_LISTED = 30;

export function renderAgentsBlock(capabilities: readonly Capability[]): string {
  const active = capabilities.filter((one) => one.lifecycleState === 'active' && !one.private);
  const recommended = active.filter(({ recommendedFor }) => recommendedFor.length > 0);
  const listed = (active.length <= MOST_LISTED ? active : recommended).slice(0, MOST_LISTED);
  const lines = listed.map((one) => {
    const notes = [
      one.sideEffects,
      ...one.recommendedFor,
      ...(one.service ? ['runs until stopped'] : []),
      ...(one.policies.includes('require_confirmation') ? ['a person must approve'] : []),
    ];
    return `- ${markdownCode(usageLine(one))}: ${markdownText(one.summary)} (${notes.join(', ')})`;
  });
  return [
    START,
    '## Commands',
    '',
    "This repository's commands are declared with axf. Run them through it (`node_modules/.bin/axf` if it is not on PATH).",
    '`axf list --search "<what you want>"` finds one, `axf run <path> --help` shows its arguments, and `--json` gives a',
    'structured result. `axf docs --agents` rewrites this block.',
    '',
    ...lines,
    ...(listed.length < active.length
      ? [`- ${active.length - listed.length} more: see \`axf list\``]
      : []),
    END,
  ].join('\n');
}

/** `text` with its marked block replaced, or with the block added at the end. All else is kept. */
export function withAgentsBlock(text: string, block: string): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const fitted = block.replaceAll('\n', lineEnd);
  const linesOf = (mark: string): RegExpExecArray[] => [
    ...text.matchAll(new RegExp(`(?<=^\\uFEFF?[ \\t]*)${mark}(?=[ \\t]*$)`, 'gm')),
  ];
  const [starts, ends] = [linesOf(START), linesOf(END)];
  if (starts.length + ends.length === 0) {
    const gap = text === '' ? '' : lineEnd.repeat(text.endsWith('\n') ? 1 : 2);
    return text + gap + fitted + lineEnd;
  }
  const [start, end] = [starts[0]?.index ?? -1, ends[0]?.index ?? -1];
  if (starts.length !== 1 || ends.length !== 1 || end < start) {
    throw usageError(
      `${AGENTS_FILE} must have one \`${START}\` line and, after it, one \`${END}\` line`,
      'correct or remove the marks',
    );
  }
  return text.slice(0, start) + fitted + text.slice(end + END.length);
}
