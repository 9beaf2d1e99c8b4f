import type { ErrorObject } from 'ajv';
import type { Hints } from '../base/errors';
import { CapabilityError, refusal } from '../base/errors';
import { askIfMeant, closest } from '../base/suggest';
import { joinWords, quoted } from '../base/text';
import { type Capability, commandPath } from '../catalog/capability';
import { PATTERN_TIME_LIMIT_MS } from '../validation/validator';

const MOST_VIOLATIONS_SHOWN = 10;

/** Loaded on use: most values are right. */
export function explanations(): typeof import('../validation/explain') {
  return require('../validation/explain');
}

export function describeViolations(errors: ErrorObject[] | 'slow', whole: string): string {
  if (errors === 'slow') {
    return `matching ${whole} to the schema's patterns took over ${PATTERN_TIME_LIMIT_MS} ms`;
  }
  const { explainErrors, sentence } = explanations();
  const sentences = [...new Set(explainErrors(errors).map((one) => sentence(one, whole)))];
  const hidden = sentences.splice(MOST_VIOLATIONS_SHOWN).length;
  return sentences.join('; ') + (hidden ? `; and ${hidden} more` : '');
}

export function invalidArgs(
  capability: Capability,
  errors: ErrorObject[] | 'slow',
): CapabilityError {
  const escapes =
    errors !== 'slow' && errors.some((error) => error.params.format === 'workspace-path');
  return refusal(
    escapes ? 'unsafe_argument' : 'invalid_args',
    describeViolations(errors, 'the arguments'),
    { kind: 'misfit', path: commandPath(capability) },
  );
}

/** `spell` writes a name as this caller would, and `known` adds names that are not arguments. */
export function unknownArgument(
  capability: Capability,
  name: string,
  spell: (name: string) => string = (same) => same,
  known: string[] = [],
): CapabilityError {
  const { id, parameters, origin } = capability;
  const closed = parameters.find(
    (one) => one.access !== 'caller' && spell(one.name) === spell(name),
  );
  if (closed) {
    const setter = origin.mount ?? origin.manifest;
    const message = `callers cannot set ${quoted(spell(name))}: ${setter} decides it`;
    return new CapabilityError('invalid_args', message);
  }
  const names = parameters.filter((one) => one.access === 'caller').map((one) => spell(one.name));
  return refusal('invalid_args', `${quoted(id)} has no argument ${quoted(spell(name))}`, {
    kind: 'unknown-argument',
    name,
    intended: closest(spell(name), [...names, ...known]),
    takes: names,
  });
}

/** The name that was probably meant, or else all that there are. */
export const offerArguments: Hints['unknown-argument'] = ({ intended, takes }) =>
  askIfMeant(intended) ?? `it takes ${joinWords(takes.map(quoted), 'and') || 'no arguments'}`;
