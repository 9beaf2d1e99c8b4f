import type { Json, JsonObject } from '../../runtime/base/api';
import { isObject } from '../../runtime/base/json-value';
import { closest } from '../../runtime/base/suggest';
import type { Collector } from '../diagnostics/collector';
import { keyOf, type Locator } from '../diagnostics/place';
import { KEYWORDS } from '../schemas/json-schema';
import { ANNOTATIONS, IN_PLACE } from './walk';

export type Dialect = '2020-12' | 'draft-07';

const KNOWN = new Set([...Object.keys(KEYWORDS), 'examples']);
const STRUCTURAL = ['$schema', '$id', '$anchor', '$defs', 'definitions'];
const UNENFORCEABLE = ['$dynamicRef', '$recursiveRef'];
const ONLY_2020 = [
  'prefixItems',
  'dependentRequired',
  'dependentSchemas',
  'minContains',
  'maxContains',
  'unevaluatedItems',
  'unevaluatedProperties',
];

export function dialectOf({ $schema }: JsonObject): Dialect | undefined {
  if (
    $schema === undefined ||
    /^https?:\/\/json-schema\.org\/draft\/2020-12\/schema#?$/.test(`${$schema}`)
  )
    return '2020-12';
  return /^https?:\/\/json-schema\.org\/draft-07\/schema#?$/.test(`${$schema}`)
    ? 'draft-07'
    : undefined;
}

/** The keywords of one schema object that count in its dialect. Vendors' own are dropped. */
export function keywordsThatCount(
  schema: JsonObject,
  dialect: Dialect,
  at: Locator,
  report: Collector,
): JsonObject {
  const kept: JsonObject = {};
  const ignore = (keyword: string, reason: string, help: string): void =>
    report.add(
      'ignored-keyword',
      keyOf(at(keyword)),
      `\`${keyword}\` ${reason}, so it checks nothing`,
      { help },
    );
  // In one order, so that the catalog is the same however they were written.
  for (const keyword of Object.keys(schema).sort()) {
    if (UNENFORCEABLE.includes(keyword)) {
      report.add(
        'unsupported-schema',
        keyOf(at(keyword)),
        `\`${keyword}\` cannot be enforced correctly`,
        { help: 'use `$ref`' },
      );
    } else if (!KNOWN.has(keyword)) {
      const meant =
        keyword.length < 4 || /^(x-|example$|id$)/.test(keyword)
          ? undefined
          : closest(keyword, KNOWN);
      // A vendor's keyword, such as tsType, is often a real one with a prefix.
      if (meant && Math.abs(meant.length - keyword.length) < 2 && keyword.slice(1) !== meant)
        ignore(keyword, 'is not a JSON Schema keyword', `did you mean \`${meant}\`?`);
    } else if (dialect === 'draft-07' && ONLY_2020.includes(keyword)) {
      ignore(keyword, 'is not part of draft-07', 'remove `$schema` to use 2020-12');
    } else if (
      dialect === 'draft-07' &&
      '$ref' in schema &&
      !['$ref', 'type', ...ANNOTATIONS, ...STRUCTURAL].includes(keyword)
    ) {
      ignore(keyword, 'stands beside `$ref` in draft-07', 'move the `$ref` into `allOf`');
    } else if (!STRUCTURAL.includes(keyword)) {
      kept[keyword] = schema[keyword] as Json;
    }
  }
  // Other unknown formats are vendors' own, but a slip in this one would leave a path unconfined.
  if (
    typeof kept.format === 'string' &&
    kept.format !== 'workspace-path' &&
    closest(kept.format, ['workspace-path'])
  )
    ignore(
      'format',
      `names \`${kept.format}\`, which axf does not know`,
      'did you mean `workspace-path`?',
    );
  return kept;
}

/** Rewrites, in place, what older dialects and OpenAPI say in their own way. */
export function respellAs2020(
  schema: JsonObject,
  dialect: Dialect,
  at: Locator,
  report: Collector,
): void {
  const { items, additionalItems, dependencies, nullable, type } = schema;
  delete schema.additionalItems;
  delete schema.dependencies;
  delete schema.nullable;
  if (Array.isArray(items)) {
    if (dialect === '2020-12') {
      report.add('invalid-schema', keyOf(at('items')), '`items` must be one schema, not a list', {
        help: 'use `prefixItems`, or name draft-07 in `$schema`',
      });
    }
    delete schema.items;
    if (items.length > 0) schema.prefixItems = items;
    if (additionalItems !== undefined) schema.items = additionalItems;
  }
  for (const [name, rule] of Object.entries(isObject(dependencies) ? dependencies : {})) {
    const keyword = Array.isArray(rule) ? 'dependentRequired' : 'dependentSchemas';
    schema[keyword] = { ...(schema[keyword] as JsonObject), [name]: rule };
  }
  if (nullable === true && type !== undefined) schema.type = [...new Set([type, 'null'].flat())];
  replaceUnevaluated(schema, 'unevaluatedProperties', 'additionalProperties', at, report);
  replaceUnevaluated(schema, 'unevaluatedItems', 'items', at, report);
}

/** Ajv misjudges these beside keywords that apply other schemas. Alone, each has a plain twin. */
function replaceUnevaluated(
  schema: JsonObject,
  keyword: string,
  twin: string,
  at: Locator,
  report: Collector,
): void {
  const rule = schema[keyword];
  if (rule === undefined) return;
  delete schema[keyword];
  const beside = [...IN_PLACE, '$ref', 'contains'].find((other) => other in schema);
  if (beside === undefined || twin in schema) {
    schema[twin] ??= rule;
  } else {
    report.add(
      'unsupported-schema',
      keyOf(at(keyword)),
      `\`${keyword}\` cannot be enforced correctly beside \`${beside}\``,
      {
        help: `write one flat schema with \`${twin}\`; undeclared top-level arguments are refused anyway`,
      },
    );
  }
}
