import type { JsonObject, LaunchPlan } from '../base/api';
import type { Environment, Host } from '../base/host';
import type { Capability } from '../catalog/capability';
import type { ProcessTarget } from '../catalog/target';
import { mapArgs } from './argv';
import { childEnvironment } from './environment';
import { planLaunch, windowsPlans } from './launch-plan';
import type { Word } from './words';

/** All that a spawn needs. */
export interface Launch {
  plan: LaunchPlan;
  argv: string[];
  env: Environment;
  /** The part of `env` that arguments set. */
  argumentEnv: Environment;
  stdin?: string;
}

/** What a call adds to the manifest and its arguments. */
export interface LaunchSettings {
  host: Host;
  /** The caller's variables, which lie under the manifest's. */
  env?: Environment;
  /** The variables of env files, which lie under the inherited ones. */
  fromFiles?: Environment;
  /** Has the last word on the child's variables. */
  finishEnv?(env: Environment): void;
}

/** Turns checked arguments into the words, variables and input of one process. */
export function launchOf(
  capability: Capability,
  target: ProcessTarget,
  args: JsonObject,
  { host, env: callerEnv, fromFiles, finishEnv }: LaunchSettings,
): Launch {
  const mapped = mapArgs(capability, args);
  const env = childEnvironment(target, host, callerEnv, mapped.env, fromFiles);
  finishEnv?.(env);
  const plan = planLaunch(target, host, env);
  // make and others trust PWD, which would still name axf's own directory.
  if (env.PWD !== undefined && env.PWD === host.env.PWD && plan.cwd !== host.cwd)
    env.PWD = plan.cwd;
  const words = [...plan.argsPrefix.map((text) => ({ text })), ...mapped.words];
  checkWords(plan, words, host);
  return {
    plan,
    argv: words.map(({ text }) => text),
    env,
    argumentEnv: mapped.env,
    stdin: mapped.stdin,
  };
}

/** The launch of a program of axf's own, in this process's folder. */
export function launchOfProgram(
  command: string,
  argv: string[],
  env: Environment,
  host: Host,
): Launch {
  const cwd = { path: '.', relativeTo: 'process' } as const;
  const plan = planLaunch(
    { kind: 'process', command, launcherArgs: [], args: argv, cwd },
    host,
    env,
  );
  return { plan, argv, env, argumentEnv: {} };
}

/** Some programs between axf and the command parse the words again. */
function checkWords(plan: LaunchPlan, words: Word[], host: Host): void {
  if (plan.launchStrategy === 'cmd-shim')
    windowsPlans().checkBatchWords(plan.resolvedCommand as string, words, host);
  if (
    /((^|[\\/])(pwsh|powershell)(-preview)?(\.exe)?|\.ps1)$/.test(
      plan.requestedCommand.toLowerCase(),
    )
  )
    windowsPlans().checkFileWords(words, plan.requestedCommand);
}
