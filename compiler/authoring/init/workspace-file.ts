// The axf.workspace.json of a new project, which keeps clear of folders that other tools own.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { probe, readText } from '../../../runtime/base/disk';
import {
  DEFAULT_INCLUDE,
  LOADER_FILE,
  outDirOf,
  WORKSPACE_FILE,
} from '../../../runtime/catalog/layout';
import { diskTree } from '../../../runtime/catalog/sources/disk-tree';
import { jsonFile } from '../edit/json-text';
import { schemaLink } from './installed-package';
import { firstFree } from './names';

export function newWorkspaceFile(projectRoot: string): string {
  const ignored = (readText(join(projectRoot, '.gitignore')) ?? '')
    .split('\n')
    .map((line) => line.trim().replace(/^(\*\*)?\/|\/\**$/g, ''));
  const isUnused = (folder: string): boolean => {
    const kind = probe(join(projectRoot, folder));
    // An ignored folder is another tool's output, even before that tool has run.
    if (kind === 'missing') return !ignored.includes(folder);
    return (
      kind === 'directory' &&
      readdirSync(join(projectRoot, folder)).every((name) => name.startsWith('.'))
    );
  };
  const holdsSources = (folder: string): boolean =>
    probe(join(projectRoot, folder)) === 'directory' &&
    diskTree(projectRoot)
      .find(folder, ['**/*.json'], ['**/node_modules/**'])
      .some((name) =>
        /"(executionTarget|moduleMounts)"\s*:/.test(readText(join(projectRoot, name)) ?? ''),
      );
  const holdsBuild = (folder: string): boolean =>
    probe(join(projectRoot, folder, LOADER_FILE)) !== 'missing';

  const sources = firstFree(
    ['manifests', 'axf-manifests'],
    (name) => isUnused(name) || holdsSources(name),
  );
  const outDir = firstFree(
    [outDirOf({}), 'axf-generated'],
    (name) => isUnused(name) || holdsBuild(name),
  );
  const include = `${sources}/**/*.json`;
  return jsonFile({
    $schema: schemaLink(projectRoot, WORKSPACE_FILE, 'workspace'),
    include: DEFAULT_INCLUDE.includes(include) ? undefined : [include],
    outDir: outDir === outDirOf({}) ? undefined : outDir,
  });
}
