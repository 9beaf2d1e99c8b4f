import type { Failure, JsonObject, Outcome, Success } from '../base/api';
import { errorFrom, toFailure } from '../base/errors';
import type { Capability, Entry } from '../catalog/capability';
import { deprecationNotice } from '../catalog/capability';
import { BUILT_INS, type BuiltIn } from '../handlers/built-ins';
import type { HandlerRunner } from '../handlers/call-handler';
import { runProjectHandler } from '../handlers/start-module';
import { aborted } from '../process/cancel';
import { MAX_OUTPUT_BYTES, outputTooLarge } from '../process/capture';
import { runProcess } from '../process/start-process';
import { checkOutput, judgeExit } from './output';
import { requireConfirmation } from './permissions';
import { type PreparedCall, type PrepareOptions, prepareCall } from './prepare';
import { maskFailure, secretMask } from './secrets';

export interface InvokeOptions extends PrepareOptions {
  /** Asks a person to approve the call. Absent when there is nobody to ask. */
  ask?: (call: PreparedCall) => Promise<boolean>;
  /** Runs a project's handler; by default in this thread, as it is. */
  runHandler?: (call: PreparedCall) => HandlerRunner;
}

/** The one road from a call to its result, for the CLI, wrappers and MCP. It never rejects. */
export async function invoke(
  entry: Entry,
  given: unknown,
  options: InvokeOptions,
): Promise<Outcome> {
  const { capability } = entry;
  try {
    const call = prepareCall(entry, given, options);
    const problem = call.launch?.plan.problems?.[0];
    if (problem) throw errorFrom(problem);
    if (capability.policies.includes('require_confirmation') && options.confirm !== true) {
      const { ask } = options;
      await requireConfirmation(capability, ask && (() => ask(call)));
    }
    if (options.signal?.aborted) throw aborted();
    if (capability.lifecycleState === 'deprecated') {
      process.stderr.write(`warning: ${deprecationNotice(capability)}\n`);
    }
    const timed = { ...options, timeoutMs: options.timeoutMs ?? capability.timeoutMs };
    if (!call.launch) return await runHandler(entry, call, timed);
    return judgeExit(entry, await runProcess(call.launch, timed), !options.inheritStdio);
  } catch (error) {
    return failureOf(error, capability, given);
  }
}

/** Whatever was thrown during a call, as a result without the call's secrets. */
export function failureOf(error: unknown, capability: Capability, given: unknown): Failure {
  const failure = toFailure(error, capability.id);
  if (!capability.secrets) return failure;
  return maskFailure(failure, secretMask(capability.secrets, given));
}

async function runHandler(
  entry: Entry,
  call: PreparedCall,
  options: InvokeOptions,
): Promise<Success> {
  const { id, executionTarget } = entry.capability;
  const data = await (executionTarget.module === undefined
    ? runBuiltIn(executionTarget.handler as string, call.args)
    : runProjectHandler(entry.capability, call.args, options, options.runHandler?.(call)));
  const limit = options.maxOutputBytes ?? MAX_OUTPUT_BYTES;
  if (Buffer.byteLength(JSON.stringify(data)) > limit) throw outputTooLarge(limit);
  return { ok: true, id, data: checkOutput(entry, data), exitCode: 0, stderr: '' };
}

function runBuiltIn(name: string, args: JsonObject): unknown {
  return (BUILT_INS[name] as BuiltIn).run(args);
}
