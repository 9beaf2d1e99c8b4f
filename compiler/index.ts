import { type BuildOptions, type BuildResult, buildProject } from './build';

export type { Capability, Catalog } from '../runtime/catalog';
export type { BuildOptions, BuildResult } from './build';
export type { Diagnostic } from './diagnostic';
export type { Finding } from './gate/finding';
export { formatDiagnostic } from './reports/text';
export type { Manifest, ModuleFile, MountFile, WorkspaceFile } from './schemas/types';

/** What `axf build` does. Problems in the sources are diagnostics, not exceptions. */
export function build(options: BuildOptions): Promise<BuildResult> {
  return buildProject(options);
}
