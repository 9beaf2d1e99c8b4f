import type { Format } from 'ajv';
import Ajv2020, { _ } from 'ajv/dist/2020';
import { ValueScope } from 'ajv/dist/compile/codegen';
import standaloneCode from 'ajv/dist/standalone';
import type { JsonObject } from '../../runtime/base/api';
import { own } from '../../runtime/base/json-value';
import { formats } from '../../runtime/validation/formats';
import { toRegExp } from '../../runtime/validation/validator';
import { ANNOTATIONS, mapSubschemas, omit } from './walk';

const FORMATS: Record<string, Format> = { ...formats, 'workspace-path': () => true };
/** Ajv evaluates the code that it generates. That is skipped, except to learn whether V8 can take long code. */
const WORTH_EVALUATING = 100_000;

const ajv = new Ajv2020({
  allErrors: true,
  messages: false,
  strict: false,
  meta: false,
  validateSchema: false,
  addUsedSchema: false,
  ownProperties: true,
  formats: FORMATS,
  code: {
    source: true,
    optimize: false,
    regExp: Object.assign((pattern: string): RegExp => toRegExp(pattern), {
      code: 'helpers.regExp',
    }),
    formats: _`helpers.formats`,
    process: (code) => (code.length > WORTH_EVALUATING ? code : 'return () => {}'),
  },
});
// Normalising has removed `unevaluated*`, and Ajv's bookkeeping for them can crash a validator.
ajv.opts.unevaluated = false;
// Ajv's own keyword divides in binary floating point.
ajv.removeKeyword('multipleOf').addKeyword({
  keyword: 'multipleOf',
  type: 'number',
  schemaType: 'number',
  error: { message: '', params: ({ schemaCode }) => _`{multipleOf: ${schemaCode}}` },
  code: (context) => context.fail(_`!helpers.isMultipleOf(${context.data}, ${context.schemaCode})`),
});

/** Standalone code for the result of `rulesOnly`. It imports nothing: see `loadValidator`. */
export function compileValidator(rules: JsonObject): string {
  // Variables are numbered by the scope, so sharing one would let each schema change the bytes
  // of every later one.
  Object.assign(ajv, { scope: new ValueScope({ ...ajv.scope.opts, scope: {} }) });
  try {
    return standaloneCode(ajv, ajv.compile(rules)).replace(
      /require\("ajv\/dist\/runtime\/(\w+)"\)\.default/g,
      'helpers.$1',
    );
  } finally {
    ajv.removeSchema(rules);
  }
}

/** A normalised schema without what checks nothing, so that equal rules share one validator. */
export function rulesOnly(schema: JsonObject): JsonObject {
  const isChecked = typeof schema.format === 'string' && own(FORMATS, schema.format);
  return mapSubschemas(
    omit(schema, isChecked ? ANNOTATIONS : [...ANNOTATIONS, 'format']),
    rulesOnly,
  );
}
