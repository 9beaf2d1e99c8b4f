import { printable } from '../../../runtime/base/text';

/** A code span that stands apart, or else one word; each between the punctuation around it. */
const PIECE = /(?<!\S)(\(*)(?:`((?:(?!<!--)[^`])+)`|([^\s(]*\(\S*\)|\S+?))([).,;:]{0,3})(?!\S)/g;
/** Words that would need a backslash in the middle, or that GitHub links whatever is escaped. */
const NEEDS_CODE = [
  /[`\\]/,
  /\S[*~$]|[*~$]\S/,
  /(?<![\p{L}\d_])_|_(?![\p{L}\d_])/u,
  /\S@|@\S|#\d|:\/\/|www\.|:[\w+-]+:/i,
];
/** Brackets, a tag and an entity. */
const INLINE_MARKUP = /[[\]]|<(?=[^=])|(?<=<[^<>]*)>|&(?=#?\w+;)/g;
/** What would start a list, a heading, a quotation or a rule. */
const BLOCK_MARKUP = /^(?=[-+*](?: |$)|-[- ]*$|#+(?: |$)|>)|(?<=^\d+)(?=[.)](?: |$))/;

/**
 * Users' text as one line of Markdown with no link, tag, mention or markup other than code. Agents
 * read it raw, so only what Markdown would act on is changed, and `*.ts` becomes code, not `\*.ts`.
 */
export function markdownText(text: string, { inTable = false } = {}): string {
  const pieces = Array.from(text.matchAll(PIECE), ([whole, open, span, word = '', close]) => {
    if (span !== undefined)
      return open + markdownCode(span.replace(/[^\S ]+/g, ' '), { inTable }) + close;
    const shown = printable(whole);
    if (NEEDS_CODE.some((pattern) => pattern.test(shown)))
      return open + markdownCode(word, { inTable }) + close;
    const escaped = shown.replace(INLINE_MARKUP, '\\$&');
    return inTable ? escaped.replaceAll('|', '\\|') : escaped;
  });
  return pieces.join(' ').replace(BLOCK_MARKUP, '\\');
}

/** A code span. In a table cell a `|` must be escaped even there. */
export function markdownCode(text: string, { inTable = false } = {}): string {
  const line = printable(text).replaceAll('\n', '\\n') || ' ';
  // Renderers disagree about a `|` after a backslash, so that one goes between two spans.
  if (inTable && line.includes('\\|'))
    return line
      .split(/(?<=\\)\|/)
      .map((part) => part && markdownCode(part, { inTable }))
      .join('\\|');
  const ticks = '`'.repeat(longestBacktickRun(line) + 1);
  const padded = /^`|`$/.test(line) ? ` ${line} ` : line;
  return `${ticks}${inTable ? padded.replaceAll('|', '\\|') : padded}${ticks}`;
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
