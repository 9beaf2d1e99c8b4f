import type { LaunchPlan } from '../base/api';
import type { Host } from '../base/host';
import { pathsOf } from '../base/host';
import type { ProcessTarget, Target } from '../catalog/target';

export function planCwd(
  { cwd: { path, relativeTo } }: Pick<ProcessTarget, 'cwd'>,
  host: Host,
): Pick<LaunchPlan, 'cwd' | 'cwdSource'> {
  const { resolve, isAbsolute } = pathsOf(host);
  const root = relativeTo === 'process' ? null : host.executionRoot;
  const relativeSource = root === null ? 'process' : 'workspace';
  return {
    cwd: resolve(root ?? host.cwd, path),
    cwdSource: isAbsolute(path) ? 'absolute' : relativeSource,
  };
}

/** The folder that a target's relative paths start from. */
export function workingFolder(target: Target, host: Host): string {
  return 'cwd' in target ? planCwd(target, host).cwd : (host.executionRoot ?? host.cwd);
}
