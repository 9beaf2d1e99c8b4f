// What a dry run says of each call with `inputs`. It writes nothing.
import type { InvokeOptions } from '../../call/options';
import { isReading } from '../../catalog/sandbox-demand';
import { isUnneeded, type PlannedCall, type PlannedFlow, type PlannedStep } from '../plan-flow';
import { Skipper } from './skipper';

/** Sets `forecast` on the rehearsal of each. */
export function predict(flow: PlannedFlow, options: InvokeOptions): void {
  const skipper = new Skipper(flow, options, (call) => call, false);
  let mayHaveWritten = false;
  const visit = (steps: PlannedStep[] = []): void => {
    for (const step of steps) 'call' in step ? visitCall(step.call) : visit(step.steps);
  };
  const visitCall = (call: PlannedCall): void => {
    const { flow: own, sideEffects } = call.entry.capability;
    if (isUnneeded(call)) {
      skipper.noteUnneeded(call);
      return;
    }
    visit(call.needs);
    const { reason } = own?.skipping ? skipper.judge(call, call.rehearsal, {}) : { reason: '' };
    const upToDate = mayHaveWritten
      ? 'it is up to date, unless an earlier step changes that'
      : 'it is up to date';
    if (own?.skipping)
      call.rehearsal.forecast = { wouldRun: reason !== undefined, reason: reason ?? upToDate };
    if (reason !== undefined) visit(call.steps);
    mayHaveWritten ||= reason !== undefined && !call.steps && !isReading(sideEffects);
    visit(call.finally);
  };
  visitCall(flow.top);
}
