import { usageError } from './errors';
import { isPlainObject, own } from './json-value';
import { didYouMean } from './suggest';
import { joinWords, quoted } from './text';

/** The `typeof` that each option must have, or `any` for one that its reader checks. */
export type OptionTypes<Options> = Record<
  keyof Options,
  'string' | 'number' | 'boolean' | 'function' | 'object' | 'any'
>;

/** An option that was ignored could be the one that made a call safe, so each must be known. */
export function checkKnownOptions(
  given: unknown,
  types: Record<string, string>,
  owner: string,
  advice: Record<string, string> = {},
): void {
  if (given === undefined || given === null) return;
  if (!isPlainObject(given)) throw usageError(`the options of ${owner} must be an object`);
  for (const [name, value] of Object.entries(given)) {
    const type = own(types, name);
    if (value === undefined || typeof value === type || (type === 'any' && value !== null))
      continue;
    if (type === 'any') throw usageError(`the option ${quoted(name)} cannot be null`);
    if (type)
      throw usageError(
        `the option ${quoted(name)} must be ${type === 'object' ? 'an' : 'a'} ${type}`,
      );
    const names = Object.keys(types);
    const hint =
      own(advice, name) ??
      didYouMean(name, names) ??
      `it takes ${joinWords(names.map(quoted), 'and')}`;
    throw usageError(`${owner} has no option ${quoted(name)}`, hint);
  }
}
