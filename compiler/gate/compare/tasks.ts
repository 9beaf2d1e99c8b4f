import type { Resolution } from '../../build/resolve/catalog';
import { type Finding, finding } from '../finding';
import { placeIn } from './catalogs';
import { describeChange, type Pair } from './pair';

type ReadText = (name: string) => string | undefined;

/** An imported capability only names its task, so what it runs can change under the same manifest. */
export function compareTasks(
  pairs: Omit<Pair, 'note'>[],
  readOld: ReadText,
  readNew: ReadText,
  head: Resolution,
): Finding[] {
  if (!pairs.some(({ before }) => before.importedFrom)) return [];
  // The readers bring parsers for YAML and TOML, which most comparisons have no use for.
  const { taskBodyReader } =
    require('../../runners/task-body') as typeof import('../../runners/task-body');
  const [oldBody, newBody] = [taskBodyReader(readOld), taskBodyReader(readNew)];
  return pairs.flatMap(({ before, after }) => {
    if (!before.importedFrom) return [];
    const origin = after.importedFrom ?? before.importedFrom;
    const [from, to] = [oldBody(before.importedFrom), newBody(origin)];
    if (from !== undefined && from === to) return [];
    const place = placeIn(head, after.id, ['importedFrom']);
    const task = `\`${after.id}\`: the task \`${origin.task}\` in \`${origin.file}\``;
    return from === to
      ? finding(
          'partial-comparison',
          after.id,
          place,
          `${task} was not found, so it was not compared`,
        )
      : finding('task-changed', after.id, place, `${task} ${describeChange(from, to)}`);
  });
}
