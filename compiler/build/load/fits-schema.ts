// In dist/ this file is code that Ajv has written ahead of time: see scripts/bundle/file-validators.ts.
import type { Json } from '../../../runtime/base/api';
import type { SourceKind } from '../../schemas';
import { schemaErrors } from './schema-errors';

export function fitsSchema(kind: SourceKind, value: Json): boolean {
  return schemaErrors(kind, value).length === 0;
}
