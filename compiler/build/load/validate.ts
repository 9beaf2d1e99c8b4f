import type { Json, JsonObject } from '../../../runtime/base/api';
import { own } from '../../../runtime/base/json-value';
import { askIfMeant, closest, didYouMean } from '../../../runtime/base/suggest';
import { joinWords, quoted } from '../../../runtime/base/text';
import { describePath, explainErrors, type Violation } from '../../../runtime/validation/explain';
import type { Collector } from '../../diagnostics/collector';
import { type JsonPath, keyOf, locator, type SourceFile } from '../../diagnostics/place';
import type { SourceKind } from '../../schemas';
import { capabilitySchema } from '../../schemas/capability';
import { fitsSchema } from './fits-schema';

/** What other runners call these keys. */
const SYNONYMS: Record<string, string> = {
  deps: 'needs',
  depends: 'needs',
  dependencies: 'needs',
  dependsOn: 'needs',
  cmd: 'run',
  cmds: 'run',
  desc: 'summary',
  description: 'summary',
  dir: 'cwd',
  dotenv: 'envFile',
};

/** Reports where `value` breaks its file's schema, and returns the paths that cannot be used. */
export function validateFile(
  kind: SourceKind,
  value: Json,
  source: SourceFile,
  report: Collector,
): JsonPath[] {
  if (fitsSchema(kind, value)) return [];
  const { schemaErrors } = require('./schema-errors') as typeof import('./schema-errors');
  const violations = explainErrors(schemaErrors(kind, value));
  const otherKind = misnamedKind(kind, value);
  if (otherKind) {
    const message = `this looks like a ${otherKind} file, but its name does not end in .${otherKind}.json`;
    report.add('invalid-value', locator(source)(), message, { help: 'rename the file' });
    return [[]];
  }
  const seen = new Set<string>();
  for (const violation of violations) {
    // A value of the wrong type breaks its other rules too.
    if (!seen.has(`${violation.path}`)) reportViolation(violation, violations, source, report);
    seen.add(`${violation.path}`);
  }
  return violations
    .filter(({ error }) => error.keyword !== 'additionalProperties')
    .map(({ path }) => path);
}

function misnamedKind(kind: SourceKind, value: Json): SourceKind | undefined {
  if (kind !== 'capability' || typeof value !== 'object' || value === null || 'id' in value)
    return undefined;
  if ('moduleMounts' in value) return 'mount';
  return 'module' in value && 'capabilities' in value ? 'module' : undefined;
}

/** The known key that an unknown one is probably a slip for. */
function intendedKey({ path, error }: Violation): string | undefined {
  const known = Object.keys(error.parentSchema?.properties ?? {});
  const unused = known.filter((key) => !Object.hasOwn(error.data as object, key));
  const key = path.at(-1) as string;
  const synonym = own(SYNONYMS, key);
  return synonym !== undefined && unused.includes(synonym) ? synonym : closest(key, unused);
}

function reportViolation(
  violation: Violation,
  all: Violation[],
  source: SourceFile,
  report: Collector,
): void {
  const { path, error, predicate } = violation;
  const place = locator(source)(...path);
  const subject = path.length > 0 ? quoted(describePath(path)) : 'the file';
  const schema = (error.parentSchema ?? {}) as JsonObject;

  if (error.keyword === 'additionalProperties') {
    const known = Object.keys(schema.properties ?? {}).filter((key) => key !== '$schema');
    const help =
      askIfMeant(intendedKey(violation)) ??
      `the keys here are ${joinWords(known, 'and')}; your own start with \`x-\``;
    report.add('unknown-key', keyOf(place), `${subject} ${predicate}`, { help });
  } else if (error.keyword === 'required') {
    const key = path.at(-1) as string;
    const isMistyped = all.some(
      (other) =>
        other.error.keyword === 'additionalProperties' &&
        other.error.instancePath === error.instancePath &&
        intendedKey(other) === key,
    );
    if (!isMistyped)
      report.add('missing-key', place, `${subject} ${predicate}`, { help: howToAdd(key, schema) });
  } else {
    const choices = (error.params.allowedValues ?? []) as string[];
    const help =
      (typeof error.data === 'string' ? didYouMean(error.data, choices) : undefined) ??
      examplesFor(error, schema);
    if (path.at(-2) === 'policies' && typeof error.data === 'string' && choices.length > 0) {
      report.add('unknown-policy', place, `there is no policy ${quoted(error.data)}`, { help });
      return;
    }
    const worded = error.keyword === 'pattern' ? schema.patternErrorMessage : undefined;
    const inSchema = path.includes('argsSchema') || path.includes('outputSchema');
    report.add(
      inSchema ? 'invalid-schema' : 'invalid-value',
      place,
      `${subject} ${worded ?? predicate}`,
      { help },
    );
  }
}

function examplesFor(
  { keyword }: Violation['error'],
  { examples }: JsonObject,
): string | undefined {
  if (!Array.isArray(examples) || keyword === 'minItems') return undefined;
  return `write it like ${joinWords(
    examples.map((one) => JSON.stringify(one)),
    'or',
  )}`;
}

export function howToAdd(key: string, parent: JsonObject): string {
  if (key === 'executionTarget')
    return 'say what runs: add `run`, `script`, `steps` or `executionTarget`';
  // A field that is required only on a condition is described by the manifest's schema.
  const { description, enum: choices } = (
    (parent.properties ?? capabilitySchema.properties) as JsonObject
  )[key] as JsonObject;
  const values = choices ? ` One of ${joinWords(choices as string[], 'or')}.` : '';
  return `add ${quoted(key)}. ${description}${values}`;
}
