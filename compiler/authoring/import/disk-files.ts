import { detect } from 'package-manager-detector';
import { probe, projectFile } from '../../../runtime/base/disk';
import { diskTree } from '../../../runtime/catalog/sources/disk-tree';
import type { Files } from '../../runners/reader';
import { filesIn } from '../../runners/tree-files';

export async function diskFiles(projectRoot: string): Promise<Files> {
  return {
    ...filesIn(diskTree(projectRoot)),
    packageManager: (await detect({ cwd: projectRoot }))?.agent,
    ...(process.platform !== 'win32' && {
      isExecutable: (name) => probe(projectFile(projectRoot, name)) === 'executable',
    }),
  };
}
