// Shows a flow at the terminal: the output of its steps as they run, and a summary at its end.

import { fstatSync } from 'node:fs';
import type { Outcome, StepResult } from '../../../runtime/base/api';
import type { Mask } from '../../../runtime/call/mask';
import type { CallEvent, InvokeOptions, StepInfo } from '../../../runtime/call/options';
import { shortPathOf } from '../../../runtime/catalog/capability';
import type { StreamName } from '../../../runtime/process/running';
import type { Style } from '../../diagnostics/text';
import { outputStream, painter, print, printError, table } from '../terminal';
import { dataText } from './results';

const STYLES: Record<StepResult['status'], Style> = {
  ok: 'green',
  failed: 'red',
  skipped: 'dim',
  stopped: 'yellow',
  'not-run': 'dim',
};
/** A line that goes on past this is shown in pieces, so that it cannot fill the memory. */
const LONGEST_HELD = 1024 * 1024;

let isRedirected: boolean | undefined;
let isPiped: boolean | undefined;

/** Tells skipping whether stdout is a file or a pipe, and whether stdin brings data. */
export const STANDARD_STREAMS: Pick<InvokeOptions, 'redirected' | 'hasPipedInput'> = {
  redirected() {
    isRedirected ??= !fstatSync(1).isCharacterDevice();
    return isRedirected
      ? { stdout: { stream: outputStream('stdout') }, stderr: { stream: outputStream('stderr') } }
      : undefined;
  },
  hasPipedInput() {
    isPiped ??= [fstatSync(0)].some(
      (input) => input.isFIFO() || (input.isFile() && input.size > 0),
    );
    return isPiped;
  },
};

/** Returns the listener for a flow's events. A step that owns the terminal sends no output through it. */
export function stepPrinter(mask: Mask): (event: CallEvent) => void {
  const unfinished = new Map<StepInfo, Record<StreamName, string>>();
  const show = (step: StepInfo, stream: StreamName, text: string, isEnd = false): void => {
    const write = stream === 'stdout' ? print : printError;
    if (step.isAlone) {
      write(text);
      return;
    }
    const held = unfinished.get(step) ?? { stdout: '', stderr: '' };
    const whole = held[stream] + text;
    const end = isEnd || whole.length > LONGEST_HELD ? whole.length : whole.lastIndexOf('\n') + 1;
    unfinished.set(step, { ...held, [stream]: whole.slice(end) });
    if (end === 0) return;
    const prefix = painter(stream)('cyan', `[${step.name}] `);
    write(
      whole
        .slice(0, end)
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => `${prefix}${line}\n`)
        .join(''),
    );
  };
  return (event) => {
    if (event.type === 'output' && event.step && !(event.step.isNamed && event.stream === 'stdout'))
      show(event.step, event.stream, event.text);
    if (event.type !== 'step-finished') return;
    const { step, outcome } = event;
    // A handler has no stream, and a named step's stdout was kept for later steps.
    const unseen = outcome.ok
      ? step.isNamed || step.isOwn
        ? ''
        : dataText(outcome.data, mask)
      : outcome.stdout;
    show(step, 'stdout', unseen, true);
    show(
      step,
      'stderr',
      !outcome.ok && outcome.error.code === 'handler_failed' ? outcome.stderr : '',
      true,
    );
    unfinished.delete(step);
  };
}

export function printSummary({ steps = [] }: Outcome, totalMs: number): void {
  const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
  const rows = steps.map(({ id, status, durationMs }) => [
    status,
    shortPathOf(id).replaceAll('.', ' '),
    status === 'not-run' ? '' : seconds(durationMs),
  ]);
  const paint = painter('stderr');
  const style = (cell: string, column: number): string =>
    column === 0 && cell ? paint(STYLES[cell as StepResult['status']], cell) : cell;
  printError(
    `\n${table(steps.length > 1 ? [...rows, ['', 'total', seconds(totalMs)]] : rows, '', style)}`,
  );
}
