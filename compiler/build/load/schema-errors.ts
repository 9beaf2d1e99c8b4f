import Ajv, { type ErrorObject, type Options } from 'ajv';
import type { Json } from '../../../runtime/base/api';
import { FILE_SCHEMAS, type SourceKind } from '../../schemas';

export const FILE_OPTIONS: Options = {
  messages: false,
  strict: false,
  meta: false,
  validateSchema: false,
  ownProperties: true,
};

const ajv = new Ajv({ ...FILE_OPTIONS, allErrors: true, verbose: true, code: { optimize: false } });

/** Every way in which a file breaks its schema. */
export function schemaErrors(kind: SourceKind, value: Json): ErrorObject[] {
  const validate = ajv.compile(FILE_SCHEMAS[kind]);
  return validate(value) ? [] : (validate.errors ?? []);
}
