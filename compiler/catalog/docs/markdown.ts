import { oneLine, printable } from '../../../runtime/base/text';

/** Users' text as one line of Markdown that shows just that text: no markup, link, tag or mention. */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]{}|~!#$]|^[-+=]|(?<=^\d+)[.)]|:(?=\/\/|[\w+-]+:)|(?<=www)\./gi, '\\$&')
    .replace(/[&<>@]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A code span. In a table cell a `|` must be escaped even there. */
export function markdownCode(text: string, { inTable = false } = {}): string {
  const line = printable(text).replaceAll('\n', '\\n') || ' ';
  const ticks = '`'.repeat(longestBacktickRun(line) + 1);
  const padded = /^`|`$/.test(line) ? ` ${line} ` : line;
  return `${ticks}${inTable ? padded.replace(/(\\*)\|/g, '$1$1\\|') : padded}${ticks}`;
}

export function markdownBlock(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}${language}\n${printable(text)}\n${fence}`;
}

/** Cells are Markdown already. */
export function markdownTable(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
