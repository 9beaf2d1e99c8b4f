import { type BuildOptions, type BuildResult, buildProject } from './build-project';

export type { Capability, Catalog } from '../runtime/catalog/capability';
export type { BuildOptions, BuildResult } from './build-project';
export type { Diagnostic } from './diagnostics/diagnostic';
export { formatDiagnostic } from './diagnostics/text';
export type { Finding } from './gate/finding';
export type { Manifest, ModuleFile, MountFile, WorkspaceFile } from './schemas/types';

/** What `axf build` does. Problems in the sources are diagnostics, not exceptions. */
export function build(options: BuildOptions): Promise<BuildResult> {
  return buildProject(options);
}
