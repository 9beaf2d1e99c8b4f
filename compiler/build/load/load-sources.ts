import { messageOf } from '../../../runtime/base/errors';
import { isObject } from '../../../runtime/base/json-value';
import { packFolder, WORKSPACE_FILE } from '../../../runtime/catalog/layout';
import { discoverSources } from '../../../runtime/catalog/sources/discover';
import type { FileTree } from '../../../runtime/catalog/sources/file-tree';
import { Collector } from '../../diagnostics/collector';
import type { Diagnostic } from '../../diagnostics/diagnostic';
import { locator, type SourceFile, wholeFile } from '../../diagnostics/place';
import type { WorkspaceFile } from '../../schemas/types';
import { parseSource } from './parse';
import { readSource } from './read-source';
import { validateFile } from './validate';

/** A project's source files as text. Only the workspace file has been parsed. */
export interface Sources {
  /** Absent in a project that is not marked. */
  workspaceSource?: SourceFile;
  workspace: WorkspaceFile;
  files: SourceFile[];
  diagnostics: Diagnostic[];
}

export function loadSources(tree: FileTree): Sources {
  const report = new Collector();
  const workspaceSource = readSource(tree, { name: WORKSPACE_FILE }, report);
  const workspace = workspaceSource ? validSettings(workspaceSource, report) : {};
  const sources: Sources = {
    workspaceSource,
    workspace: workspace ?? {},
    files: [],
    diagnostics: report.diagnostics,
  };
  // Without its settings there is no telling which files are sources.
  if (!workspace || (!workspaceSource && report.errorCount > 0)) return sources;

  for (const [index, pack] of (workspace.packs ?? []).entries()) {
    const folder = packFolder(pack);
    if (tree.isFolder(`${folder}/manifests`)) continue;
    const problem = tree.isFolder(folder) ? 'has no manifests/ folder' : 'was not found';
    report.add(
      'invalid-pack',
      locator(workspaceSource as SourceFile)('packs', index),
      `the pack \`${pack}\` ${problem}`,
    );
  }
  try {
    sources.files = discoverSources(tree, workspace).flatMap(
      (name) => readSource(tree, name, report) ?? [],
    );
  } catch (error) {
    report.add(
      'unreadable-file',
      wholeFile(WORKSPACE_FILE),
      `the sources cannot be listed: ${messageOf(error)}`,
    );
  }
  return sources;
}

/** Keys with a problem are left out, unless they decide which files are sources. */
function validSettings(source: SourceFile, report: Collector): WorkspaceFile | undefined {
  const value = parseSource(source, report);
  if (value === undefined) return undefined;
  const unusable = validateFile('workspace', value, source, report).map(([key]) => key);
  if (!isObject(value) || unusable.includes('include') || unusable.includes('packs'))
    return undefined;
  return Object.fromEntries(Object.entries(value).filter(([key]) => !unusable.includes(key)));
}
