// Reading a job's log in pieces that fit a result.
import type { JobLog } from './job-log';

export interface Page {
  output: string;
  /** Where the next read starts. */
  since: number;
  /** For a search: where each line starts, to read on from there. */
  at?: number[];
}

const LINE_FEED = 10;
const LONGEST_MATCH = 1000;
const MOST_PLACES = 20;

function isInsideCharacter(byte: number | undefined): boolean {
  return byte !== undefined && (byte & 0xc0) === 0x80;
}

/** At most `most` bytes from `from`, in whole lines where it can. */
export function readPage(log: JobLog, from: number, most: number): Page {
  const bytes = log.read(from, Math.min(log.end, from + most + 1));
  let [start, end] = [0, Math.min(bytes.length, most)];
  if (bytes.length > most) end = bytes.lastIndexOf(LINE_FEED, most - 1) + 1 || end;
  while (isInsideCharacter(bytes[start])) start++;
  while (isInsideCharacter(bytes[end])) end--;
  return { output: bytes.toString('utf8', start, end), since: from + Math.max(start, end) };
}

/** The start of the first whole line among the last `count` bytes. */
export function startOfTail(log: JobLog, count: number): number {
  const from = Math.max(log.start, log.end - count);
  if (from === log.start) return from;
  const bytes = log.read(from - 1, log.end);
  const lineFeed = bytes.subarray(0, -1).indexOf(LINE_FEED);
  return lineFeed === -1 ? from : from + lineFeed;
}

/** The lines from `from` that contain `text`, as many as fit in `most` characters. */
export function searchLog(
  log: JobLog,
  from: number,
  text: string,
  most: number,
  isGrowing: boolean,
): Page {
  const bytes = log.read(from, log.end);
  const at: number[] = [];
  let output = '';
  let searched = 0;
  for (let found = bytes.indexOf(text); found !== -1; found = bytes.indexOf(text, searched)) {
    const start = found === 0 ? 0 : bytes.lastIndexOf(LINE_FEED, found - 1) + 1;
    const end = bytes.indexOf(LINE_FEED, found) + 1 || bytes.length;
    const first = Math.max(start, Math.min(found - LONGEST_MATCH / 4, end - LONGEST_MATCH));
    const last = Math.min(end, first + LONGEST_MATCH);
    const part = bytes.toString('utf8', first, last).replace(/^\uFFFD+|\n$/g, '');
    const line = `${first > start ? '…' : ''}${part}${last < end ? '…' : ''}\n`;
    if (output !== '' && output.length + line.length > most)
      return { output, since: from + start, at };
    output += line;
    if (at.length < MOST_PLACES) at.push(from + start);
    searched = end;
  }
  // The rest of an unfinished line may yet make it match.
  const end = isGrowing ? Math.max(searched, bytes.lastIndexOf(LINE_FEED) + 1) : bytes.length;
  return { output, since: from + end, at };
}
