import type { CallPlan, JsonObject, LaunchPlan, SideEffects } from '../base/api';
import { CapabilityError, errorFrom } from '../base/errors';
import type { Host } from '../base/host';
import type { Capability, Entry } from '../catalog/capability';
import { MAX_TIMEOUT_MS } from '../catalog/capability';
import { mapArgs, type Word, withoutNul } from '../plan/argv';
import { checkBatchWords } from '../plan/batch-file';
import { childEnvironment, overlay, variable } from '../plan/environment';
import { planCwd, planLaunch } from '../plan/launch-plan';
import { checkFileWords } from '../plan/powershell';
import type { Launch, ProcessOptions } from '../process/start-process';
import { resolveArgs } from './args';
import { CEILING_VARIABLE, checkPermitted, lowestCeiling } from './permissions';
import { secretMask } from './secrets';
import { leadsInto } from './workspace-path';

export interface PrepareOptions extends ProcessOptions {
  anyLifecycle?: boolean;
}

export interface PreparedCall {
  args: JsonObject;
  ceiling: SideEffects | undefined;
  /** Absent for a handler. */
  launch?: Launch;
}

/** Everything before the start of a call: gates, arguments, argv and the launch plan. */
export function prepareCall(entry: Entry, given: unknown, options: PrepareOptions): PreparedCall {
  const { capability } = entry;
  const { host } = options;
  checkOptions(options);
  const ceiling = lowestCeiling([
    options.maxSideEffects,
    variable(host, host.env, CEILING_VARIABLE) || undefined,
  ]);
  const isBound = host.executionRoot !== null;
  checkPermitted(capability, { anyLifecycle: options.anyLifecycle === true, isBound, ceiling });

  const args = resolveArgs(entry, given, (path) => {
    return leadsInto(
      host.executionRoot ?? host.cwd,
      planCwd(capability.executionTarget, host).cwd,
      path,
    );
  });
  if (capability.adapterType === 'internal') return { args, ceiling };
  return { args, ceiling, launch: prepareLaunch(capability, args, options, ceiling) };
}

function prepareLaunch(
  capability: Capability,
  args: JsonObject,
  { host, env: callerEnv }: PrepareOptions,
  ceiling: SideEffects | undefined,
): Launch {
  const mapped = mapArgs(capability, args);
  const env = childEnvironment(capability.executionTarget, host, callerEnv, mapped.env);
  if (ceiling !== undefined) {
    const declared = variable(host, env, CEILING_VARIABLE) || undefined;
    overlay(host, env, { [CEILING_VARIABLE]: lowestCeiling([ceiling, declared]) });
  }
  const plan = planLaunch(capability, host, env);
  // make and others trust PWD, which would still name axf's own directory.
  if (env.PWD !== undefined && env.PWD === host.env.PWD && plan.cwd !== host.cwd)
    env.PWD = plan.cwd;
  const words = [...plan.argsPrefix.map((text) => ({ text })), ...mapped.words];
  checkWords(plan, words, host);
  return { plan, argv: words.map(({ text }) => text), env, stdin: mapped.stdin };
}

/** Some programs between axf and the command parse the words again. */
function checkWords(plan: LaunchPlan, words: Word[], host: Host): void {
  if (plan.launchStrategy === 'cmd-shim') {
    checkBatchWords(plan.resolvedCommand as string, words, host);
  }
  if (/((^|[\\/])(pwsh|powershell)(-preview)?(\.exe)?|\.ps1)$/i.test(plan.requestedCommand)) {
    checkFileWords(words, plan.requestedCommand);
  }
}

function checkOptions({ timeoutMs, maxOutputBytes, env, signal }: PrepareOptions): void {
  const refuse = (message: string): never => {
    throw new CapabilityError('invalid_usage', message);
  };
  if (timeoutMs !== undefined && !(timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS)) {
    refuse(`the timeout must be from 1 to ${MAX_TIMEOUT_MS} milliseconds`);
  }
  if (maxOutputBytes !== undefined && !(maxOutputBytes >= 0 && maxOutputBytes <= 500 * 2 ** 20)) {
    refuse(
      'the output limit must be from 0 bytes to 500 MiB, about the longest string Node can hold',
    );
  }
  if (signal !== undefined && typeof signal?.addEventListener !== 'function') {
    refuse('`signal` must be an AbortSignal');
  }
  for (const [name, value] of Object.entries(env ?? {})) {
    if (!/^[^=\0]+$/.test(name))
      refuse(`${JSON.stringify(name)} cannot name an environment variable`);
    if (value !== undefined) withoutNul(`env.${name}`, String(value));
  }
}

/** What would start, with secrets masked; null for a handler. It need not be installed yet. */
export function describeLaunch(
  capability: Capability,
  { args, launch }: PreparedCall,
): CallPlan | null {
  if (!launch) return null;
  const { plan, argv } = launch;
  const noTarget = plan.problems?.find(({ code }) => code === 'target_not_found');
  if (noTarget && plan.targetPath === null) throw errorFrom(noTarget);
  if (!capability.secrets) return { ...plan, argv };
  const mask = secretMask(capability.secrets, args);
  return {
    ...plan,
    argv: argv.map((word, index) => (index < plan.argsPrefix.length ? word : mask(word))),
  };
}
