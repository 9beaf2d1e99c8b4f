import { own } from '../../../runtime/base/json-value';
import { restArgument } from '../../../runtime/catalog/capability';
import { isReading } from '../../../runtime/catalog/sandbox-demand';
import { PATTERN_REASONS } from '../../../runtime/validation/plain-words';
import type { JsonPath } from '../../diagnostics/place';
import type { RuleId } from '../../diagnostics/rules';
import { fromTo, shown } from '../../diagnostics/values';
import { admitsMoreThan } from '../../json-schema/admits-more';
import type { ChangeKind, SchemaChange } from '../../json-schema/diff/change';
import { diffSchemas } from '../../json-schema/diff/diff-schemas';
import { rulesOf } from '../../json-schema/diff/node';
import { confinedPaths } from '../../json-schema/secret-paths';
import { propertiesOf, requiredOf } from '../../json-schema/walk';
import { compareNewArguments } from './new-arguments';
import { describeValue, differs, missingFrom, type Pair } from './pair';

/** A capability may accept more arguments than it did, but not fewer. */
const VERDICTS: Record<ChangeKind, RuleId> = {
  narrowed: 'argument-narrowed',
  required: 'argument-required',
  removed: 'argument-removed',
  unconfined: 'path-unconfined',
  declared: 'field-declared',
  unknown: 'schema-unclassified',
  widened: 'argument-widened',
  optional: 'argument-widened',
  added: 'argument-added',
};
const PLAIN_ROOT = ['type', 'properties', 'required', 'additionalProperties'];

function placeOf([name]: readonly string[]): JsonPath {
  return name === undefined ? ['argsSchema'] : ['argsSchema', 'properties', name];
}

function subjectOf(path: readonly string[]): string {
  if (path.length === 0) return 'the set of arguments';
  return path.join() === '*' ? 'an undeclared argument' : `the argument ${describeValue(path)}`;
}

export function compareArguments(pair: Pair): void {
  const { before, after, note } = pair;
  const changes = diffSchemas(before.argsSchema, after.argsSchema);
  const has = (kind: ChangeKind, path: string[]): boolean =>
    changes.some((other) => other.kind === kind && !differs(other.path, path));
  for (const change of changes) {
    const { kind, path, text } = change;
    // These kinds are left out when a more exact change was found at the same place.
    if (kind === 'optional' && has('removed', path)) continue;
    if ((kind === 'added' || kind === 'declared') && has('required', path)) continue;
    if (
      kind === 'widened' &&
      changes.some(
        (other) => other.kind === 'narrowed' && other.text === text && !differs(other.path, path),
      )
    )
      continue;
    const value =
      kind === 'added' && path.length === 1 ? own(after.defaults, path[0] as string) : undefined;
    const extra = value === undefined ? '' : `, with the default ${shown(value)}`;
    note(
      loosensReader(pair, change) ? 'reader-loosened' : VERDICTS[kind],
      placeOf(path),
      `${subjectOf(path)} ${text}${extra}`,
    );
  }
  compareSuppliedValues(pair);
  compareNewArguments(pair);
  comparePatterns(pair);
  compareMarks(pair, changes);
}

/** Its level was judged for the values that it took, and an agent may call it unasked. */
function loosensReader({ before, after }: Pair, { kind, path, dropped }: SchemaChange): boolean {
  const takesMore = path.join() === '*' && after.takesUndeclared && !before.takesUndeclared;
  return isReading(after.sideEffects) && kind === 'widened' && Boolean(dropped ?? takesMore);
}

/** An importer's pattern is all that keeps a pasted value from being shell code. */
function comparePatterns({ before, after, imported, note }: Pair): void {
  for (const [name, schema] of Object.entries(propertiesOf(after.argsSchema))) {
    const earlier = Object(own(propertiesOf(before.argsSchema), name));
    const { pattern } = earlier.items ?? earlier;
    if (!own(PATTERN_REASONS, pattern) || !admitsMoreThan(pattern, schema, after.argsSchema))
      continue;
    const links = Object.values(imported?.fits ?? {}).map((fit) => fit.links.get(name));
    const isShownSafe =
      links.length > 0 &&
      links.every(
        (one) =>
          one &&
          !one.withheld &&
          !(one.pattern && admitsMoreThan(one.pattern, schema, after.argsSchema)),
      );
    if (!isShownSafe)
      note(
        'pattern-loosened',
        placeOf([name]),
        `${subjectOf([name])} now takes text that a shell would change`,
      );
  }
}

/** Defaults, and a mount's fixed values. */
function compareSuppliedValues({ before, after, note }: Pair): void {
  const sent = { ...after.defaults, ...after.fixed };
  const isOffered = (name: string, { argsSchema } = after): boolean =>
    Object.hasOwn(propertiesOf(argsSchema), name);
  // For these, no words and no default are the same.
  const isRest = (name: string): boolean =>
    restArgument(after) === name && after.adapterType === 'cli';
  for (const [name, value] of Object.entries(before.fixed)) {
    const now = own(after.fixed, name);
    if (now === undefined)
      note('fixed-changed', ['fixed', name], `\`${name}\` is no longer fixed to ${shown(value)}`);
    else if (differs(value, now))
      note(
        'fixed-changed',
        ['fixed', name],
        `the fixed value of \`${name}\` changed ${fromTo(value, now)}`,
      );
  }
  for (const [name, value] of Object.entries(before.defaults)) {
    const wentWithArgument =
      isOffered(name, before) && !isOffered(name) && own(sent, name) === undefined;
    const now = isRest(name) ? (own(sent, name) ?? []) : own(sent, name);
    if (!wentWithArgument && differs(value, now))
      note(
        'default-changed',
        defaultPlace(name, after),
        `the default of \`${name}\` changed ${fromTo(value, own(sent, name))}`,
      );
  }

  const known = [
    ...Object.keys({ ...before.defaults, ...before.fixed }),
    ...requiredOf(before.argsSchema),
  ];
  const tiesArguments = missingFrom(PLAIN_ROOT, Object.keys(rulesOf(after.argsSchema))).length > 0;
  for (const name of missingFrom(known, Object.keys(sent))) {
    const place = defaultPlace(name, after);
    if (isOffered(name, before) || before.takesUndeclared)
      note(
        'default-added',
        place,
        `\`${name}\` is now sent as ${shown(sent[name])} when a call does not give it`,
      );
    else if (tiesArguments)
      note(
        'schema-unclassified',
        place,
        `the default of the new \`${name}\` joins every call, and the schema ties arguments together`,
      );
  }
}

function defaultPlace(name: string, { origin, fixed }: Pair['after']): JsonPath {
  if (Object.hasOwn(fixed, name)) return ['fixed', name];
  return (own(origin.defaults, name) ?? 'schema') === 'schema'
    ? [...placeOf([name]), 'default']
    : ['defaults', name];
}

/** `writeOnly` and `workspace-path` protect the project, so losing one is no harmless widening. */
function compareMarks({ before, after, note }: Pair, changes: SchemaChange[]): void {
  const within = (outer: readonly string[], inner: readonly string[]): boolean =>
    outer.length <= inner.length &&
    outer.every((step, index) => step === '*' || step === inner[index]);
  const gone = changes
    .filter(({ kind }) => kind === 'removed')
    .map(({ path }) => path.map((step) => (step.startsWith('[') ? '*' : step)));
  const uncovered = (paths: string[][] = [], by: string[][] = []): string[][] =>
    paths.filter((path) => !by.some((outer) => within(outer, path)));

  for (const path of uncovered(uncovered(before.secrets, after.secrets), gone))
    note('secret-unmarked', placeOf(path), `${subjectOf(path)} is no longer a secret`);
  for (const path of uncovered(after.secrets, before.secrets))
    note('details-changed', placeOf(path), `${subjectOf(path)} is now a secret`);
  // The diff names a lost format itself, except inside a keyword that it takes as a whole.
  if (changes.some(({ kind }) => kind === 'unconfined')) return;
  for (const path of uncovered(
    uncovered(confinedPaths(before.argsSchema), confinedPaths(after.argsSchema)),
    gone,
  ))
    note(
      'path-unconfined',
      placeOf(path),
      `${subjectOf(path)} is no longer confined to the execution root`,
    );
}
