// Output as a terminal would leave it on the screen, which is all that a model can use.
import { stripVTControlCharacters } from 'node:util';

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what these find
const CONTROLS = /[\x07\x08\x1b\x9b]|\r(?!\n)/;
const TO_FIRST_COLUMN = /\x1b\[[01]?G/g;
const RUBBED_OUT = /[^\x08\r\n]\x08/gu;
const LEFT_OVER = /[\x07\x08\x1b\x9b]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: they are what these find

/** Without terminal codes. Each frame of a progress bar is left after a CR. */
export function withoutCodes(text: string): string {
  if (!CONTROLS.test(text)) return text;
  return stripVTControlCharacters(text.replace(TO_FIRST_COLUMN, '\r'))
    .replace(RUBBED_OUT, '')
    .replace(LEFT_OVER, '');
}

/** The same, with only the last frame of each line. A CRLF stays, since it may be a file's own. */
export function readable(text: string): string {
  if (!CONTROLS.test(text)) return text;
  const lines = withoutCodes(text).split('\n');
  const isCrlf = (line: string, index: number): boolean =>
    index < lines.length - 1 && line.indexOf('\r') === line.length - 1;
  return lines.map((line, index) => (isCrlf(line, index) ? line : lastFrame(line))).join('\n');
}

export function lastFrame(line: string): string {
  return line.split('\r').findLast((frame) => frame !== '') ?? '';
}
