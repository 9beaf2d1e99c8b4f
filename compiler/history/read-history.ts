import { readFileSync } from 'node:fs';
import { isObject } from '../../runtime/base/json-value';
import { compareText } from '../../runtime/base/text';
import { fileNumbers, fileOf, historyFolder } from './files';
import { HISTORY_VERSION, type HistoryCall, type HistoryLine } from './format';

export interface History {
  /** The newest first. */
  calls: HistoryCall[];
  /** How many lines a later axf has written, which this one cannot read. */
  tooNew: number;
  /** How many lines a crash or an edit has made unreadable. */
  damaged: number;
}

export function readHistory(projectRoot: string): History {
  const folder = historyFolder(projectRoot);
  const texts = (unlessMissing(() => fileNumbers(folder)) ?? []).map(
    (number) => unlessMissing(() => readFileSync(fileOf(folder, number), 'utf8')) ?? '',
  );
  const byKey = new Map<string, HistoryCall>();
  let tooNew = 0;
  let damaged = 0;
  for (const text of texts.flatMap((one) => one.split('\n'))) {
    if (text.trim() === '') continue;
    const line = parseLine(text);
    if (line && line.version > HISTORY_VERSION) tooNew++;
    else if (line && isWhole(line)) {
      const { version: _version, key, ...call } = line;
      if (call.status !== 'unfinished' || !byKey.has(key)) byKey.set(key, call);
    } else damaged++;
  }
  return {
    calls: [...byKey.values()].reverse().sort((a, b) => compareText(b.time, a.time)),
    tooNew,
    damaged,
  };
}

/** Undefined for a line that a crash has torn. */
function parseLine(text: string): HistoryLine | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value.version === 'number' ? value : undefined;
  } catch {
    return undefined;
  }
}

function isWhole({ key, time, id, via, status, args }: HistoryLine): boolean {
  return [key, time, id, via, status].every((field) => typeof field === 'string') && isObject(args);
}

/** A writer may remove the oldest file at any moment. */
function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(`${(error as NodeJS.ErrnoException).code}`))
      return undefined;
    throw error;
  }
}
