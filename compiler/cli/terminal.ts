import type { Failure } from '../../runtime/base/api';
import { printable } from '../../runtime/base/text';
import type { StreamName } from '../../runtime/process/running';
import type { Paint, Style } from '../diagnostics/text';

const COLOUR_CODES: Record<Style, number> = {
  bold: 1,
  dim: 2,
  red: 31,
  green: 32,
  yellow: 33,
  cyan: 36,
};

let hasWritten = false;

/** Ends the process at once, and so skips Node's own clean-up, unless output may still be on its way. */
export function exitIfSilent(exitCode: number): number {
  return hasWritten ? exitCode : process.exit(exitCode);
}

/** One of this process's streams, ready to be written to. */
export function outputStream(name: StreamName): NodeJS.WriteStream {
  hasWritten = true;
  return process[name].off('error', onWriteError).on('error', onWriteError);
}

function write(name: StreamName, text: string): void {
  const stream = outputStream(name);
  // The prototype's method, since `divertStdout` replaces the stream's own.
  Object.getPrototypeOf(stream).write.call(stream, text);
}

function onWriteError(error: NodeJS.ErrnoException): void {
  // A reader that has had enough, such as `head`, is no error.
  if (error.code === 'EPIPE' || error.code === 'EOF') process.exit();
  process.stderr.write(`error[system_error]: ${error.message}\n`);
  process.exit(process.exitCode || 1);
}

export function print(text: string): void {
  write('stdout', text);
}

export function printError(text: string): void {
  write('stderr', text);
}

export function printJson(value: unknown): void {
  print(`${JSON.stringify(value, null, 2)}\n`);
}

export function painter(name: StreamName = 'stdout'): Paint {
  const hasColour = process[name].isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return (style, text) =>
    hasColour && text !== '' ? `\x1b[${COLOUR_CODES[style]}m${text}\x1b[0m` : text;
}

export function printFailure(failure: Failure, asJson: boolean): void {
  if (asJson) {
    printJson(failure);
    return;
  }
  const { code, message, hint } = failure.error;
  const paint = painter('stderr');
  const help = hint === undefined ? '' : `  ${paint('green', 'help')}: ${printable(hint)}\n`;
  printError(`${paint('red', `error[${code}]`)}: ${printable(message)}\n${help}`);
}

/** Rows with aligned columns. `style` colours a cell after its width is known. */
export function table(
  rows: string[][],
  indent = '',
  style: (cell: string, column: number) => string = (cell) => cell,
): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
  const line = (row: string[]): string =>
    row
      .map(
        (cell, column) =>
          style(cell, column) +
          ' '.repeat(column < row.length - 1 ? (widths[column] ?? 0) - cell.length : 0),
      )
      .join('  ');
  return rows.map((row) => `${`${indent}${line(row)}`.trimEnd()}\n`).join('');
}
