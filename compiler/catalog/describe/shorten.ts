import { oneLine } from '../../../runtime/base/text';

/** Users' text on one line of at most `most` characters. */
export function shorten(text: string, most: number): string {
  const line = oneLine(text);
  return line.length <= most ? line : `${line.slice(0, most - 1).toWellFormed()}…`;
}
