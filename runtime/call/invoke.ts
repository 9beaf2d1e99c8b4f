import type { Outcome } from '../base/api';
import type { Entry } from '../catalog/capability';
import { type AuthorisedCall, authorise } from './authorise';
import type { CallContext } from './context';
import type { InvokeOptions } from './options';
import { prepareCall } from './prepare';
import { failureOf } from './settle';
import { type CallHandle, start } from './start';

/** Takes a call to a capability's own target through its three steps. It never rejects. */
export async function invokeCommand(
  entry: Entry,
  given: unknown,
  context: CallContext,
  options: InvokeOptions,
  begin: (call: AuthorisedCall) => CallHandle | Promise<CallHandle> = start,
): Promise<Outcome> {
  let handle: CallHandle;
  try {
    const call = authorise(prepareCall(entry, given, context, options));
    handle = await begin(call instanceof Promise ? await call : call);
  } catch (error) {
    const outcome = failureOf(error, entry.capability.id, context.mask, options.hints);
    options.onEvent?.({ type: 'finished', outcome });
    return outcome;
  }
  return handle.result;
}
