import type { ErrorObject } from 'ajv';
import { keysOfPointer, own } from '../base/json-value';
import { joinWords, quoted } from '../base/text';
import { PATTERN_REASONS } from './plain-words';

/** One thing that is wrong with a value. It never quotes the value, which may be a secret. */
export interface Violation {
  path: string[];
  /** The rest of a sentence whose subject is the value at `path`. */
  predicate: string;
  error: ErrorObject;
  /** Set when the value is of the wrong kind altogether: the kinds that would do. */
  expected?: string[];
}

const TYPE_NAMES: Record<string, string> = {
  string: 'a string',
  number: 'a number',
  integer: 'an integer',
  boolean: 'a boolean',
  array: 'an array',
  object: 'an object',
  null: 'null',
};
const COMPARISONS: Record<string, string> = {
  '>=': 'at least',
  '<=': 'at most',
  '>': 'greater than',
  '<': 'less than',
};
const MOST_CHOICES_SHOWN = 30;

/** Turns Ajv's errors, which list every failed branch, into what a person would say. */
export function explainErrors(errors: readonly ErrorObject[]): Violation[] {
  const violations: Violation[] = [];
  for (const error of errors) {
    if (error.keyword === 'if' || error.propertyName !== undefined) continue;
    if (error.keyword === 'anyOf' || error.keyword === 'oneOf') {
      violations.push(...explainUnion(error, takeBranches(violations, error)));
    } else {
      if (error.keyword === 'contains') takeBranches(violations, error);
      const violation = explainError(error);
      const previous = violations.at(-1);
      const restatesType = previous?.error.keyword === 'type' && isSibling(previous.error, error);
      if (restatesType && violation.expected) violations.pop();
      violations.push(violation);
    }
  }
  return violations;
}

/** `a.b[0].c` */
export function describePath(path: readonly (string | number)[]): string {
  return path
    .map((key, index) => (/^\d+$/.test(`${key}`) ? `[${key}]` : `${index ? '.' : ''}${key}`))
    .join('');
}

export function sentence({ path, predicate }: Violation, whole: string): string {
  return `${path.length ? quoted(describePath(path)) : whole} ${predicate}`;
}

function isSibling(one: ErrorObject, other: ErrorObject): boolean {
  const parent = ({ schemaPath }: ErrorObject): string => schemaPath.replace(/[^/]*$/, '');
  return one.instancePath === other.instancePath && parent(one) === parent(other);
}

function pathOf(error: ErrorObject): string[] {
  return keysOfPointer(error.instancePath);
}

/** Ajv reports a union straight after the errors of its branches. */
function takeBranches(violations: Violation[], union: ErrorObject): Violation[][] {
  const isOfUnion = ({ error }: Violation): boolean =>
    `${error.instancePath}/`.startsWith(`${union.instancePath}/`);
  const start = violations.findLastIndex((violation) => !isOfUnion(violation)) + 1;
  const branches = new Map<string, Violation[]>();
  for (const violation of violations.splice(start)) {
    const { schemaPath } = violation.error;
    const key = schemaPath.startsWith(`${union.schemaPath}/`)
      ? schemaPath.slice(union.schemaPath.length).split('/')[1]
      : /^#\/\$defs\/[^/]+/.exec(schemaPath)?.[0];
    branches.getOrInsert(key ?? '', []).push(violation);
  }
  return [...branches.values()];
}

function explainUnion(error: ErrorObject, branches: Violation[][]): Violation[] {
  const path = pathOf(error);
  if (error.params.passingSchemas || branches.length === 0) {
    return [{ path, error, predicate: 'must fit exactly one of the allowed forms' }];
  }
  const mismatchAt = (branch: Violation[], depth: number): Violation | undefined =>
    branch.find((violation) => violation.expected && violation.path.length === depth);
  const plausible = branches.filter((branch) => !mismatchAt(branch, path.length));
  if (plausible.length === 0) {
    const kinds = branches.flatMap((branch) => mismatchAt(branch, path.length)?.expected ?? []);
    return [wrongKind(error, path, kinds)];
  }
  const lacksKeys = (branch: Violation[]): boolean =>
    branch.every((one) => one.error.keyword === 'required' && one.path.length === path.length + 1);
  if (plausible.length > 1 && plausible.every(lacksKeys)) {
    const keys = plausible.map((branch) =>
      branch.map((one) => quoted(one.error.params.missingProperty)).join(' with '),
    );
    return [{ path, error, predicate: `must have ${joinWords([...new Set(keys)], 'or')}` }];
  }
  // A wrong tag says that another branch was meant, however little else is wrong.
  const wrongTag = (branch: Violation[]): Violation | undefined =>
    branch.find(
      (one) => one.path.length === path.length + 1 && /const|enum/.test(one.error.keyword),
    );
  const tags = plausible.flatMap((branch) => wrongTag(branch) ?? []);
  const [tag] = tags;
  if (
    tag &&
    tags.length === plausible.length &&
    tags.every((one) => `${one.path}` === `${tag.path}`)
  ) {
    return [
      wrongKind(
        tag.error,
        tag.path,
        tags.flatMap((one) => one.expected ?? []),
      ),
    ];
  }
  const cost = (branch: Violation[]): number => branch.length + (wrongTag(branch) ? 100 : 0);
  return plausible.reduce((best, branch) => (cost(branch) < cost(best) ? branch : best));
}

function wrongKind(error: ErrorObject, path: string[], kinds: string[]): Violation {
  const expected = [...new Set(kinds)];
  const hidden = expected.length - MOST_CHOICES_SHOWN;
  const shown =
    hidden > 1 ? [...expected.slice(0, MOST_CHOICES_SHOWN), `${hidden} more`] : expected;
  return { path, error, expected, predicate: `must be ${joinWords(shown, 'or')}` };
}

function explainError(error: ErrorObject): Violation {
  const { keyword, params } = error;
  const path = pathOf(error);
  if (keyword === 'type') {
    const types = `${params.type}`.split(',');
    return wrongKind(
      error,
      path,
      types.map((type) => TYPE_NAMES[type] ?? type),
    );
  }
  if (keyword === 'enum' || keyword === 'const') {
    const values: unknown[] = params.allowedValues ?? [params.allowedValue];
    return wrongKind(
      error,
      path,
      values.map((value) => JSON.stringify(value)),
    );
  }
  const key = params.missingProperty ?? params.additionalProperty ?? params.propertyName;
  return { path: key === undefined ? path : [...path, key], error, predicate: predicateOf(error) };
}

function predicateOf({ keyword, params }: ErrorObject): string {
  const bound = keyword.startsWith('min') ? 'at least' : 'at most';
  const counted = (noun: string): string =>
    `${params.limit} ${noun}${params.limit === 1 ? '' : 's'}`;
  if (bound === 'at least' && params.limit === 1 && !params.comparison) return 'must not be empty';
  switch (keyword) {
    case 'required':
      return 'is required';
    case 'dependentRequired':
      return `is required with ${quoted(params.property)}`;
    case 'additionalProperties':
      return 'is not a known key';
    case 'propertyNames':
      return 'is not an allowed name';
    case 'minimum':
    case 'maximum':
    case 'exclusiveMinimum':
    case 'exclusiveMaximum':
      return `must be ${COMPARISONS[params.comparison]} ${params.limit}`;
    case 'multipleOf':
      return `must be a multiple of ${params.multipleOf}`;
    case 'minLength':
    case 'maxLength':
      return `must have ${bound} ${counted('character')}`;
    case 'minItems':
    case 'maxItems':
    case 'items':
      return `must have ${bound} ${counted('item')}`;
    case 'minProperties':
    case 'maxProperties':
      return `must have ${bound} ${counted('key')}`;
    case 'uniqueItems':
      return 'must not repeat an item';
    case 'contains':
      return 'must contain the right number of matching items';
    case 'pattern':
      return (
        own(PATTERN_REASONS, params.pattern) ?? `must match the pattern ${quoted(params.pattern)}`
      );
    case 'format':
      return params.format === 'workspace-path'
        ? 'must be a path inside the execution root'
        : `must be a valid ${params.format}`;
    default:
      return 'is not allowed here';
  }
}
