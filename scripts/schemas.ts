import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from 'json-schema-to-typescript';
import { FILE_SCHEMAS } from '../compiler/schemas';
import type { JsonObject } from '../runtime/base/api';

/** Publishes the schemas of users' files, and makes their TypeScript types from them. */
export async function writeSchemas(root: string): Promise<void> {
  mkdirSync(join(root, 'dist/schemas'), { recursive: true });
  const types = ['// Made by scripts/schemas.ts from the schemas in this folder.\n'];
  for (const [kind, schema] of Object.entries(FILE_SCHEMAS)) {
    writeFileSync(
      join(root, `dist/schemas/${kind}.schema.json`),
      `${JSON.stringify(schema, null, 2)}\n`,
    );
    const options = {
      bannerComment: '',
      ignoreMinAndMaxItems: true,
      style: { singleQuote: true, printWidth: 100 },
    };
    types.push(await compile(forTypes(schema), kind, options));
  }
  writeFileSync(join(root, 'compiler/schemas/types.ts'), types.join('\n'));
}

/** `x-*` keys would open every type to any key, and users' own schemas and steps are typed as plain objects. */
function forTypes(schema: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(schema), (key, value) => {
    if (key === 'patternProperties') return undefined;
    if (key === 'allOf' && value[0]?.if) return undefined;
    if (value?.$ref === '#/definitions/step')
      return { anyOf: [{ type: 'string' }, { type: 'object' }] };
    if (
      value?.allOf?.[0]?.$ref === '#/definitions/jsonSchema' ||
      value?.$ref === '#/definitions/jsonSchema'
    )
      return { description: value.description, type: 'object' };
    return value?.allOf?.length === 1 ? value.allOf[0] : value;
  });
}
