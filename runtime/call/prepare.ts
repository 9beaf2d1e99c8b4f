import type { JsonObject } from '../base/api';
import { callsInProject } from '../base/outer-calls';
import type { Entry } from '../catalog/capability';
import { type BuiltInTarget, type ModuleTarget, targetOf } from '../catalog/target';
import { type Launch, launchOf } from '../plan/launch';
import { workingFolder } from '../plan/working-folder';
import { checkOptions } from './check-options';
import { type CallContext, maskEnvironment, passOn } from './context';
import { secretsIn } from './find-secrets';
import type { InvokeOptions } from './options';
import { resolveArgsWithPaths } from './path-arguments';
import { checkPermitted } from './permissions';

/** A call that has passed every check which asks nobody and starts nothing. */
export interface PreparedCall {
  entry: Entry;
  /** With the defaults and a mount's fixed values. */
  args: JsonObject;
  work: { kind: 'process'; launch: Launch } | ModuleTarget | BuiltInTarget;
  context: CallContext;
  options: InvokeOptions;
}

/** Checks the options, the permissions and the arguments, and plans the launch. */
export function prepareCall(
  entry: Entry,
  given: unknown,
  context: CallContext,
  options: InvokeOptions,
): PreparedCall {
  const { capability } = entry;
  const { host } = context;
  context.mask.add(secretsIn(capability.secrets, given));
  checkOptions(options, context.signals);
  checkPermitted(capability, {
    anyLifecycle: options.anyLifecycle === true,
    isBound: host.executionRoot !== null,
    ceiling: context.ceiling,
    outerCalls: callsInProject(context.outerCalls, host.projectRoot),
  });

  const target = targetOf(capability);
  const args = resolveArgsWithPaths(
    entry,
    given,
    host.executionRoot ?? host.cwd,
    () => workingFolder(target, host),
    options.guardPath,
  );
  if (target.kind !== 'process') return { entry, args, work: target, context, options };
  const launch = launchOf(capability, target, args, {
    host,
    env: options.env,
    finishEnv: (env) => passOn(context, capability, env),
  });
  maskEnvironment(context, launch.env);
  return { entry, args, work: { kind: 'process', launch }, context, options };
}
