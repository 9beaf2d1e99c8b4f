import { printable } from '../../runtime/base/text';
import type { Diagnostic, Location, Severity } from './diagnostic';

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan';
export type Paint = (style: Style, text: string) => string;

export const SEVERITY_STYLES: Record<Severity, Style> = {
  error: 'red',
  warning: 'yellow',
  info: 'cyan',
};

/** One diagnostic with its source excerpt and fix, ending in a line break. */
export function formatDiagnostic(diagnostic: Diagnostic, paint: Paint = (_, text) => text): string {
  const { severity, code, message, help, related = [] } = diagnostic;
  const style = SEVERITY_STYLES[severity];
  const lines = [
    `${paint(style, `${severity}[${code}]`)}: ${paint('bold', inline(message))}`,
    ...locationLines(diagnostic, style, paint),
    ...related.flatMap((other) => [
      `  note: ${inline(other.message)}`,
      ...locationLines(other, 'cyan', paint),
    ]),
    `  ${paint('green', 'help')}: ${inline(help)}`,
  ];
  return `${lines.join('\n')}\n`;
}

export function inline(text: string): string {
  return printable(text).replaceAll('\n', '\\n');
}

function locationLines(
  { file, line, column, excerpt }: Location,
  style: Style,
  paint: Paint,
): string[] {
  const position = `  ${inline(file)}:${line}:${column}`;
  if (!excerpt) return [position];
  const { text, start, length } = excerpt;
  const shown = (part: string): string => printable(part).replaceAll('\t', '  ');
  const marks = '^'.repeat(Math.max(1, shown(text.slice(start, start + length)).length));
  return [
    position,
    `  ${paint('dim', `${line} │`)} ${shown(text)}`,
    `  ${paint('dim', `${' '.repeat(`${line}`.length)} │`)} ${' '.repeat(shown(text.slice(0, start)).length)}${paint(style, marks)}`,
  ];
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
