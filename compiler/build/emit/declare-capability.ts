import { type OptionalKind, type ParameterDeclarationStructure, StructureKind } from 'ts-morph';
import type { JsonObject } from '../../../runtime/base/api';
import { camelCase } from '../../../runtime/base/text';
import { type Capability, isOffered } from '../../../runtime/catalog/capability';
import type { Target } from '../../../runtime/catalog/target';
import { targetOf } from '../../../runtime/catalog/target';
import { BUILT_INS } from '../../../runtime/handlers/built-ins';
import { commandText } from '../../catalog/describe/command-text';
import { offeredSchema } from '../../catalog/describe/offered-schema';
import { shorten } from '../../catalog/describe/shorten';
import { markdownCode } from '../../catalog/docs/markdown';
import { dataSchemaOf } from '../../json-schema/data-schema';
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
  const { id, origin } = capability;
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
  const dataSchema = dataSchemaOf(capability);
  const data = dataSchema ? await alias(dataSchema, 'Data') : plainDataType(target, capability);
  if (isOffered(capability)) {
    const schema = offeredSchema(capability);
    const args = acceptedType(await alias(schema, 'Args'), schema);
    const result = capability.flow?.unlessExists === undefined ? data : `${data} | null`;
    const docs = [hoverText(capability)];
    // Editors take the help for a call from its signature, and that for a name from its property.
    const call = printOne({
      kind: StructureKind.CallSignature,
      parameters: parametersOf(args, schema),
      returnType: `Promise<${result}>`,
      docs,
    });
    const type = `${typeName(id)}$Wrapper`;
    declared.aliases.push(
      printOne({
        kind: StructureKind.TypeAlias,
        name: type,
        type: `WrapperMethods<${args}, ${result}${target.kind === 'process' ? '' : ', null'}> & {\n  ${call.replaceAll('\n', '\n  ')}\n}`,
      }),
    );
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

const COMBINATORS = ['$ref', 'allOf', 'anyOf', 'oneOf', 'const', 'enum'];

function acceptedType(name: string, schema: JsonObject): string {
  const isEmpty =
    Object.keys(propertiesOf(schema)).length === 0 &&
    schema.additionalProperties === false &&
    !['patternProperties', ...COMBINATORS].some((keyword) => keyword in schema);
  if (isEmpty) return 'NoArguments';
  return /"(array|items|prefixItems)"|\[\[|"const":\[/.test(JSON.stringify(schema))
    ? `Accepting<${name}>`
    : name;
}

function parametersOf(
  args: string,
  schema: JsonObject,
): OptionalKind<ParameterDeclarationStructure>[] {
  const isRequired = requiredOf(schema).length > 0;
  // Only the type checker can tell whether a branch needs an argument.
  if (!isRequired && COMBINATORS.some((keyword) => keyword in schema))
    return [{ name: 'call', isRestParameter: true, type: `CallArguments<${args}>` }];
  return [
    { name: 'args', hasQuestionToken: !isRequired, type: args },
    { name: 'options', hasQuestionToken: true, type: 'CallOptions' },
  ];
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

function hoverText(capability: Capability): string {
  const { summary, sideEffects, policies, lifecycleState, deprecation, origin, service } =
    capability;
  const notes = [
    `Side effects: ${sideEffects}.`,
    policies.includes('require_confirmation') && 'Needs `{ confirm: true }`.',
    service && 'It runs until it is stopped: see `.start()`.',
  ];
  const code = (text: string): string => commentText(markdownCode(shorten(text, 200)));
  const runs = capability.adapterType === 'flow' ? 'its steps' : code(commandText(capability));
  const lines = [
    commentText(summary),
    '',
    `Runs ${runs}, from ${code(origin.mount ?? origin.manifest)}.`,
    notes.filter(Boolean).join(' '),
  ];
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
