import { Project, type SourceFile, SyntaxKind, ts } from 'ts-morph';

export interface ExportedFunctions {
  /** Of all that may be a function. Absent when only running it would tell, as with computed CommonJS exports. */
  names?: string[];
  /** Those that are written as functions in the module itself, so that no other file bears on them. */
  own: string[];
}

/** What a module exports, found without running it. */
export function exportedFunctions(path: string): ExportedFunctions {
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
  if (hasOpaqueExports(file)) return { own: [] };
  const symbols = file.getExportSymbols();
  const assigned = file.getSymbol()?.getExport('export=');
  // `module.exports = { … }`, and the default export, which the runtime also looks into.
  const holder = assigned ?? symbols.find((symbol) => symbol.getName() === 'default');
  const holderType = holder?.getTypeAtLocation(file);
  if (assigned && holderType?.isAny()) return { own: [] };
  const mayBeFunction = (type: ReturnType<SourceFile['getType']>): boolean =>
    type.isAny() || type.isUnknown() || type.isUnion() || type.getCallSignatures().length > 0;
  const isValue = (symbol: (typeof symbols)[number]): boolean =>
    (symbol.getFlags() & (ts.SymbolFlags.Value | ts.SymbolFlags.Alias)) !== 0;
  const functions = [...symbols, ...(holderType?.getProperties() ?? [])].filter(
    (symbol) => isValue(symbol) && mayBeFunction(symbol.getTypeAtLocation(file)),
  );
  const names = functions.map((symbol) => symbol.getName());
  const isWrittenHere = (symbol: (typeof symbols)[number]): boolean =>
    symbol
      .getTypeAtLocation(file)
      .getCallSignatures()
      .some(
        (signature) =>
          signature.compilerSignature.declaration?.getSourceFile() === file.compilerNode,
      );
  return {
    names: assigned && holderType && mayBeFunction(holderType) ? [...names, 'default'] : names,
    own: functions.filter(isWrittenHere).map((symbol) => symbol.getName()),
  };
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
