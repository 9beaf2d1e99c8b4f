import type { JsonObject } from '../../runtime/base/api';
import { toRegExp } from '../../runtime/validation/validator';
import { flatten, typesOf, valuesOf } from './diff/node';
import type { Schema } from './walk';

const SPECIAL = [...' \t\n;&|<>()$`\\"\'*?[]{}~#!^', '{{'];
/** Two patterns cannot be compared in general, so each is tried on values that a shell would change. */
const PROBES = [
  '',
  '-x',
  ...SPECIAL.flatMap((one) => [
    `a${one}b`,
    `1${one}1`,
    `${one}a`,
    `a${one}`,
    `A=a${one}b`,
    `v1.0${one}a`,
  ]),
];

/** Whether a schema, or that of its items, lets through a value that `pattern` is there to refuse. */
export function admitsMoreThan(
  pattern: string,
  schema: Schema | undefined,
  root: JsonObject,
): boolean {
  const admits = (one: Schema | undefined, value: string, depth: number): boolean => {
    const rules = flatten(one, root);
    // Values that an author has listed are the author's own words.
    if (!rules || valuesOf(rules) || depth > 4) return false;
    const inner = (other: unknown): boolean => admits(other as Schema, value, depth + 1);
    const branches = (rules.anyOf ?? rules.oneOf) as Schema[] | undefined;
    const types = typesOf(rules);
    const fits = types.includes('string')
      ? typeof rules.pattern !== 'string' || toRegExp(rules.pattern).test(value)
      : false;
    const asItem = types.includes('array') && rules.type !== undefined && inner(rules.items);
    return (
      (fits || asItem) &&
      (branches?.some(inner) ?? true) &&
      ((rules.allOf ?? []) as Schema[]).every(inner)
    );
  };
  return PROBES.some((value) => !toRegExp(pattern).test(value) && admits(schema, value, 0));
}
