import type { JsonObject } from '../base/api';
import { CapabilityError, usageError } from '../base/errors';
import { callsInProject } from '../base/outer-calls';
import type { Capability, Entry } from '../catalog/capability';
import type { GroupStep } from '../catalog/flow';
import { entryOn, platformOf } from '../catalog/platforms';
import type { FlowTarget, Target } from '../catalog/target';
import { type BuiltInTarget, type ModuleTarget, targetOf } from '../catalog/target';
import { withHostVars } from '../plan/host-vars';
import { type Launch, launchOf } from '../plan/launch';
import type { Confinement } from '../plan/sandbox/machine';
import { workingFolder } from '../plan/working-folder';
import { checkOptions } from './check-options';
import { confinementOf, sandbox } from './confinement';
import { type CallContext, maskEnvironment, passOn } from './context';
import { defaultsFromEnvironment } from './env-defaults';
import { readEnvFiles } from './env-files';
import { secretsIn, secretsInEnvironment } from './find-secrets';
import type { InvokeOptions } from './options';
import { resolveArgsWithPaths } from './path-arguments';
import { checkPermitted } from './permissions';

export type Outline = (
  | { call: PreparedCall; as?: string }
  | { group: GroupStep['group']; steps: Outline[] }
) & { allowFailure?: true };

/** A call that has passed every check which asks nobody and starts nothing. */
export interface PreparedCall {
  entry: Entry;
  /** With the defaults and a mount's fixed values. */
  args: JsonObject;
  /** Those of them that variables gave. */
  fromEnvironment: JsonObject | undefined;
  work:
    | { kind: 'process'; launch: Launch }
    | ModuleTarget
    | BuiltInTarget
    | Pick<FlowTarget, 'kind'>;
  /** Absent when it runs unconfined. */
  confinement: Confinement | undefined;
  /** What runs around it or in its place, each checked as far as its values are known. */
  outline?: Record<'needs' | 'steps' | 'finally', Outline[]>;
  /** In a dry run, for a call with `inputs`. */
  forecast?: { wouldRun: boolean; reason: string };
  context: CallContext;
  options: InvokeOptions;
}

/** Checks the options, the permissions and the arguments, and plans the launch. */
export function prepareCall(
  built: Entry,
  given: unknown,
  context: CallContext,
  options: InvokeOptions,
): PreparedCall {
  const { host, mask } = context;
  mask.add(secretsIn(built.capability.secrets, given));
  const capability = withHostVars(entryOn(built, host.platform).capability, host);
  const entry = { ...built, capability };
  checkOptions(options, context.signals);
  checkPermitted(capability, {
    anyLifecycle: options.anyLifecycle === true,
    isStep: options.isStep === true,
    isBound: host.executionRoot !== null,
    ceiling: context.ceiling,
    outerCalls: callsInProject(context.outerCalls, host.projectRoot),
  });

  const misfit = capability.origin.task?.misfits?.[platformOf(host.platform) ?? 'linux'];
  if (misfit)
    throw new CapabilityError(
      'stale_catalog',
      `\`${capability.id}\` no longer fits its task: ${misfit}`,
      'run `axf import --update`',
    );

  const target = targetOf(capability);
  const root = host.executionRoot ?? host.cwd;
  const fromFiles = capability.envFiles && readEnvFiles(capability.envFiles, root);
  if (fromFiles) mask.add(secretsInEnvironment(fromFiles, context.secretEnv ?? [], host.platform));
  const fromEnvironment =
    options.fromEnvironment ??
    defaultsFromEnvironment(capability, given, host, options.env, fromFiles);
  mask.add(secretsIn(capability.secrets, fromEnvironment));
  const args = resolveArgsWithPaths(entry, given, {
    root,
    cwd: () => workingFolder(target, host),
    guard: options.guardPath,
    fromEnvironment,
    pending: options.pending,
  });
  if (options.streams?.stdin !== undefined) checkTakesInput(capability, target, args);
  const confinement = confinementOf(capability, target, context);
  const call = { entry, args, fromEnvironment, confinement, context, options };
  if (target.kind !== 'process') return { ...call, work: target };
  const launch = launchOf(capability, target, args, {
    host,
    env: confinement ? { ...options.env, ...confinement.env } : options.env,
    fromFiles,
    finishEnv: (env) => passOn(context, capability, confinement, env),
  });
  maskEnvironment(context, launch.env);
  if (confinement) launch.plan.sandbox = sandbox().planOf(confinement);
  return { ...call, work: { kind: 'process', launch } };
}

/** Input that had nowhere to go would be lost without a word. */
function checkTakesInput({ id, parameters }: Capability, { kind }: Target, args: JsonObject): void {
  if (kind !== 'process')
    throw usageError(`\`${id}\` is not one command, so it takes no \`stdin\``);
  const rival = parameters.find(({ delivery }) => delivery.as === 'stdin');
  if (rival && rival.name in args)
    throw usageError(`the standard input of \`${id}\` is taken by its argument \`${rival.name}\``);
}
