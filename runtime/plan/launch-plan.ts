import type { LaunchPlan, Problem } from '../base/api';
import { type Environment, type Host, locate, pathsOf } from '../base/host';
import type { ProcessTarget } from '../catalog/target';
import { childEnvironment, variable } from './environment';
import {
  missingCwd,
  missingTarget,
  NO_GIT_BASH,
  notOnPath,
  unrunnable,
  unsetRoot,
} from './launch-problems';
import { findOnPath, namesAFolder, runnableFile } from './lookup';
import { planCwd } from './working-folder';

/** The one place that decides what starts, and where. What is missing is listed, not thrown. */
export function planLaunch(
  target: ProcessTarget,
  host: Host,
  env: Environment = childEnvironment(target, host),
): LaunchPlan {
  const { command, file, args } = target;
  const found: Problem[] = [];
  const requestedCommand = command ?? file?.path ?? '';
  const plan: LaunchPlan = {
    command: requestedCommand,
    argsPrefix: [...target.launcherArgs],
    requestedCommand,
    resolvedCommand: null,
    commandSource: null,
    launchStrategy: 'direct',
    ...planCwd(target, host),
    ...planFile(target, host, env),
    sandbox: null,
  };
  if (host.probe(plan.cwd) !== 'directory') found.push(missingCwd(plan, host));

  const resolveFile = (path: string, source: string): void => {
    plan.resolvedCommand = runnableFile(path, host, env) ?? null;
    plan.commandSource = source;
    if (!plan.resolvedCommand) found.push(unrunnable(path, plan, host));
  };
  const { targetPath } = plan;
  if (file && targetPath === null) {
    found.push(unsetRoot(file));
  } else if (targetPath !== null && command !== undefined) {
    plan.argsPrefix.push(targetPath);
    if (host.probe(targetPath) === 'missing') found.push(missingTarget(plan));
  } else if (targetPath !== null) {
    plan.command = targetPath;
    resolveFile(targetPath, 'target');
  }
  if (command !== undefined) {
    const { resolve, isAbsolute } = pathsOf(host);
    if (namesAFolder(requestedCommand, host)) {
      resolveFile(
        resolve(plan.cwd, requestedCommand),
        isAbsolute(requestedCommand) ? 'absolute' : 'cwd',
      );
    } else {
      const needsGitBash = target.isScript && host.platform === 'win32';
      const onPath = needsGitBash
        ? windowsPlans().findGitBash(host, env)
        : findOnPath(requestedCommand, host, env);
      plan.resolvedCommand = onPath?.file ?? null;
      plan.commandSource = onPath?.source ?? null;
      if (!onPath) found.push(needsGitBash ? NO_GIT_BASH : notOnPath(requestedCommand));
    }
  }

  for (const word of args) {
    if (typeof word !== 'string') break;
    plan.argsPrefix.push(word);
  }
  if (host.platform === 'win32') found.push(...windowsPlans().planShim(plan, host));
  if (found.length > 0) plan.problems = found;
  return plan;
}

function planFile(
  { file, passEnv }: ProcessTarget,
  host: Host,
  env: Environment,
): Pick<LaunchPlan, 'targetPath' | 'targetSource'> {
  const none = { targetPath: null, targetSource: null };
  if (!file) return none;
  const { path, fromEnv, root } = file;
  const { resolve } = pathsOf(host);
  // axf reads this variable itself, so it counts even when `passEnv` keeps it from the child.
  const home =
    fromEnv && (variable(host, env, fromEnv) ?? (passEnv && variable(host, host.env, fromEnv)));
  if (home) return { targetPath: resolve(host.cwd, home, path), targetSource: `env:${fromEnv}` };
  if (!root) return none;
  const base = root.base === undefined ? host.frameworkRoot() : locate(host, root.base);
  return {
    targetPath: resolve(base, root.folder, path),
    targetSource: `${fromEnv === undefined ? 'relative' : 'fallback'}:${root.relativeTo}`,
  };
}

/** Loaded on use: only Windows and PowerShell need these. */
export function windowsPlans(): typeof import('./batch-file') &
  typeof import('./git-bash') &
  typeof import('./powershell') {
  return { ...require('./batch-file'), ...require('./git-bash'), ...require('./powershell') };
}
