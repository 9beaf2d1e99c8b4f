// `false`, `[]` and `{}` have no word. Sending nothing for them is right only where the manifest says so.
import type { Json } from '../base/api';
import { type CapabilityError, refusal } from '../base/errors';
import { own } from '../base/json-value';
import type { Capability, Delivery, Parameter } from '../catalog/capability';

/** The values for which this way of sending an argument makes no word. */
export function valuesWithoutWords(delivery: Delivery): Json[] {
  if (delivery.as === 'position' || delivery.as === 'placed') return [[]];
  if (delivery.as !== 'flag') return [];
  return [
    ...(delivery.falseFlag === undefined ? [false] : []),
    [],
    ...(delivery.style === 'pairs' ? [{}] : []),
  ];
}

type Sender = Pick<Capability, 'adapterType' | 'sendsNothingFor'>;

/** Those of them that a call refuses. A handler gets every value as it is. */
export function unsendableValues(
  { adapterType, sendsNothingFor }: Sender,
  { name, delivery }: Parameter,
): Json[] {
  if (adapterType !== 'cli') return [];
  return valuesWithoutWords(delivery).filter(
    (value) => !isAmong(value, own(sendsNothingFor, name) ?? []),
  );
}

export function isAmong(value: Json, values: readonly Json[]): boolean {
  return values.some((one) => JSON.stringify(one) === JSON.stringify(value));
}

export function cannotSend(name: string, value: Json, mayBeLeftOut: boolean): CapabilityError {
  const spelled = JSON.stringify(value);
  const message = `\`${name}\` is ${spelled}, which would send nothing, so the command would not get it`;
  const lines =
    value === false
      ? '"default": false to its schema if the command is off without it, or else a "falseFlag" to its `argMap` entry'
      : `"default": ${spelled} to its schema if sending nothing means the same`;
  return refusal('unsafe_argument', message, {
    kind: 'unsendable',
    remedy: `${mayBeLeftOut ? `leave \`${name}\` out; ` : ''}an author can add ${lines}`,
  });
}
