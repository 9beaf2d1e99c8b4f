import { posix } from 'node:path';
import type { FileTree } from '../../runtime/catalog/sources/file-tree';
import { readSource } from '../build/load/read-source';
import { Collector } from '../diagnostics/collector';
import { type Files, UnreadableFile } from './reader';

/** The task files of the disk or of a commit, as a runner sees them from `folder`. */
export function filesIn(tree: FileTree, folder = '.'): Files {
  const read = (given: string, takesAnyBytes: boolean): string | undefined => {
    const name = posix.join(folder, given);
    if (!tree.isFile(name)) return undefined;
    const report = new Collector();
    const source = readSource(tree, { name }, report, takesAnyBytes);
    const [problem] = report.diagnostics;
    if (problem) throw new UnreadableFile(name, `${problem.message}; ${problem.help}`);
    return source?.text;
  };
  return {
    read: (name) => read(name, false),
    readAnyBytes: (name) => read(name, true),
    find(patterns) {
      // A glob's folder may be a file here: `mise` is often a script.
      const usable = patterns.filter((pattern) =>
        tree.isFolder(posix.join(folder, /^[^!*?[{(]*\//.exec(pattern)?.[0] ?? '.')),
      );
      return tree
        .find(folder, usable, ['**/node_modules/**', '**/__pycache__/**'])
        .map((name) => posix.relative(`/${folder}`, `/${name}`));
    },
  };
}
