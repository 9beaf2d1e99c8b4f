import { projectFile } from '../../runtime/base/disk';
import { hashText } from '../../runtime/base/hash';
import { didYouMean } from '../../runtime/base/suggest';
import type { FileTree } from '../../runtime/catalog/sources/file-tree';
import { nameInProject, targetOf } from '../../runtime/catalog/target';
import type { Collector } from '../diagnostics/collector';
import type { CompileCache } from './cache';
import type { ExportedFunctions } from './module-exports';
import type { Resolution } from './resolve/catalog';

/** Checks the files that targets name. It depends on the disk, so it changes no output byte. */
export function checkFiles(
  projectRoot: string,
  tree: FileTree,
  { members, catalog }: Resolution,
  cache: CompileCache,
  report: Collector,
): { handlerModules: string[]; hasReadImports: boolean } {
  const modules = new Set<string>();
  const analysed = new Map<string, ExportedFunctions>();
  const analyse = (module: string): ExportedFunctions =>
    analysed.getOrInsertComputed(module, () =>
      (require('./module-exports') as typeof import('./module-exports')).exportedFunctions(
        projectFile(projectRoot, module),
      ),
    );
  let hasReadImports = false;
  for (const capability of Object.values(catalog.capabilities)) {
    const { id, origin } = capability;
    const target = targetOf(capability);
    const definition = members.get(id)?.definition;
    if (!definition?.isTargetSound || origin.mount) continue;
    const { at } = definition.declaration;

    const file = target.kind === 'process' && target.file?.fromEnv === undefined && target.file;
    const name = file && nameInProject(file);
    if (name) {
      // Windows adds the extension of a program itself.
      if (
        !['', '.exe', '.cmd'].some((extension) => tree.isFile(name + extension)) &&
        !tree.isFolder(name)
      ) {
        report.add(
          'missing-target',
          at('executionTarget', 'target', 'path'),
          `the target ${name} does not exist`,
        );
      }
    }
    if (target.kind !== 'module') continue;
    const { file: module, exportName: handler } = target;
    modules.add(module);
    const content = contentOf(module, tree);
    if (content === undefined) {
      report.add(
        'missing-target',
        at('executionTarget', 'module'),
        `the module ${module} does not exist`,
      );
      continue;
    }
    // The analysis loads all of TypeScript. What it says of a function of the module's own can be kept.
    const isOwn =
      content !== 'too-large' &&
      cache
        .keep('functions', `${module}\0${hashText(content)}`, () => analyse(module).own)
        .includes(handler);
    if (isOwn) continue;
    hasReadImports = true;
    const { names } = analyse(module);
    if (names && !names.includes(handler)) {
      report.add(
        'unknown-handler',
        at('executionTarget', 'handler'),
        `${module} exports no function \`${handler}\``,
        {
          help: didYouMean(handler, names),
        },
      );
    }
  }
  return { handlerModules: [...modules], hasReadImports };
}

function contentOf(module: string, tree: FileTree): ReturnType<FileTree['read']> {
  try {
    return tree.read(module);
  } catch {
    return undefined;
  }
}
