import type { CallOptions, CapabilitiesOptions } from '../base/api';
import { usageError } from '../base/errors';
import { checkKnownOptions, type OptionTypes } from '../base/known-options';

const CALL_OPTIONS: OptionTypes<CallOptions> = {
  signal: 'object',
  timeoutMs: 'number',
  confirm: 'boolean',
  env: 'object',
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
};
const ELSEWHERE = 'use `createCapabilities({ executionRoot })`';
const DRY_RUN = 'call `.plan()`, which runs nothing';
/** For the names that other libraries, and axf's command line, have taught people. */
const CALL_ADVICE = {
  dryRun: DRY_RUN,
  cwd: ELSEWHERE,
  executionRoot: ELSEWHERE,
  yes: 'did you mean `confirm`?',
};

export function checkCallOptions(options: unknown): void {
  checkKnownOptions(options, CALL_OPTIONS, 'a call', CALL_ADVICE);
}

export function checkCapabilitiesOptions(options: CapabilitiesOptions): void {
  checkKnownOptions(options, CAPABILITIES_OPTIONS, 'createCapabilities', {
    dryRun: DRY_RUN,
    cwd: 'did you mean `executionRoot`?',
  });
  // An empty value is most likely an unset variable, and must not mean "here".
  for (const name of ['projectRoot', 'executionRoot'] as const)
    if (options[name] === '') throw usageError(`the option \`${name}\` is empty`);
}
