import { join } from 'node:path';
import { readText } from '../../runtime/host';
import { PATHS_FILE } from '../project/layout';

/** The ways to go on from a partly typed path. It reads only the lines of the index that match. */
export function completePath(
  outFolder: string,
  before: string[],
  typed: string,
  withDrafts: boolean,
): string[] {
  const index = readText(join(outFolder, PATHS_FILE)) ?? '';
  const dotted = typed.slice(0, typed.lastIndexOf('.') + 1);
  const parent = `${[...before, ...dotted.split('.')].filter(Boolean).join('.') || '.'} `;
  const prefix = `\n${parent}${typed.slice(dotted.length)}`;
  const words: string[] = [];
  for (let start = index.indexOf(prefix); start !== -1 && index.startsWith(prefix, start); ) {
    const end = index.indexOf('\n', start + 1);
    const [word, draft] = index
      .slice(start + 1 + parent.length, end)
      .trimEnd()
      .split(' ');
    if (withDrafts || !draft) words.push(dotted + word);
    start = end;
  }
  return words;
}
