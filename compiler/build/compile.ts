import { outDirOf } from '../../runtime/catalog/layout';
import { hasErrors } from '../diagnostics/diagnostic';
import { CompileCache } from './cache';
import type { OutputFiles } from './emit/files';
import type { Sources } from './load/load-sources';
import { type Resolution, resolveCatalog } from './resolve/catalog';

export interface Compilation extends Resolution {
  /** Absent when there is an error. */
  files?: OutputFiles;
}

/** Sources in; catalog, files and diagnostics out. No I/O. `finish` adds what other files decide. */
export async function compile(
  sources: Sources,
  cache = new CompileCache(),
  finish = (sound: Resolution): Resolution => sound,
): Promise<Compilation> {
  const resolved = resolveCatalog(sources, cache);
  if (hasErrors(resolved.diagnostics)) return resolved;
  const resolution = finish(resolved);
  // ts-morph is slow to load, and a build with errors has no use for it.
  const { emitFiles } = require('./emit/files') as typeof import('./emit/files');
  const settings = {
    outDir: outDirOf(sources.workspace),
    marked: sources.workspaceSource !== undefined,
  };
  const files = await emitFiles(resolution, settings, cache);
  return { ...resolution, files };
}
