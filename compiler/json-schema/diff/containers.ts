// Objects and arrays.
import type { JsonObject } from '../../../runtime/base/api';
import { own } from '../../../runtime/base/json-value';
import { toRegExp } from '../../../runtime/validation/validator';
import { propertiesOf, requiredOf, type Schema } from '../walk';
import type { Comparison } from './change';
import { compareSizes } from './values';

function mapOf<Value>(schema: JsonObject, keyword: string): Record<string, Value> {
  return (schema[keyword] ?? {}) as Record<string, Value>;
}

function keysOfBoth(a: object, b: object): Set<string> {
  return new Set([...Object.keys(a), ...Object.keys(b)]);
}

export function compareObjects(comparison: Comparison): void {
  const { before, after, note, diff, keep } = comparison;
  compareProperties(comparison);
  compareSizes(comparison, 'Properties');
  keep(diff(before.additionalProperties as Schema, after.additionalProperties as Schema, '*'));
  if (before.propertyNames !== undefined || after.propertyNames !== undefined) {
    const asName = ({ propertyNames = true }: JsonObject): Schema => ({
      type: 'string',
      allOf: [propertyNames],
    });
    keep(diff(asName(before), asName(after), '(key)'));
  }

  const eachKey = <Value>(
    keyword: string,
    compare: (key: string, from?: Value, to?: Value) => void,
  ): void => {
    const [from, to] = [mapOf<Value>(before, keyword), mapOf<Value>(after, keyword)];
    for (const key of keysOfBoth(from, to)) compare(key, own(from, key), own(to, key));
  };
  eachKey<Schema>('patternProperties', (pattern, from, to) => {
    if (from !== undefined && to !== undefined) keep(diff(from, to, '*'));
    else note('unknown', `${to === undefined ? 'lost' : 'gained'} the key pattern \`${pattern}\``);
  });
  eachKey<Schema>('dependentSchemas', (_, from, to) => keep(diff(from, to)));
  eachKey<string[]>('dependentRequired', (name, from = [], to = []) => {
    for (const other of to.filter((one) => !from.includes(one)))
      note('narrowed', `is now required along with \`${name}\``, other);
    for (const other of from.filter((one) => !to.includes(one)))
      note('widened', `is no longer required along with \`${name}\``, other);
  });
}

function compareProperties({ before, after, note, diff, keep }: Comparison): void {
  const [oldProperties, newProperties] = [propertiesOf(before), propertiesOf(after)];
  const [oldRequired, newRequired] = [requiredOf(before), requiredOf(after)];
  for (const name of new Set([
    ...keysOfBoth(oldProperties, newProperties),
    ...oldRequired,
    ...newRequired,
  ])) {
    const [from, to] = [own(oldProperties, name), own(newProperties, name)];
    const [wasRequired, isRequired] = [oldRequired.includes(name), newRequired.includes(name)];
    if (isRequired && !wasRequired)
      note('required', from === undefined ? 'is new and required' : 'is now required', name);
    if (wasRequired && !isRequired)
      note(
        'optional',
        to === undefined && from !== undefined ? 'is gone' : 'is no longer required',
        name,
      );

    if (from !== undefined && to !== undefined) {
      keep(diff(from, to, name));
    } else if (from !== undefined) {
      note('removed', 'is gone', name);
    } else if (to !== undefined) {
      const isPatterned = Object.keys(mapOf(before, 'patternProperties')).some((pattern) =>
        toRegExp(pattern).test(name),
      );
      const others = isPatterned ? undefined : (before.additionalProperties as Schema | undefined);
      const changes = others === false ? [] : diff(others, to, name);
      // An object that is open only by omission seldom gets fields that it does not name.
      if (others === undefined && changes.length > 0) {
        note('declared', 'is newly declared, and could be anything before', name);
      } else {
        note('added', 'is new', name);
        keep(changes);
      }
    }
  }
}

export function compareArrays(comparison: Comparison): void {
  const { before, after, note, diff, keep } = comparison;
  compareSizes(comparison, 'Items');
  if (after.uniqueItems && !before.uniqueItems) note('narrowed', 'can no longer repeat an item');
  if (before.uniqueItems && !after.uniqueItems) note('widened', 'can now repeat an item');
  const prefixOf = (schema: JsonObject): Schema[] => (schema.prefixItems ?? []) as Schema[];
  const itemOf = (schema: JsonObject, index: number): Schema =>
    prefixOf(schema)[index] ?? (schema.items as Schema);
  const length = Math.max(prefixOf(before).length, prefixOf(after).length);
  for (let index = 0; index <= length; index++)
    keep(diff(itemOf(before, index), itemOf(after, index), index < length ? `[${index}]` : '[]'));
}
