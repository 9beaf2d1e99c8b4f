// Fills in a step's arguments from the flow's own, and from what earlier steps gave.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Json, JsonObject } from '../base/api';
import { CapabilityError } from '../base/errors';
import { own } from '../base/json-value';
import { compareText } from '../base/text';
import { asPlainPath } from '../call/path-arguments';
import type { Reference, StepValue } from '../catalog/flow';
import { textOf } from '../plan/words';

export interface Known {
  argument: JsonObject;
  output: JsonObject;
  host: JsonObject;
  /** The folder that the flow's own paths start from. */
  folder: string;
  /** Before the flow runs: the arguments that wait for an output. No output is known then. */
  pending?: ReadonlySet<string>;
}

export interface FilledArgs {
  args: JsonObject;
  /** Those that hold the text of a placeholder for now. */
  pending: string[];
}

export function fillArgs(
  written: Record<string, StepValue>,
  known: Known,
  stepFolder: string,
): FilledArgs {
  const pending = new Set<string>();
  const entries = Object.entries(written).flatMap(([name, value]) => {
    const filled = fill(value, (reference) => {
      const [first = ''] = reference.keys;
      if (
        !known.pending ||
        (reference.from !== 'output' &&
          !(reference.from === 'argument' && known.pending.has(first)))
      )
        return lookUp(reference, known, stepFolder);
      pending.add(name);
      return `{${reference.keys.join('.')}}`;
    });
    return filled === undefined ? [] : [[name, filled]];
  });
  return { args: Object.fromEntries(entries), pending: [...pending] };
}

/** Undefined when it is made of an optional argument that was not given. */
function fill(
  value: StepValue,
  read: (reference: Reference) => Json | undefined,
): Json | undefined {
  if ('literal' in value) return value.literal;
  if ('reference' in value) return read(value.reference);
  if ('items' in value)
    return value.items.map((item) => fill(item, read)).filter((item) => item !== undefined);
  if ('fields' in value) {
    const fields = Object.entries(value.fields).map(([key, field]) => [key, fill(field, read)]);
    return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
  }
  const parts = value.text.map((part) =>
    typeof part === 'string' ? part : (read(part) ?? undefined),
  );
  return parts.includes(undefined) ? undefined : (parts as Json[]).map(textOf).join('');
}

function lookUp(
  { from, keys, isPath }: Reference,
  known: Known,
  stepFolder: string,
): Json | undefined {
  const value = keys.reduce<Json | undefined>(
    (inside, key) =>
      typeof inside === 'object' && inside !== null ? own(inside as JsonObject, key) : undefined,
    known[from],
  );
  if (from === 'output' && (value === undefined || value === null))
    throw new CapabilityError(
      'invalid_output',
      `\`{${keys.join('.')}}\` has no value: its step failed, was skipped or did not give one`,
    );
  if (!isPath || stepFolder === known.folder) return value;
  const moved = (path: Json): Json => {
    if (typeof path !== 'string' || isAbsolute(path)) return path;
    const name = relative(stepFolder, resolve(known.folder, path)).replaceAll(sep, '/') || '.';
    return asPlainPath(path.endsWith('/') ? `${name}/` : name);
  };
  return Array.isArray(value) ? value.map(moved) : value && moved(value);
}

/** For a key or a digest that must not depend on the order in which values were given. */
export function sortedEntries(values: object = {}): [string, unknown][] {
  return Object.entries(values).sort(([a], [b]) => compareText(a, b));
}
