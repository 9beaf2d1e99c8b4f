import type { JsonObject } from '../base/api';
import type { Entry } from '../catalog/capability';
import { type BuiltInTarget, type ModuleTarget, targetOf } from '../catalog/target';
import { type Launch, launchOf } from '../plan/launch';
import { workingFolder } from '../plan/launch-plan';
import { resolveArgs } from './args';
import { checkOptions } from './check-options';
import { type CallContext, passOn } from './context';
import { secretsIn } from './mask';
import type { InvokeOptions } from './options';
import { checkPermitted } from './permissions';
import { leadsInto } from './workspace-path';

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
  checkOptions(options, context.signal);
  checkPermitted(capability, {
    anyLifecycle: options.anyLifecycle === true,
    isBound: host.executionRoot !== null,
    ceiling: context.ceiling,
  });

  const target = targetOf(capability);
  const root = host.executionRoot ?? host.cwd;
  const args = resolveArgs(entry, given, (path) =>
    leadsInto(root, workingFolder(target, host), path),
  );
  if (target.kind !== 'process') return { entry, args, work: target, context, options };
  const launch = launchOf(capability, target, args, {
    host,
    env: options.env,
    finishEnv: (env) => passOn(context, env),
  });
  return { entry, args, work: { kind: 'process', launch }, context, options };
}
