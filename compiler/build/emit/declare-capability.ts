import { StructureKind } from 'ts-morph';
import type { JsonObject } from '../../../runtime/base/api';
import { camelCase } from '../../../runtime/base/text';
import { type Capability, isOffered } from '../../../runtime/catalog/capability';
import type { Target } from '../../../runtime/catalog/target';
import { targetOf } from '../../../runtime/catalog/target';
import { BUILT_INS } from '../../../runtime/handlers/built-ins';
import { offeredSchema } from '../../catalog/describe/offered-schema';
import { propertiesOf, requiredOf } from '../../json-schema/walk';
import type { CompileCache } from '../cache';
import type { Member } from '../resolve/mounts';
import { commentText } from './comment';
import { propertyName } from './path-tree';
import { printOne } from './print';
import { namedTypesOf } from './types';

/** The printed declarations of one capability. A draft gets no wrapper. */
export interface Declared {
  aliases: string[];
  /** Its member of `Capabilities`, of `ById` and of `Handlers`. */
  byPath?: string;
  byId?: string;
  handler?: string;
}

/** `workspace.repo.run-tests` is `Workspace_Repo_RunTests`: distinct IDs stay distinct. */
function typeName(id: string): string {
  return camelCase(id).replace(
    /(^|\.)(.)/g,
    (_, dot: string, letter: string) => (dot ? '_' : '') + letter.toUpperCase(),
  );
}

export async function declareCapability(
  capability: Capability,
  member: Member,
  cache: CompileCache,
): Promise<Declared> {
  const { id, outputSchema, origin } = capability;
  const target = targetOf(capability);
  const declared: Declared = { aliases: [] };
  const hasHandler = target.kind === 'module' && origin.source === undefined;
  if (!isOffered(capability) && !hasHandler) return declared;

  const alias = async (schema: JsonObject, role: string): Promise<string> => {
    const name = `${typeName(id)}$${role}`;
    for (const type of await namedTypesOf(schema, name, cache))
      declared.aliases.push(printOne({ kind: StructureKind.TypeAlias, ...type }));
    return name;
  };
  const data = outputSchema ? await alias(outputSchema, 'Data') : plainDataType(target, capability);
  if (isOffered(capability)) {
    const args = await alias(offeredSchema(capability), 'Args');
    const type = `Wrapper<${args}, ${data}${capability.flow?.unlessExists === undefined ? '' : ' | null'}${target.kind === 'process' ? '' : ', null'}>`;
    const docs = [hoverText(capability)];
    declared.byId = property(id, type, docs);
    if (capability.path !== null)
      declared.byPath = property(camelCase(id.slice(id.lastIndexOf('.') + 1)), type, docs);
  }
  if (hasHandler) {
    const args = await alias(receivedSchema(capability, member), 'Received');
    declared.handler = property(
      id,
      `(args: ${args}, context: HandlerContext) => ${data} | Promise<${data}>`,
    );
  }
  return declared;
}

function property(name: string, type: string, docs: string[] = []): string {
  return printOne({
    kind: StructureKind.PropertySignature,
    name: propertyName(name),
    isReadonly: true,
    type,
    docs,
  });
}

function hoverText({
  summary,
  sideEffects,
  policies,
  lifecycleState,
  deprecation,
}: Capability): string {
  const confirmation = policies.includes('require_confirmation')
    ? ' Needs `{ confirm: true }`.'
    : '';
  const lines = [commentText(summary), '', `Side effects: ${sideEffects}.${confirmation}`];
  if (lifecycleState === 'deprecated') {
    const successor = deprecation?.replacedBy ? ` Use \`${deprecation.replacedBy}\`.` : '';
    lines.push(`@deprecated ${commentText(deprecation?.reason ?? '')}${successor}`.trimEnd());
  }
  return lines.join('\n');
}

function plainDataType(target: Target, { outputModes }: Capability): string {
  if (target.kind === 'module' || target.kind === 'flow') return 'unknown';
  if (target.kind === 'built-in') return BUILT_INS[target.name]?.returns as string;
  if (outputModes.includes('bytes')) return 'Uint8Array';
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
