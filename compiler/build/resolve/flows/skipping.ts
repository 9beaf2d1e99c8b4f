// `inputs` and `outputs`, with their vars put in.
import type { SideEffects } from '../../../../runtime/base/api';
import type { Skipping } from '../../../../runtime/catalog/flow';
import type { Collector } from '../../../diagnostics/collector';
import { keyOf } from '../../../diagnostics/place';
import { MOST_GLOBS } from '../../../schemas/short-form';
import type { Declaration } from '../../load/declarations';
import { Mistake, reporting } from '../short/mistake';
import { lookUp, type Names } from '../short/names';
import { PLACEHOLDER } from '../short/run-line';

/** Matching takes time that grows with the power of their number. */
const MOST_WILDCARDS = 4;
const TOO_MANY = 'the globs are over the limit of 1,000, with their vars and braces spelled out';

export function skippingOf(
  { manifest, at }: Declaration,
  names: Names,
  report: Collector,
): Skipping | undefined {
  if (!manifest.inputs) return undefined;
  const globsOf = (key: 'inputs' | 'outputs'): string[] => {
    const globs = (manifest[key] ?? []).flatMap((item, index) =>
      typeof item === 'string'
        ? (reporting(report, 'invalid-placeholder', at(key, index), () =>
            expanded(item, names),
          ) ?? ['.'])
        : [],
    );
    const excess =
      globs.reduce((count, glob) => count + spellingsOf(glob), 0) > MOST_GLOBS
        ? TOO_MANY
        : globs.some(hasTooManyWildcards) &&
          `a glob is over the limit of ${MOST_WILDCARDS} \`**\`, or of ${MOST_WILDCARDS} \`*\` in one name`;
    if (excess) report.add('limit-exceeded', keyOf(at(key)), excess);
    if (globs.length > 0 && globs.every((glob) => glob.startsWith('!')))
      report.add(
        'invalid-skipping',
        keyOf(at(key)),
        `\`${key}\` only excludes, so it names no file`,
        { help: 'put a glob such as "src/**" first' },
      );
    return globs;
  };
  const env = manifest.inputs.flatMap((item) => (typeof item === 'string' ? [] : item.env));
  const inputs = globsOf('inputs');
  if (inputs.length + env.length === 0)
    report.add('invalid-skipping', keyOf(at('inputs')), '`inputs` names nothing', {
      help: 'give its vars a glob',
    });
  return { inputs, env, outputs: globsOf('outputs') };
}

/** No fewer than its braces stand for. */
function spellingsOf(glob: string): number {
  const choicesIn = (braces: string): number => {
    const [, from, to] = /^(-?\d+)\.\.(-?\d+)/.exec(braces) ?? [];
    return from
      ? Math.abs(Number(to) - Number(from)) + 1
      : /^\w\.\.\w/.test(braces)
        ? 26
        : braces.split(',').length;
  };
  return glob
    .split('{')
    .slice(1)
    .reduce((count, rest) => count * choicesIn(rest.replace(/\}[^}]*$/, '')), 1);
}

function hasTooManyWildcards(glob: string): boolean {
  const names = glob
    .replace(/\{[^{}]*\}/g, (braces) => (braces.includes('*') ? '*x' : 'x'))
    .split('/');
  return (
    names.filter((name) => name === '**').length > MOST_WILDCARDS ||
    names.some((name) => name.split(/\*+/).length - 1 > MOST_WILDCARDS)
  );
}

/** A list of vars gives a glob for each item. Other braces, as in `*.{ts,js}`, are the glob's own. */
function expanded(glob: string, names: Names): string[] {
  const globs = glob.split(new RegExp(PLACEHOLDER)).reduce(
    (starts, piece, index) => {
      const value = index % 2 === 0 ? piece : lookUp(names, piece);
      if (typeof value === 'object' && !Array.isArray(value))
        throw new Mistake(
          `\`{${piece}}\` is known only at the call, so it cannot be a part of a glob`,
          'use a var, or a glob that covers every value',
        );
      if (starts.length * [value].flat().length > MOST_GLOBS)
        throw new Mistake(TOO_MANY, 'name a folder that holds them all');
      return starts.flatMap((start) =>
        [value].flat().map((end) => start + end.replace(/\0(\w+)\0/g, '{$1}')),
      );
    },
    [''],
  );
  if (globs.some((one) => /^!?(\/|$)|.\{root\}(?<!^!\{root\})|\{root\}(?!\/)/.test(one)))
    throw new Mistake(
      'a glob counts from the working directory, or starts with `{root}/`',
      'write it like "src/**" or "{root}/shared/**"',
    );
  return globs.map((one) => one.replace(/^(!?)(\.\/)+(?=.)/, '$1'));
}

export function checkOutputsHaveInputs(
  { manifest, unusable, at }: Declaration,
  report: Collector,
): void {
  if (manifest.outputs && !manifest.inputs && !unusable.has('inputs'))
    report.add(
      'invalid-skipping',
      keyOf(at('outputs')),
      'without `inputs` it is never skipped, so `outputs` would do nothing',
      { help: 'add `inputs`; to confine it to some folders, use `writes`' },
    );
}

export function checkMayBeSkipped(
  { manifest, at }: Declaration,
  sideEffects: SideEffects,
  report: Collector,
): void {
  const kind = manifest.service
    ? 'a service'
    : sideEffects === 'destructive' && 'a destructive capability';
  if (manifest.inputs && kind)
    report.add(
      'invalid-skipping',
      keyOf(at('inputs')),
      `${kind} is never skipped, so it cannot have \`inputs\``,
      { help: 'remove them, or move the work that can be skipped into a need' },
    );
}
