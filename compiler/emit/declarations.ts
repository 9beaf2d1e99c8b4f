import {
  type CodeBlockWriter,
  type OptionalKind,
  type PropertySignatureStructure,
  type StatementStructures,
  StructureKind,
  VariableDeclarationKind,
} from 'ts-morph';
import type { Capability } from '../../runtime/catalog';
import type { PathTree } from '../../runtime/wrappers';
import { DECLARATIONS_FILE } from '../project/layout';
import { commentText } from './comment';
import { isBranch } from './path-tree';
import { printFile } from './print';
import type { TypedCapability } from './signatures';
import { RUNTIME_PACKAGE } from './wrappers';

type Property = OptionalKind<PropertySignatureStructure>;

/** index.d.mts: the types of index.mjs, and of the project's handlers. */
export function emitDeclarations(typed: TypedCapability[], paths: PathTree): string {
  const byId = new Map(typed.map((one) => [one.capability.id, one]));
  const exportedInterface = (name: string, properties: Property[]): StatementStructures => ({
    kind: StructureKind.Interface,
    isExported: true,
    name,
    properties,
  });
  const constant = (name: string, type: string): StatementStructures => ({
    kind: StructureKind.VariableStatement,
    isExported: true,
    hasDeclareKeyword: true,
    declarationKind: VariableDeclarationKind.Const,
    declarations: [{ name, type }],
  });

  return printFile(DECLARATIONS_FILE, [
    {
      kind: StructureKind.ImportDeclaration,
      isTypeOnly: true,
      namedImports: ['CapabilitiesOptions', 'HandlerContext', 'Wrapper'],
      moduleSpecifier: RUNTIME_PACKAGE,
    },
    {
      kind: StructureKind.ExportDeclaration,
      namedExports: ['CapabilityError'],
      moduleSpecifier: RUNTIME_PACKAGE,
    },
    {
      kind: StructureKind.ExportDeclaration,
      isTypeOnly: true,
      namedExports: ['CallOptions', 'CallPlan', 'Outcome'],
      moduleSpecifier: RUNTIME_PACKAGE,
    },
    constant('capabilities', 'Capabilities'),
    constant('byId', 'ById'),
    {
      kind: StructureKind.Function,
      isExported: true,
      hasDeclareKeyword: true,
      name: 'createCapabilities',
      docs: ['`capabilities`, with other roots or a ceiling on side effects.'],
      parameters: [{ name: 'options', type: 'CapabilitiesOptions', hasQuestionToken: true }],
      returnType: 'Capabilities',
    },
    {
      kind: StructureKind.TypeAlias,
      isExported: true,
      name: 'Handler',
      docs: ["The type of the function behind a capability's `module` and `handler`."],
      typeParameters: [{ name: 'Id', constraint: 'keyof Handlers' }],
      type: 'Handlers[Id]',
    },
    exportedInterface(
      'Capabilities',
      Object.keys(paths).flatMap((name) => pathProperty(name, paths, byId)),
    ),
    exportedInterface(
      'ById',
      typed.flatMap((one) => (one.wrapper ? wrapperProperty(one.capability.id, one) : [])),
    ),
    exportedInterface(
      'Handlers',
      typed.flatMap(({ capability, handler }) =>
        handler ? { name: JSON.stringify(capability.id), type: handler } : [],
      ),
    ),
    ...typed.flatMap(({ aliases }) =>
      aliases.map((alias): StatementStructures => ({ kind: StructureKind.TypeAlias, ...alias })),
    ),
  ]);
}

function propertyName(name: string): string {
  return /^[a-z]\w*$/.test(name) ? name : JSON.stringify(name);
}

function wrapperProperty(name: string, { capability, wrapper }: TypedCapability): Property {
  return {
    name: propertyName(name),
    isReadonly: true,
    type: wrapper,
    docs: [hoverText(capability)],
  };
}

function pathProperty(
  name: string,
  tree: PathTree,
  byId: ReadonlyMap<string, TypedCapability>,
): Property[] {
  const node = tree[name];
  if (typeof node === 'string') return [wrapperProperty(name, byId.get(node) as TypedCapability)];
  if (!isBranch(node)) return [];
  const members = Object.keys(node).flatMap((child) => pathProperty(child, node, byId));
  return [
    {
      name: propertyName(name),
      isReadonly: true,
      type: (writer) => void writer.inlineBlock(() => writeMembers(writer, members)),
    },
  ];
}

function writeMembers(writer: CodeBlockWriter, members: Property[]): void {
  for (const { name, type, docs = [] } of members) {
    for (const text of docs)
      writer.writeLine(
        `/**\n${`${text}`.replace(/^(.?)/gm, (first) => ` *${first && ` ${first}`}`)}\n */`,
      );
    writer.write(`readonly ${name}: `);
    if (typeof type === 'function') type(writer);
    else writer.write(type as string);
    writer.write(';').newLine();
  }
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
