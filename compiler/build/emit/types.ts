import { compile, type JSONSchema } from 'json-schema-to-typescript';
import type { JsonObject } from '../../../runtime/base/api';
import { definitionsOf, type Schema } from '../../json-schema/walk';
import type { CompileCache } from '../cache';
import { toTypeSchema, withRealNames } from './type-schema';

export interface NamedType {
  name: string;
  type: string;
  isExported: boolean;
}

/** The type of a normalised schema under `name`, followed by the types of its definitions. */
export async function namedTypesOf(
  root: JsonObject,
  name: string,
  cache: CompileCache,
): Promise<NamedType[]> {
  const context = { root, nameOf: (definition: string): string => `${name}$${definition}` };
  const named: [string, Schema][] = Object.entries(definitionsOf(root)).map(
    ([definition, schema]) => [context.nameOf(definition), schema],
  );
  const types: NamedType[] = [];
  for (const [typeName, schema] of [[name, root] as const, ...named]) {
    const typeSchema = JSON.stringify(toTypeSchema(schema, context));
    const type = await cache.remember('type', typeSchema, () =>
      typeExpression(JSON.parse(typeSchema)),
    );
    types.push({ name: typeName, type, isExported: schema === root });
  }
  return types;
}

async function typeExpression(schema: JSONSchema): Promise<string> {
  const declaration = await compile(schema, 'T', {
    bannerComment: '',
    format: false,
    $refOptions: { resolve: { external: false } },
  });
  const type = declaration.replace(/^[\s\S]*?^export (interface T|type T =) /m, '').trim();
  return indent(withRealNames(type));
}

/** Formatting with Prettier would take six times as long as making the types. */
function indent(type: string): string {
  let depth = 0;
  const lines = type.replace(/\/\*\*\n \* (.*)\n \*\//g, '/** $1 */').split('\n');
  const indented = lines.map((line) => {
    if (line.startsWith('}')) depth--;
    const text = '  '.repeat(Math.max(0, depth)) + line;
    if (line.endsWith('{') && !line.startsWith(' *')) depth++;
    return text.trimEnd();
  });
  return indented.join('\n');
}
