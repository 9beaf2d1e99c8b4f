import { join } from 'node:path';
import { readText } from '../../../runtime/base/disk';
import { PATHS_FILE } from '../../../runtime/catalog/layout';
import { startsWithScope } from '../../catalog/call-syntax/find-by-path';

/** The ways to go on from a partly typed path: the next word of each ID that fits. */
export function completePath(
  outFolder: string,
  before: string[],
  typed: string,
  withDrafts: boolean,
): string[] {
  const path = [...before, typed].join('.');
  if (!/^[a-z\d.-]*$/.test(path)) return [];
  const index = readText(join(outFolder, PATHS_FILE)) ?? '';
  const state = withDrafts ? '[+-]' : '\\+';
  const start = path.replaceAll('.', '\\.');
  const isFullId = startsWithScope(path);
  const nextWords = (prefix: string, marks: string): string[] => {
    // One match swallows a whole group, so the work follows the number of words and not of IDs.
    const group = new RegExp(
      `\\n(${prefix}([^. \\n]*))(?:\\.[^ ]*)? ${marks}(?=\\s)(?:\\r?\\n\\1\\.[^\\n]*)*`,
      'g',
    );
    return Array.from(index.matchAll(group), (match) => typed + match[2]);
  };
  if (isFullId) return nextWords(start, `${state}=?`);
  const pathless = index.includes('=') ? nextWords(start, `${state}=`) : [];
  return [...nextWords(`[a-z]+\\.${start}`, state), ...pathless].sort();
}
