import type { JsonObject } from '../../runtime/base/api';
import { messageOf } from '../../runtime/base/errors';
import { isObject } from '../../runtime/base/json-value';
import { toRegExp } from '../../runtime/validation/validator';
import type { Collector } from '../diagnostics/collector';
import { hasErrors } from '../diagnostics/diagnostic';
import { below, type JsonPath, keyOf, type Locator, type Place } from '../diagnostics/place';
import { dialectOf, keywordsThatCount, respellAs2020 } from './dialect';
import { endlessDefinition, type ReferenceTarget, referenceResolver } from './references';
import { mapSubschemas, requiredOf, type Schema } from './walk';

/**
 * One spelling for every later stage: 2020-12, known keywords only, and every reference of the
 * form `#/$defs/<name>`. Undefined when the schema has an error.
 */
export function normalizeSchema(
  root: JsonObject,
  at: Locator,
  report: Collector,
): JsonObject | undefined {
  const dialect = dialectOf(root);
  if (!dialect) {
    report.add(
      'unsupported-schema',
      at('$schema'),
      'only JSON Schema 2020-12 and draft-07 are supported',
      {
        help: 'remove `$schema`, or write "http://json-schema.org/draft-07/schema#"',
      },
    );
    return undefined;
  }
  const reported = report.diagnostics.length;
  const resolveReference = referenceResolver(root);
  const targets = new Map<string, ReferenceTarget>();
  const namesByPath = new Map<string, string>();

  const nameFor = (target: ReferenceTarget): string => {
    const key = target.path.join('\0');
    if (!namesByPath.has(key)) {
      const plain = `${target.path.at(-1) ?? 'root'}`.replace(/[^A-Za-z\d]+/g, '_');
      let name = plain;
      for (let count = 2; name === '' || targets.has(name); count++) name = `${plain}${count}`;
      namesByPath.set(key, name);
      targets.set(name, target);
    }
    return namesByPath.get(key) as string;
  };

  const convert = (written: JsonObject, path: JsonPath): JsonObject => {
    const here = below(at, ...path);
    const counted = keywordsThatCount(written, dialect, here, report);
    const schema = mapSubschemas(counted, (child, steps) => convert(child, [...path, ...steps]));
    respellAs2020(schema, dialect, here, report);
    checkNames(schema, here, report);
    if (typeof schema.$ref === 'string') {
      const target = resolveReference(written);
      if (target) schema.$ref = `#/$defs/${nameFor(target)}`;
      else reportReference(schema.$ref, here('$ref'), report);
    }
    return schema;
  };

  const schema = convert(root, []);
  const definitions: Record<string, Schema> = {};
  // Converting one target may add more, which the iterator then reaches.
  for (const [name, target] of targets) {
    definitions[name] = isObject(target.schema)
      ? convert(target.schema, target.path)
      : target.schema;
  }
  if (hasErrors(report.diagnostics.slice(reported))) return undefined;
  const endless = endlessDefinition(definitions);
  if (endless !== undefined) {
    report.add(
      'invalid-schema',
      at(...(targets.get(endless)?.path ?? [])),
      'this schema refers to itself without end',
    );
    return undefined;
  }
  return targets.size > 0 ? { ...schema, $defs: definitions } : schema;
}

function reportReference(reference: string, place: Place, report: Collector): void {
  if (reference.startsWith('#')) {
    report.add('invalid-schema', place, `\`${reference}\` points at nothing in this schema`);
  } else {
    const help = 'copy what it names into `$defs`';
    report.add(
      'unsupported-schema',
      place,
      `\`${reference}\` is outside this schema, and only local references are followed`,
      { help },
    );
  }
}

function checkNames(schema: JsonObject, at: Locator, report: Collector): void {
  const checkPattern = (pattern: string, place: Place): void => {
    try {
      toRegExp(pattern);
    } catch (error) {
      report.add(
        'invalid-schema',
        place,
        `this is not a JavaScript regular expression: ${messageOf(error).split(': ').at(-1)}`,
      );
    }
  };
  if (typeof schema.pattern === 'string') checkPattern(schema.pattern, at('pattern'));
  for (const pattern of Object.keys(schema.patternProperties ?? {})) {
    checkPattern(pattern, keyOf(at('patternProperties', pattern)));
  }
  if (Array.isArray(schema.required) && requiredOf(schema).includes('__proto__')) {
    report.add(
      'unsupported-schema',
      at('required'),
      'a property called `__proto__` cannot be enforced correctly',
    );
  }
}
