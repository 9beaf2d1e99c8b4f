import type { JSONSchema } from 'json-schema-to-typescript';
import type { JsonObject } from '../../../runtime/base/api';
import { definitionsOf, type Schema } from '../../json-schema/walk';
import type { CompileCache } from '../cache';
import { toTypeSchema } from './type-schema';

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
  const { compile } =
    require('json-schema-to-typescript') as typeof import('json-schema-to-typescript');
  const declaration = await compile(schema, 'T', {
    bannerComment: '',
    declarationStyle: 'type',
    $refOptions: { resolve: { external: false } },
  });
  return declaration
    .replace(/^[\s\S]*?^export type T = ?/m, '')
    .replace(/;\s*$/, '')
    .replace(/\/\*\*\n +\* (.*)\n +\*\//g, '/** $1 */');
}
