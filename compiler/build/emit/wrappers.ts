import { StructureKind, VariableDeclarationKind, Writers } from 'ts-morph';
import { type Capability, FORMAT_VERSION } from '../../../runtime/catalog/capability';
import { LOADER_FILE, RUNTIME_PACKAGE } from '../../../runtime/catalog/layout';
import type { PathTree } from '../../../runtime/wrappers/build';
import { isCalledImplicitly } from '../../catalog/short-paths';
import { printFile } from './print';

export interface BuildSettings {
  outDir: string;
  marked: boolean;
}

/** index.mjs: the table of paths, bound to the runtime. */
export function emitWrappers(
  released: Capability[],
  paths: PathTree,
  { outDir, marked }: BuildSettings,
): string {
  const pathless = released
    .filter(({ id, path }) => path === null || isCalledImplicitly(id))
    .map(({ id }) => id);
  const build = Writers.object({
    formatVersion: `${FORMAT_VERSION}`,
    url: 'import.meta.url',
    outDir: JSON.stringify(outDir),
    marked: `${marked}`,
    load: 'loader.load',
    paths: literal(paths),
    pathless: literal(pathless),
  });
  const constant = {
    kind: StructureKind.VariableStatement,
    declarationKind: VariableDeclarationKind.Const,
  } as const;
  return printFile([
    {
      kind: StructureKind.ImportDeclaration,
      defaultImport: 'loader',
      moduleSpecifier: `./${LOADER_FILE}`,
    },
    { ...constant, declarations: [{ name: 'build', initializer: build }] },
    {
      ...constant,
      isExported: true,
      declarations: [{ name: '{ CapabilityError }', initializer: 'loader.runtime' }],
    },
    {
      ...constant,
      isExported: true,
      declarations: [
        { name: '{ capabilities, byId }', initializer: 'loader.runtime.createWrappers(build)' },
      ],
    },
    {
      kind: StructureKind.Function,
      isExported: true,
      name: 'createCapabilities',
      parameters: [{ name: 'options' }],
      statements: 'return loader.runtime.createWrappers(build, options).capabilities;',
    },
  ]);
}

/** With trailing commas, so that adding a line changes no other and branches merge. */
function literal(value: object): string {
  return JSON.stringify(value, null, 2).replace(/(?<![,{[])\n/g, ',\n');
}

/** `require` is the one way to load on first use, at once, in a form that bundlers follow. */
export function emitLoader(): string {
  return printFile([
    `exports.runtime = require("${RUNTIME_PACKAGE}");`,
    'exports.load = (id) => require("./" + id + ".json");',
  ]);
}
