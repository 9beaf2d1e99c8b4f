import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { BuiltProject } from '../../runtime/catalog/built-project';
import { CATALOG_FILE } from '../../runtime/catalog/layout';

/** Changes whenever a build replaces the catalog. It starts a new look at the sources. */
export function catalogStamp(project: BuiltProject): string {
  try {
    project.sources.lookAgain();
    const file = join(project.root, project.outDir, CATALOG_FILE);
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    return [file, ino, size, mtimeMs, ctimeMs].join();
  } catch {
    return 'unreadable';
  }
}
