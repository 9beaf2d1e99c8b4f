import { oneLine } from '../../../runtime/base/text';
import { shortPathOf } from '../../../runtime/catalog/capability';
import { startsWithScope } from '../../catalog/call-syntax/find-by-path';
import { COMMON_OPTIONS, wholeNumber } from '../../catalog/call-syntax/options';
import { shorten } from '../../catalog/describe/shorten';
import type { Style } from '../../diagnostics/text';
import { counted } from '../../diagnostics/text';
import type { HistoryCall } from '../../history/format';
import { readHistory } from '../../history/read-history';
import { type Command, projectOf, refuseOperands } from '../command';
import { painter, print, printError, printJson, table } from '../terminal';

const DEFAULT_LIMIT = 20;
const STYLES: Partial<Record<string, Style>> = { ok: 'green', failed: 'red', refused: 'red' };

export const historyCommand: Command = {
  usage: ['history [options]'],
  details:
    'It has every MCP call, and every `axf run` above `read`, that you made on this machine.',
  options: {
    limit: { value: 'N', help: `At most N calls (${DEFAULT_LIMIT}; with --json, all)` },
    failed: { help: 'Only calls that failed or were refused' },
    ...COMMON_OPTIONS,
  },
  run({ options, operands }) {
    refuseOperands('history', operands);
    const limit =
      wholeNumber(options, 'limit') ?? (options.has('json') ? undefined : DEFAULT_LIMIT);
    const { calls, tooNew, damaged } = readHistory(projectOf(options).projectRoot);
    const matches = options.has('failed')
      ? calls.filter(({ status }) => status === 'failed' || status === 'refused')
      : calls;
    const shown = matches.slice(0, limit);
    if (tooNew > 0) printError(`warning: left out ${counted(tooNew, 'line')} from a later axf\n`);
    if (damaged > 0) printError(`warning: left out ${counted(damaged, 'damaged line')}\n`);
    if (options.has('json')) {
      printJson({ calls: shown });
      return 0;
    }
    const paint = painter();
    print(
      table(shown.map(rowOf), '', (cell, column) =>
        column === 1 ? paint(STYLES[cell] ?? 'yellow', cell) : cell,
      ),
    );
    if (matches.length === 0)
      printError(
        `no ${options.has('failed') ? 'failed ' : ''}call is on record for this project\n`,
      );
    if (shown.length < matches.length)
      printError(`${matches.length - shown.length} more past --limit\n`);
    return 0;
  },
};

function rowOf({
  time,
  status,
  via,
  client,
  id,
  args,
  error,
  exitCode,
  durationMs,
}: HistoryCall): string[] {
  const isCapability = startsWithScope(id);
  const given = Object.keys(args).length > 0 ? ` ${shorten(JSON.stringify(args), 80)}` : '';
  const cause = error === 'command_failed' && exitCode !== null ? `exit code ${exitCode}` : error;
  return [
    // Swedish is the locale that writes a local time in ISO's order.
    new Date(time).toLocaleString('sv'),
    status,
    durationMs === null ? '' : `${(durationMs / 1000).toFixed(1)} s`,
    shorten(client ?? via, 24),
    `${isCapability ? shortPathOf(id).replaceAll('.', ' ') : id}${given}${cause && status !== 'stopped' ? ` (${cause})` : ''}`,
  ].map(oneLine);
}
