// Turning what a command wrote into `data`, without changing it.
import { isUtf8 } from 'node:buffer';
import { CapabilityError } from '../base/errors';
import { significantDigits, withoutStrings } from '../base/json-value';
import type { Capability, Entry } from '../catalog/capability';
import { loadValidator } from '../validation/validator';
import { describeViolations } from './refuse-args';

/** Validators, masks and JSON.stringify recurse, and Node's stack ends a few thousand levels down. */
const MAX_OUTPUT_NESTING = 1000;

/** With `onBadText`, bytes that are not UTF-8 are replaced and reported; without it they are refused. */
export function parseOutput(
  { id, outputModes }: Capability,
  stdout: Buffer,
  onBadText?: (message: string) => void,
): unknown {
  // A copy, since a small Buffer shares its memory with unrelated ones.
  if (outputModes.includes('bytes')) return new Uint8Array(stdout);
  if (!isUtf8(stdout)) {
    const message = `\`${id}\` printed bytes that are not UTF-8`;
    if (!onBadText)
      throw new CapabilityError(
        'invalid_output',
        message,
        'to get them as they are, set `outputModes` to ["bytes"]',
      );
    onBadText(`${message}, and each was replaced with U+FFFD`);
  }
  const text = stdout.toString();
  if (outputModes.includes('lines')) return linesOf(text);
  if (outputModes.includes('jsonl')) return parseJsonLines(id, text);
  const mayBeText = outputModes.includes('text');
  if (!outputModes.includes('json') || (mayBeText && !/^\s*[[{]/.test(text))) return text;
  let data: unknown;
  try {
    data = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    if (mayBeText) return text;
    throw new CapabilityError(
      'invalid_output',
      `\`${id}\` did not print JSON`,
      'make stdout one JSON document, or add "text" to `outputModes`',
    );
  }
  if (holdsInexactNumber(text)) throw inexactNumber(id);
  return data;
}

function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

function parseJsonLines(id: string, text: string): unknown[] {
  const lines = linesOf(text.replace(/^\uFEFF/, ''));
  const values = lines.flatMap((line, index) => {
    try {
      return line.trim() === '' ? [] : [JSON.parse(line)];
    } catch {
      throw new CapabilityError(
        'invalid_output',
        `line ${index + 1} of the output of \`${id}\` is not JSON`,
        'print one JSON value on each line, or set `outputModes` to ["lines"]',
      );
    }
  });
  if (holdsInexactNumber(text))
    throw inexactNumber(id, ` on line ${lines.findIndex(holdsInexactNumber) + 1}`);
  return values;
}

function inexactNumber(id: string, where = ''): CapabilityError {
  return new CapabilityError(
    'invalid_output',
    `\`${id}\` printed a number${where} that JavaScript would round`,
    'print it as a string, or set `outputModes` to ["text"]',
  );
}

/** A 64-bit ID that is rounded becomes another ID. The last digits of a fraction may go, as in any language. */
function holdsInexactNumber(json: string): boolean {
  if (!/\d{16}|\d[eE]/.test(json)) return false;
  const suspects =
    withoutStrings(json).match(/(?<![\d.])(\d{16}[\d.]*|[\d.]+(?=[eE]))([eE][-+]?\d+)?/g) ?? [];
  return suspects.some((written) => {
    const value = Number(written);
    if (value !== 0 && value <= Number.MAX_SAFE_INTEGER) return false;
    if (/^\d+$/.test(written)) return `${value}` !== written;
    const digits = significantDigits(written);
    // C's %.17g writes more digits of a float than JavaScript does, and loses none.
    const asWritten =
      /e/i.test(written) && digits.length <= 17
        ? value.toPrecision(digits.length || 1)
        : `${value}`;
    return (
      !Number.isFinite(value) ||
      ![asWritten, `${value}`].some((read) => significantDigits(read) === digits)
    );
  });
}

export function checkOutput({ capability, validators }: Entry, data: unknown): unknown {
  const refuse = (reason: string): CapabilityError =>
    new CapabilityError('invalid_output', `the output of \`${capability.id}\` ${reason}`);
  if (isTooDeep(data)) throw refuse(`is nested past the limit of ${MAX_OUTPUT_NESTING} levels`);
  if (validators.output === undefined) return data;
  const errors = loadValidator(validators.output)(data);
  if (errors.length === 0) return data;
  throw refuse(`does not fit its schema: ${describeViolations(errors, 'the output')}`);
}

function isTooDeep(value: unknown, depth = 1): boolean {
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return false;
  return (
    depth > MAX_OUTPUT_NESTING || Object.values(value).some((child) => isTooDeep(child, depth + 1))
  );
}

/** `data` for a JSON document, which carries bytes as base64. */
export function asJsonData(data: unknown): unknown {
  return data instanceof Uint8Array ? Buffer.from(data).toString('base64') : data;
}
