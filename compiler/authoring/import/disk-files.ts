import { join } from 'node:path';
import { detect } from 'package-manager-detector';
import { probe } from '../../../runtime/base/disk';
import { diskTree } from '../../../runtime/catalog/sources/disk-tree';
import { readSource } from '../../build/load/read-source';
import { Collector } from '../../diagnostics/collector';
import { type Files, UnreadableFile } from '../../runners/reader';

export async function diskFiles(projectRoot: string): Promise<Files> {
  const tree = diskTree(projectRoot);
  return {
    packageManager: (await detect({ cwd: projectRoot }))?.agent,
    read(name) {
      if (['missing', 'directory'].includes(probe(join(projectRoot, name)))) return undefined;
      const report = new Collector();
      const source = readSource(tree, { name }, report);
      const [problem] = report.diagnostics;
      if (problem) throw new UnreadableFile(name, `${problem.message}; ${problem.help}`);
      return source?.text;
    },
    find(patterns) {
      // A glob's folder may be a file here: `mise` is often a script.
      const usable = patterns.filter(
        (pattern) => !pattern.endsWith('/**') || tree.isFolder(pattern.slice(0, -3)),
      );
      return tree.find('.', usable, ['**/node_modules/**', '**/__pycache__/**']);
    },
  };
}
