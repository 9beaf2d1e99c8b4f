import { StructureKind, type Structures, VariableDeclarationKind } from 'ts-morph';
import { RUNTIME_PACKAGE } from '../../../runtime/catalog/layout';
import type { PathTree } from '../../../runtime/wrappers/build';
import type { Declared } from './declare-capability';
import { isBranch, propertyName } from './path-tree';
import { printFile } from './print';

function constant(name: string, type: string): Structures {
  return {
    kind: StructureKind.VariableStatement,
    isExported: true,
    hasDeclareKeyword: true,
    declarationKind: VariableDeclarationKind.Const,
    declarations: [{ name, type }],
  };
}

const PREAMBLE: Structures[] = [
  {
    kind: StructureKind.ImportDeclaration,
    isTypeOnly: true,
    namedImports: [
      'Accepting',
      'CallArguments',
      'CallOptions',
      'CapabilitiesOptions',
      'HandlerContext',
      'NoArguments',
      'WrapperMethods',
    ],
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
    namedExports: ['CallOptions', 'CallPlan', 'Job', 'Outcome', 'Sink'],
    moduleSpecifier: RUNTIME_PACKAGE,
  },
  constant('capabilities', 'Capabilities'),
  constant('byId', 'ById'),
  {
    kind: StructureKind.Function,
    isExported: true,
    hasDeclareKeyword: true,
    name: 'createCapabilities',
    docs: ['`capabilities`, with other roots, a ceiling on side effects or an interceptor.'],
    parameters: [{ name: 'options', type: 'CapabilitiesOptions<ById>', hasQuestionToken: true }],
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
];

/** index.d.mts: the types of index.mjs, and of the project's handlers. */
export function emitDeclarations(declared: ReadonlyMap<string, Declared>, paths: PathTree): string {
  const all = [...declared.values()];
  const members = (tree: PathTree): string[] =>
    Object.entries(tree).flatMap(([name, node]) => {
      if (isBranch(node)) return `readonly ${propertyName(name)}: ${block(members(node))};`;
      return (typeof node === 'string' && declared.get(node)?.byPath) || [];
    });
  return printFile([
    ...PREAMBLE,
    `export interface Capabilities ${block(members(paths))}`,
    `export interface ById ${block(all.flatMap(({ byId }) => byId ?? []))}`,
    `export interface Handlers ${block(all.flatMap(({ handler }) => handler ?? []))}`,
    ...all.flatMap(({ aliases }) => aliases),
  ]);
}

function block(members: string[]): string {
  return `${['{', ...members].join('\n').replaceAll('\n', '\n  ')}\n}`;
}
