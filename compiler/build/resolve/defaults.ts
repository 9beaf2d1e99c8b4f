import type { Json, JsonObject } from '../../../runtime/base/api';
import { own } from '../../../runtime/base/json-value';
import { didYouMean } from '../../../runtime/base/suggest';
import { kebabCase } from '../../../runtime/base/text';
import { errorsOfSingleValues } from '../../../runtime/call/args';
import { secretsIn } from '../../../runtime/call/find-secrets';
import type { Parameter } from '../../../runtime/catalog/capability';
import { explainErrors, sentence } from '../../../runtime/validation/explain';
import { loadValidator } from '../../../runtime/validation/validator';
import type { Collector, Details } from '../../diagnostics/collector';
import { keyOf, type Place } from '../../diagnostics/place';
import { schemaOfArgument } from '../../json-schema/args-schema';
import { shapeOf, typeOfValue } from '../../json-schema/shape';
import { annotationOf, propertiesOf } from '../../json-schema/walk';
import type { Declaration } from '../load/declarations';
import { isFlow } from '../load/declarations';

/** A capability's arguments as its own manifest declares them. */
export interface Signature {
  schema: JsonObject;
  validator: string;
  parameters: Parameter[];
  secrets: string[][];
}

export interface Default {
  value: Json;
  from: 'schema' | 'manifest' | 'mount';
}

export function knowsKey({ schema, parameters }: Signature, key: string): boolean {
  return parameters.some(({ name }) => name === key) || schemaOfArgument(schema, key) !== undefined;
}

/** The schema's and the manifest's defaults, lowest first. */
export function declaredDefaults(
  { manifest, at }: Declaration,
  signature: Signature,
  report: Collector,
): [string, Default][] {
  const found: [string, Default][] = [];
  for (const [name, property] of Object.entries(propertiesOf(signature.schema))) {
    const value = annotationOf(property, 'default', signature.schema);
    // Generators write `"default": null` for "optional", whether or not null is allowed.
    if (value === undefined || (value === null && problemWith(signature, name, value))) continue;
    if (
      checkValue(signature, name, value, at('argsSchema', 'properties', name, 'default'), report)
    ) {
      found.push([name, { value, from: 'schema' }]);
    }
  }
  for (const [name, value] of Object.entries((manifest.defaults ?? {}) as JsonObject)) {
    if (!knowsKey(signature, name)) {
      const help = didYouMean(
        name,
        signature.parameters.map((parameter) => parameter.name),
      );
      report.add(
        'unknown-default',
        keyOf(at('defaults', name)),
        `\`${manifest.id}\` takes no \`${name}\``,
        { help },
      );
    } else if (checkValue(signature, name, value, at('defaults', name), report)) {
      found.push([name, { value, from: 'manifest' }]);
    }
  }
  return found;
}

/** Reports a default or fixed value that is a secret or does not fit. */
export function checkValue(
  signature: Signature,
  name: string,
  value: Json,
  place: Place,
  report: Collector,
  related?: Details['related'],
): boolean {
  if (secretsIn(signature.secrets, { [name]: value }).some(Boolean)) {
    report.add(
      'secret-default',
      place,
      `\`${name}\` is a secret, so it cannot have a value in the catalog`,
      { withoutExcerpt: true },
    );
    return false;
  }
  const problem = problemWith(signature, name, value);
  if (problem)
    report.add('invalid-default', place, `this value would be refused: ${problem}`, { related });
  return !problem;
}

function problemWith(
  { parameters, validator }: Signature,
  name: string,
  value: Json,
): string | undefined {
  const parameter = parameters.find((candidate) => candidate.name === name);
  if (parameter?.access === 'author') {
    const [type] = parameter.shape.types;
    return type && type !== typeOfValue(value) ? `\`${name}\` must be a ${type}` : undefined;
  }
  const errors = loadValidator(validator)({ [name]: value });
  if (errors === 'slow') return 'matching it to its pattern takes too long';
  const [first] = explainErrors(errorsOfSingleValues(errors));
  return first && sentence(first, 'it');
}

/** Adds what defaults decide: parameters for keys that only an open schema allows, and `--no-name`. */
export function withDefaults(
  { manifest }: Declaration,
  { schema, parameters }: Signature,
  defaults: [string, Default][],
  fixed: JsonObject,
): Parameter[] {
  const all = [...parameters];
  for (const name of [...defaults.map(([key]) => key), ...Object.keys(fixed)]) {
    if (all.some((parameter) => parameter.name === name)) continue;
    const shape = shapeOf(schemaOfArgument(schema, name) ?? true, schema);
    all.push({
      name,
      access: 'caller',
      shape,
      delivery: { as: 'flag', flag: `--${kebabCase(name)}`, style: 'separate' },
    });
  }
  return all.map((parameter) => {
    const { name, delivery } = parameter;
    const entry = own(manifest.argMap, name);
    const isDecided = typeof entry === 'object' && 'falseFlag' in entry;
    const isOnByDefault = defaults.some(([key, { value }]) => key === name && value === true);
    if (delivery.as !== 'flag' || isFlow(manifest) || isDecided || !isOnByDefault) return parameter;
    const word = delivery.flag.startsWith('--') ? delivery.flag.slice(2) : kebabCase(name);
    const falseFlag = word.startsWith('no-') ? `--${word.slice(3)}` : `--no-${word}`;
    return { ...parameter, delivery: { ...delivery, falseFlag } };
  });
}
