import type { LaunchPlan, Problem } from '../base/api';
import { type Environment, type Host, locate, pathsOf } from '../base/host';
import type { Capability, ExecutionTarget, TargetFile } from '../catalog/capability';
import { planShim } from './batch-file';
import { childEnvironment, variable } from './environment';
import { missingCwd, missingTarget, notOnPath, unrunnable, unsetRoot } from './launch-problems';
import { findOnPath, namesAFolder, runnableFile } from './lookup';

type Planned = Pick<Capability, 'executionTarget' | 'origin'>;

/** The one place that decides what starts, and where. What is missing is listed, not thrown. */
export function planLaunch(
  capability: Planned,
  host: Host,
  env: Environment = childEnvironment(capability.executionTarget, host),
): LaunchPlan {
  const { command, target, launcher, args = [] } = capability.executionTarget;
  const found: Problem[] = [];
  const requestedCommand = launcher?.command ?? command ?? (target as TargetFile).path;
  const plan: LaunchPlan = {
    command: requestedCommand,
    argsPrefix: [...(launcher?.args ?? [])],
    requestedCommand,
    resolvedCommand: null,
    commandSource: null,
    launchStrategy: 'direct',
    ...planCwd(capability.executionTarget, host),
    ...planTarget(capability, host, env),
  };
  if (host.probe(plan.cwd) !== 'directory') found.push(missingCwd(plan, host));

  const resolveFile = (path: string, source: string): void => {
    plan.resolvedCommand = runnableFile(path, host, env) ?? null;
    plan.commandSource = source;
    if (!plan.resolvedCommand) found.push(unrunnable(path, plan, host));
  };
  const { targetPath } = plan;
  if (target && targetPath === null) {
    found.push(unsetRoot(target));
  } else if (targetPath !== null && launcher) {
    plan.argsPrefix.push(targetPath);
    if (host.probe(targetPath) === 'missing') found.push(missingTarget(plan));
  } else if (targetPath !== null) {
    plan.command = targetPath;
    resolveFile(targetPath, 'target');
  }
  if (launcher || !target) {
    const { resolve, isAbsolute } = pathsOf(host);
    if (namesAFolder(requestedCommand, host)) {
      resolveFile(
        resolve(plan.cwd, requestedCommand),
        isAbsolute(requestedCommand) ? 'absolute' : 'cwd',
      );
    } else {
      const onPath = findOnPath(requestedCommand, host, env);
      plan.resolvedCommand = onPath?.file ?? null;
      plan.commandSource = onPath?.source ?? null;
      if (!onPath) found.push(notOnPath(requestedCommand));
    }
  }

  for (const word of args) {
    if (typeof word !== 'string') break;
    plan.argsPrefix.push(word);
  }
  if (host.platform === 'win32') found.push(...planShim(plan, host));
  if (found.length > 0) plan.problems = found;
  return plan;
}

export function planCwd(
  { cwd }: ExecutionTarget,
  host: Host,
): Pick<LaunchPlan, 'cwd' | 'cwdSource'> {
  const { path, relativeTo } =
    typeof cwd === 'object' ? cwd : { path: cwd ?? '.', relativeTo: undefined };
  const { resolve, isAbsolute } = pathsOf(host);
  const root = relativeTo === 'process' ? null : host.executionRoot;
  const relativeSource = root === null ? 'process' : 'workspace';
  return {
    cwd: resolve(root ?? host.cwd, path),
    cwdSource: isAbsolute(path) ? 'absolute' : relativeSource,
  };
}

function planTarget(
  { executionTarget: { target, passEnv }, origin }: Planned,
  host: Host,
  env: Environment,
): Pick<LaunchPlan, 'targetPath' | 'targetSource'> {
  const none = { targetPath: null, targetSource: null };
  if (!target) return none;
  const {
    path,
    fromEnv,
    fallbackRoot,
    relativeTo = 'workspace',
    fallbackRelativeTo = 'workspace',
  } = target;
  const { resolve } = pathsOf(host);
  const rootOf = (name: TargetFile['relativeTo']): string => {
    if (name === 'framework') return host.frameworkRoot();
    return name === 'pack' ? locate(host, origin.pack ?? '.') : host.projectRoot;
  };
  if (fromEnv === undefined) {
    return {
      targetPath: resolve(rootOf(relativeTo), path),
      targetSource: `relative:${relativeTo}`,
    };
  }
  // axf reads this variable itself, so it counts even when `passEnv` keeps it from the child.
  const home = variable(host, env, fromEnv) ?? (passEnv && variable(host, host.env, fromEnv));
  if (home) return { targetPath: resolve(host.cwd, home, path), targetSource: `env:${fromEnv}` };
  if (fallbackRoot === undefined) return none;
  return {
    targetPath: resolve(rootOf(fallbackRelativeTo), fallbackRoot, path),
    targetSource: `fallback:${fallbackRelativeTo}`,
  };
}
