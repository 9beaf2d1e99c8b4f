import { CapabilityError } from '../base/errors';
import { withoutStrings } from '../base/json-value';
import type { Capability, Entry } from '../catalog/capability';
import { loadValidator } from '../validation/validator';
import { describeViolations } from './refuse-args';

export function parseOutput({ id, outputModes }: Capability, stdout: string): unknown {
  const mayBeText = outputModes.includes('text');
  if (!outputModes.includes('json') || (mayBeText && !/^\s*[[{]/.test(stdout))) return stdout;
  let data: unknown;
  try {
    data = JSON.parse(stdout.replace(/^\uFEFF/, ''));
  } catch {
    if (mayBeText) return stdout;
    throw new CapabilityError(
      'invalid_output',
      `\`${id}\` did not print JSON`,
      'make stdout one JSON document, or add "text" to `outputModes`',
    );
  }
  if (!holdsRoundedInteger(stdout)) return data;
  throw new CapabilityError(
    'invalid_output',
    `\`${id}\` printed an integer that JavaScript would round`,
    'print it as a string, or set `outputModes` to ["text"]',
  );
}

/** A 64-bit ID that is rounded becomes another ID. */
function holdsRoundedInteger(json: string): boolean {
  if (!/\d{16}/.test(json)) return false;
  const integers = withoutStrings(json).match(/(?<![\d.eE])\d{16,}(?![\d.eE])/g) ?? [];
  return integers.some((digits) => `${Number(digits)}` !== digits);
}

export function checkOutput({ capability, validators }: Entry, data: unknown): unknown {
  const errors = validators.output === undefined ? [] : loadValidator(validators.output)(data);
  if (errors.length === 0) return data;
  throw new CapabilityError(
    'invalid_output',
    `the output of \`${capability.id}\` does not fit its schema: ${describeViolations(errors, 'the output')}`,
  );
}
