import type { Format } from 'ajv';
import Ajv2020, { _ } from 'ajv/dist/2020';
import standaloneCode from 'ajv/dist/standalone';
import type { JsonObject } from '../../runtime/api';
import { own } from '../../runtime/json-value';
import { toRegExp } from '../../runtime/validator';
import { formats } from '../../runtime/validator-helpers';
import type { CompileCache } from '../cache';
import { ANNOTATIONS, mapSubschemas, omit } from './walk';

const FORMATS: Record<string, Format> = { ...formats, 'workspace-path': () => true };
const regExp = Object.assign((pattern: string): RegExp => toRegExp(pattern), {
  code: 'helpers.regExp',
});

/** Standalone code for a normalised schema. It imports nothing: see `loadValidator`. */
export function compileValidator(schema: JsonObject, cache: CompileCache): string {
  const usedFormats: Record<string, Format> = {};
  const rulesOnly = (node: JsonObject): JsonObject => {
    const format = typeof node.format === 'string' ? own(FORMATS, node.format) : undefined;
    if (format) usedFormats[node.format as string] = format;
    return mapSubschemas(omit(node, format ? ANNOTATIONS : [...ANNOTATIONS, 'format']), rulesOnly);
  };
  const rules = rulesOnly(schema);

  return cache.remember('validator', JSON.stringify(rules), () => {
    // An instance numbers its variables as it goes, so sharing one would let each schema change
    // the bytes of every later one.
    const ajv = new Ajv2020({
      allErrors: true,
      messages: false,
      strict: false,
      meta: false,
      validateSchema: false,
      ownProperties: true,
      multipleOfPrecision: 9,
      formats: usedFormats,
      code: { source: true, optimize: false, regExp, formats: _`helpers.formats` },
    });
    // Normalising has removed `unevaluated*`, and Ajv's bookkeeping for them can crash a validator.
    ajv.opts.unevaluated = false;
    return standaloneCode(ajv, ajv.compile(rules)).replace(
      /require\("ajv\/dist\/runtime\/(\w+)"\)\.default/g,
      'helpers.$1',
    );
  });
}
