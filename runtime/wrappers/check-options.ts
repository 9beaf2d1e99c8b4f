import { usageError } from '../base/errors';
import { checkKnownOptions, type OptionTypes } from '../base/known-options';
import type { AnyCallOptions, CallOptions, CapabilitiesOptions } from '../base/wrapper-types';

const CALL_OPTIONS: OptionTypes<CallOptions> = {
  signal: 'object',
  timeoutMs: 'number',
  confirm: 'boolean',
  rerun: 'boolean',
  env: 'object',
  executionRoot: 'string',
  stdin: 'any',
  stdout: 'any',
  stderr: 'any',
  onStdout: 'function',
  onStderr: 'function',
  maxOutputBytes: 'number',
  maxSideEffects: 'string',
  sandbox: 'boolean',
};
const CAPABILITIES_OPTIONS: OptionTypes<CapabilitiesOptions> = {
  projectRoot: 'string',
  executionRoot: 'string',
  maxSideEffects: 'string',
  sandbox: 'boolean',
  trustBuild: 'boolean',
  intercept: 'function',
};
const DRY_RUN = 'call `.plan()`, which runs nothing';
/** For the names that other libraries, and axf's command line, have taught people. */
const CALL_ADVICE = {
  dryRun: DRY_RUN,
  cwd: 'did you mean `executionRoot`?',
  input: 'did you mean `stdin`?',
  reject: 'call `.attempt()`, which never rejects',
  force: 'did you mean `rerun`?',
  yes: 'did you mean `confirm`?',
};

export function isCallOption(name: string): boolean {
  return Object.hasOwn(CALL_OPTIONS, name);
}

export function checkCallOptions(options: AnyCallOptions | undefined): void {
  checkKnownOptions(options, CALL_OPTIONS, 'a call', CALL_ADVICE);
  refuseEmptyRoots(options ?? {});
}

export function checkCapabilitiesOptions(options: CapabilitiesOptions): void {
  checkKnownOptions(options, CAPABILITIES_OPTIONS, 'createCapabilities', {
    dryRun: DRY_RUN,
    cwd: 'did you mean `executionRoot`?',
  });
  refuseEmptyRoots(options);
}

/** An empty value is most likely an unset variable, and must not mean "here". */
function refuseEmptyRoots(
  options: Pick<CapabilitiesOptions, 'projectRoot' | 'executionRoot'>,
): void {
  for (const name of ['projectRoot', 'executionRoot'] as const)
    if (options[name] === '') throw usageError(`the option \`${name}\` is empty`);
}
