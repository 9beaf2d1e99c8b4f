import { usageError } from '../runtime/base/errors';
import type { OptionTypes } from '../runtime/base/known-options';
import { checkKnownOptions } from '../runtime/base/known-options';
import { buildIncrementally } from './build-incrementally';
import type { BuildOptions, BuildResult } from './build-project';

export type { Capability, Catalog } from '../runtime/catalog/capability';
export type { BuildOptions, BuildResult } from './build-project';
export type { Diagnostic } from './diagnostics/diagnostic';
export { formatDiagnostic } from './diagnostics/text';
export type { Finding } from './gate/finding';
export type { Manifest, ModuleFile, MountFile, WorkspaceFile } from './schemas/types';

const BUILD_OPTIONS: OptionTypes<BuildOptions> = {
  projectRoot: 'string',
  check: 'boolean',
  advisoryGate: 'boolean',
  minLifecycle: 'string',
  against: 'string',
  failOn: 'string',
};

/** What `axf build` does. Problems in the sources are diagnostics, not exceptions. */
export async function build(options: BuildOptions): Promise<BuildResult> {
  checkKnownOptions(options, BUILD_OPTIONS, 'build', { dryRun: 'did you mean `check`?' });
  const { minLifecycle = 'active', failOn = 'error' } = options;
  if (!['reviewed', 'active'].includes(minLifecycle))
    throw usageError('`minLifecycle` takes reviewed or active');
  if (!['error', 'warning'].includes(failOn)) throw usageError('`failOn` takes error or warning');
  const result = await buildIncrementally(options);
  return { ...result, catalog: deepFreeze(result.catalog) };
}

function deepFreeze<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value)) {
    for (const child of Object.values(value)) deepFreeze(child);
    Object.freeze(value);
  }
  return value;
}
