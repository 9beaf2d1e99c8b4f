import type { ErrorCode, JsonObject } from '../../runtime/base/api';

/** Raised when a field changes its meaning. Lines of every earlier version must still be read. */
export const HISTORY_VERSION = 1;

/** One call, as `axf history --json` shows it. */
export interface HistoryCall {
  time: string;
  via: 'mcp' | 'cli';
  client: string | null;
  /** A capability's ID, or the name of one of the MCP server's own tools. */
  id: string;
  args: JsonObject;
  executionRoot: string | null;
  /** How it was approved; null when it needed no approval, or got none. */
  confirmed: 'flag' | 'terminal' | 'elicitation' | null;
  confined: boolean;
  /** `unfinished`: it is still running, or axf was killed. */
  status: 'ok' | 'failed' | 'refused' | 'stopped' | 'unfinished';
  error: ErrorCode | null;
  exitCode: number | null;
  durationMs: number | null;
}

/** A call has a line before it starts and another when it ends, with the same `key`. The later one counts. */
export interface HistoryLine extends HistoryCall {
  version: number;
  key: string;
}
