import { Project, type SourceFile, SyntaxKind, ts } from 'ts-morph';

/**
 * The names under which a module exports what may be a function, found without running it.
 * Undefined when only running it would tell, as with `export *` or computed CommonJS exports.
 */
export function exportedFunctions(path: string): string[] | undefined {
  const project = new Project({
    skipLoadingLibFiles: true,
    compilerOptions: {
      allowJs: true,
      types: [],
      module: ts.ModuleKind.Preserve,
      // Otherwise a CommonJS file that ends in .js is read as a script, with no exports.
      moduleDetection: ts.ModuleDetectionKind.Force,
      maxNodeModuleJsDepth: 0,
    },
  });
  const file = project.addSourceFileAtPath(path);
  if (hasOpaqueExports(file)) return undefined;
  const symbols = file.getExportSymbols();
  const assigned = file.getSymbol()?.getExport('export=');
  // `module.exports = { … }`, and the default export, which the runtime also looks into.
  const holder = assigned ?? symbols.find((symbol) => symbol.getName() === 'default');
  const holderType = holder?.getTypeAtLocation(file);
  if (assigned && holderType?.isAny()) return undefined;
  const mayBeFunction = (type: ReturnType<SourceFile['getType']>): boolean =>
    type.isAny() || type.isUnknown() || type.isUnion() || type.getCallSignatures().length > 0;
  const isValue = (symbol: (typeof symbols)[number]): boolean =>
    (symbol.getFlags() & (ts.SymbolFlags.Value | ts.SymbolFlags.Alias)) !== 0;
  const names = [...symbols, ...(holderType?.getProperties() ?? [])]
    .filter((symbol) => isValue(symbol) && mayBeFunction(symbol.getTypeAtLocation(file)))
    .map((symbol) => symbol.getName());
  return assigned && holderType && mayBeFunction(holderType) ? [...names, 'default'] : names;
}

function hasOpaqueExports(file: SourceFile): boolean {
  const reexportsUnseen = file
    .getExportDeclarations()
    .some(
      (declaration) =>
        declaration.isNamespaceExport() &&
        !declaration.getNamespaceExport() &&
        !declaration.getModuleSpecifierSourceFile(),
    );
  const passesExportsOn = file
    .getDescendantsOfKind(SyntaxKind.CallExpression)
    .some((call) =>
      call.getArguments().some((argument) => /^(module\.)?exports$/.test(argument.getText())),
    );
  return reexportsUnseen || passesExportsOn || /\bexports\[[^'"]/.test(file.getFullText());
}
