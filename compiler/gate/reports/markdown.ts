import { own } from '../../../runtime/base/json-value';
import { markdownCode, markdownText } from '../../catalog/docs/markdown';
import { RULES, type Rule } from '../../diagnostics/rules';
import type { Finding, Verdict } from '../finding';
import { describeWaiver, verdict } from './summary';

/** Keeps a large change within what a pull request can show. Waivers are never cut. */
const MOST_LISTED = 50;

/** A pull-request summary. It leads with what callers can now do that they could not before. */
export function markdownReport(result: Verdict): string {
  const { diagnostics, against, catalog } = result;
  const grants = diagnostics.filter(({ code }) => own<Rule>(RULES, code)?.grants);
  const open = diagnostics.filter(({ waiver }) => !waiver);
  const at = (level: Finding['severity']): Finding[] =>
    open.filter(({ severity }) => severity === level);
  const grant = ({ code, message, capability = '' }: Finding): string => {
    const isWhole = code === 'arrives-active' || code === 'capability-released';
    const summary = isWhole ? own(catalog?.capabilities, capability)?.summary : undefined;
    return summary ? `${markdownText(message)}. ${markdownText(summary)}` : markdownText(message);
  };

  const blocks = [`## axf build ${verdict(result)}`];
  if (!catalog) blocks.push('The sources have errors, so the gate did not run.');
  if (against !== undefined) {
    blocks.push(`Compared with ${markdownCode(against)}.`, '### What callers can now do');
    blocks.push(
      grants.length > 0 ? list(grants.map(grant)) : 'Nothing that they could not before.',
    );
  }
  const section = (title: string, items: string[], limit?: number): void => {
    if (items.length > 0) blocks.push(`### ${title}`, list(items, limit));
  };
  section('Errors', at('error').map(problem));
  section('Waived', diagnostics.flatMap(waived), Infinity);
  section('Warnings', at('warning').map(problem));
  section(
    'Other changes',
    at('info')
      .filter(({ code }) => !own<Rule>(RULES, code)?.grants)
      .map(({ message }) => markdownText(message)),
  );
  return `${blocks.join('\n\n')}\n`;
}

function problem({ code, message, file, line, help }: Finding): string {
  return `**${code}** ${markdownText(message)}\n  - ${markdownCode(`${file}:${line}`)} ${markdownText(help)}`;
}

function waived({ code, message, waiver }: Finding): string[] {
  if (!waiver) return [];
  return [
    `**${code}** ${markdownText(message)}\n  - ${describeWaiver(waiver)}: ${markdownText(waiver.reason)}`,
  ];
}

function list(items: string[], limit = MOST_LISTED): string {
  const more =
    items.length > limit ? [`and ${items.length - limit} more, which \`--format text\` lists`] : [];
  return [...items.slice(0, limit), ...more].map((item) => `- ${item}`).join('\n');
}
