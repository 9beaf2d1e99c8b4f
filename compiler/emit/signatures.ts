import type { JsonObject } from '../../runtime/api';
import { BUILT_INS } from '../../runtime/built-ins';
import { type Capability, isReleased } from '../../runtime/catalog';
import type { CompileCache } from '../cache';
import { propertiesOf, requiredOf } from '../json-schema/walk';
import { camelCase } from '../resolve/ids';
import type { Member } from '../resolve/mounts';
import { type NamedType, typesOf } from './types';

/** The TypeScript types of one capability. */
export interface TypedCapability {
  capability: Capability;
  aliases: NamedType[];
  /** Absent for a draft, which gets no wrapper. */
  wrapper?: string;
  handler?: string;
}

/** `workspace.repo.run-tests` is `Workspace_Repo_RunTests`: distinct IDs stay distinct. */
function typeName(id: string): string {
  return camelCase(id).replace(
    /(^|\.)(.)/g,
    (_, dot: string, letter: string) => (dot ? '_' : '') + letter.toUpperCase(),
  );
}

export async function typeCapability(
  capability: Capability,
  member: Member,
  cache: CompileCache,
): Promise<TypedCapability> {
  const { id, adapterType, argsSchema, outputSchema, executionTarget, origin } = capability;
  const typed: TypedCapability = { capability, aliases: [] };
  const hasHandler = executionTarget.module !== undefined && origin.source === undefined;
  if (!isReleased(capability) && !hasHandler) return typed;

  const alias = async (schema: JsonObject, role: string): Promise<string> => {
    const name = `${typeName(id)}$${role}`;
    typed.aliases.push(...(await typesOf(schema, name, cache)));
    return name;
  };
  const data = outputSchema ? await alias(outputSchema, 'Data') : plainDataType(capability);
  if (isReleased(capability)) {
    const args = await alias(argsSchema, 'Args');
    typed.wrapper = `Wrapper<${args}, ${data}${adapterType === 'internal' ? ', null' : ''}>`;
  }
  if (hasHandler) {
    const args = await alias(receivedSchema(capability, member), 'Received');
    typed.handler = `(args: ${args}, context: HandlerContext) => ${data} | Promise<${data}>`;
  }
  return typed;
}

function plainDataType({ executionTarget: { handler, module }, outputModes }: Capability): string {
  if (handler !== undefined)
    return module === undefined ? (BUILT_INS[handler]?.returns as string) : 'unknown';
  if (!outputModes.includes('json')) return 'string';
  return outputModes.includes('text')
    ? 'string | unknown[] | { [key: string]: unknown }'
    : 'unknown';
}

/** A handler gets its defaults filled in, and the arguments that only authors set. */
function receivedSchema({ defaults, parameters }: Capability, { definition }: Member): JsonObject {
  const schema = definition.signature?.schema as JsonObject;
  const authorsOwn = parameters
    .filter(({ access }) => access === 'author')
    .map(({ name }) => [name, true]);
  return {
    ...schema,
    properties: { ...Object.fromEntries(authorsOwn), ...propertiesOf(schema) },
    required: [...new Set([...requiredOf(schema), ...Object.keys(defaults)])],
  };
}
