import type { SideEffects } from '../base/api';
import type { Environment, Host } from '../base/host';
import type { Inheritance } from '../base/outer-calls';
import { handlerScope, inheritedVariable, type OuterCall, outerCalls } from '../base/outer-calls';
import { CALLS_VARIABLE, CEILING_VARIABLE } from '../base/own-variables';
import type { Capability } from '../catalog/capability';
import { isReading, type SandboxDemand } from '../catalog/sandbox-demand';
import { overlay, variable } from '../plan/environment';
import type { Confinement } from '../plan/sandbox/machine';
import { parentGrants } from './confinement';
import { secretsInEnvironment } from './find-secrets';
import { Mask } from './mask';
import { lowestCeiling } from './permissions';

/** What holds for a whole call, from its first check to its result, and for the calls inside it. */
export interface CallContext {
  /** The machine, with the project root and the execution root. */
  host: Host;
  /** The highest side effects that may run, in any project. */
  ceiling: SideEffects | undefined;
  sandbox: SandboxDemand;
  /** The calls that this one runs inside, the innermost first. */
  outerCalls: OuterCall[];
  /** Aborting any of them stops the call. */
  signals: AbortSignal[];
  /** The secrets known so far, which nothing that axf reports may show. */
  mask: Mask;
  /** Present when the mask also takes these variables, and any that look secret. */
  secretEnv: readonly string[] | undefined;
}

export interface ContextSettings {
  /** The lowest of these holds, unless an inherited one is lower. */
  ceilings?: readonly unknown[];
  sandbox?: SandboxDemand;
  signal?: AbortSignal;
  secretEnv?: readonly string[];
}

/** A context with the caller's settings, inside that of any call which is in progress around it. */
export function createContext(
  host: Host,
  { ceilings = [], sandbox = {}, signal, secretEnv }: ContextSettings = {},
): CallContext {
  const scope = handlerScope();
  const inherited = [
    variable(host, host.env, CEILING_VARIABLE) || undefined,
    inheritedVariable(CEILING_VARIABLE, {}),
  ];
  const ceiling = lowestCeiling([...ceilings, ...inherited]);
  const context: CallContext = {
    host,
    ceiling,
    sandbox: isReading(ceiling) ? { ...sandbox, forReaders: true } : sandbox,
    outerCalls: outerCalls(host.env),
    signals: [signal, scope?.signal].filter((one) => one !== undefined),
    mask: new Mask(scope?.onSecrets).add(scope?.secrets ?? []),
    secretEnv: secretEnv ?? scope?.secretEnv,
  };
  maskEnvironment(context, host.env);
  return context;
}

export function maskEnvironment({ host, mask, secretEnv }: CallContext, env: Environment): void {
  if (secretEnv) mask.add(secretsInEnvironment(env, secretEnv, host.platform));
}

/** Writes into `env` what a call in another process must know to keep to this context. */
export function passOn(
  { host, ceiling, outerCalls }: CallContext,
  { id, sideEffects }: Capability,
  confinement: Confinement | undefined,
  env: Environment,
): void {
  const writable = confinement?.writable ?? parentGrants(outerCalls);
  const { projectRoot, executionRoot } = host;
  // An inner call can do no more than the outer one of its project, so it takes that one's place.
  const others = outerCalls.filter((call) => call.projectRoot !== projectRoot);
  const calls: OuterCall[] = [{ id, sideEffects, projectRoot, executionRoot, writable }, ...others];
  overlay(host, env, { [CALLS_VARIABLE]: JSON.stringify(calls) });
  if (ceiling !== undefined) {
    const declared = variable(host, env, CEILING_VARIABLE) || undefined;
    overlay(host, env, { [CEILING_VARIABLE]: lowestCeiling([ceiling, declared]) });
  }
  // An inherited root may have been overruled by an option, or be relative to another folder.
  for (const [name, root] of [
    ['AXF_PROJECT_ROOT', projectRoot],
    ['AXF_EXECUTION_ROOT', executionRoot],
  ] as const)
    if (root !== null && env[name] && env[name] === host.env[name]) env[name] = root;
}

/** The same for a handler, which has no environment of its own. */
export function inheritanceOf(
  context: CallContext,
  capability: Capability,
  confinement: Confinement | undefined,
): Inheritance {
  const { AXF_PROJECT_ROOT, AXF_EXECUTION_ROOT } = context.host.env;
  const env = { AXF_PROJECT_ROOT, AXF_EXECUTION_ROOT };
  passOn(context, capability, confinement, env);
  const set = Object.entries(env).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return {
    env: Object.fromEntries(set),
    secrets: [...context.mask.secrets],
    secretEnv: context.secretEnv,
  };
}
