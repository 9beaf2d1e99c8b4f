// The one road from a call to its result, for the CLI, wrappers and MCP.
import type { Outcome } from '../base/api';
import type { CallContext } from '../call/context';
import { invokeCommand } from '../call/invoke';
import type { InvokeOptions } from '../call/options';
import { type PreparedCall, prepareCall } from '../call/prepare';
import type { Entry } from '../catalog/capability';

/** It never rejects. */
export function invoke(
  entry: Entry,
  given: unknown,
  context: CallContext,
  options: InvokeOptions,
): Promise<Outcome> {
  const { flow, service } = entry.capability;
  return (
    flow || (service && options.awaitsReady) || options.intercept
      ? flows().invokeFlow
      : invokeCommand
  )(entry, given, context, options);
}

/** Checks a call as `invoke` would, and starts nothing. */
export function rehearse(
  entry: Entry,
  given: unknown,
  context: CallContext,
  options: InvokeOptions,
): PreparedCall {
  return (entry.capability.flow ? flows().prepareFlow : prepareCall)(
    entry,
    given,
    context,
    options,
  );
}

// Loaded on use, so that a plain command does not pay for the scheduler.
function flows(): typeof import('./run-flow') {
  return require('./run-flow');
}
