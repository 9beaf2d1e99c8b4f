// The files that a script goes on to.
import { join, posix, sep } from 'node:path';
import { ts } from 'ts-morph';
import { probe, projectFile, readText, realPath } from '../../../runtime/base/disk';
import { MAX_SOURCE_BYTES } from '../../../runtime/catalog/sources/file-tree';
import { POSIX_SHELL } from '../../runners/shell/uses';
import type { FileChanges } from './file-changes';
import type { FileLead, Lead } from './lead';

export function scriptLeads(
  { name, folder }: FileLead,
  content: Buffer,
  files: FileChanges,
): Lead[] {
  const text = content.length > MAX_SOURCE_BYTES ? '' : content.toString();
  const shebang = /^#!.*/.exec(text)?.[0] ?? '';
  const beside = (path: string): string => posix.join(posix.dirname(name), path);
  const asLeads = (names: string[]): Lead[] =>
    names.map((one) => ({ kind: 'file', name: one, folder }));
  if (/\.(ba|z)?sh$/.test(name) || POSIX_SHELL.test(shebang))
    // Many a script first goes to its own folder, or to the root.
    return [...new Set([folder, beside('.'), '.'])].map((one) => ({
      kind: 'shell',
      code: text,
      folder: one,
    }));
  if (/\.[cm]?[jt]sx?$/.test(name) || /\b(node|tsx|bun|deno)\b/.test(shebang)) {
    const paths = Array.from(text.matchAll(/(['"`])(\.\.?\/[^'"`\n]+)\1/g), ([, , path = '']) =>
      beside(path),
    );
    return asLeads([...paths, ...importedBy(name, text, files)]);
  }
  if (name.endsWith('.py') || shebang.includes('python')) {
    const lines = text.matchAll(/^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|.*)/gm);
    const modules = [...lines].flatMap(([, from, list = '']) =>
      (list.match(/[\w.]+/g) ?? []).map((one) =>
        from ? `${from.replace(/\.$/, '')}.${one}` : one,
      ),
    );
    return asLeads(
      modules.flatMap((one) =>
        [folder, beside('.'), beside('..')].flatMap((root) => pythonFiles(root, one)),
      ),
    );
  }
  return [];
}

/** Every file that importing `a.b.c` may run. */
export function pythonFiles(root: string, module: string): string[] {
  const parts = module.split('.').filter(Boolean);
  return parts.flatMap((_, index) =>
    ['.py', '/__init__.py', '/__main__.py'].map(
      (end) => posix.join(root, ...parts.slice(0, index + 1)) + end,
    ),
  );
}

const optionsByRoot = new WeakMap<FileChanges, ts.CompilerOptions>();

/** Each place where TypeScript looks counts, since a file may have gone from there. Installed packages do not. */
function importedBy(name: string, text: string, files: FileChanges): string[] {
  const { projectRoot } = files.commit;
  const looked = new Set<string>();
  const isFile = (path: string): boolean => ['file', 'executable'].includes(probe(path));
  const host = {
    fileExists: (path: string) => looked.add(realPath(path)) && isFile(path),
    readFile: readText,
    realpath: realPath,
  };
  if (!optionsByRoot.has(files)) optionsByRoot.set(files, optionsIn(projectRoot, isFile));
  for (const { fileName } of ts.preProcessFile(text, true, true).importedFiles)
    if (!fileName.startsWith('node:'))
      ts.resolveModuleName(
        fileName,
        realPath(projectFile(projectRoot, name)),
        optionsByRoot.get(files) ?? {},
        host,
      );
  return [...looked]
    .filter((path) => !path.split(sep).includes('node_modules') && !/\bpackage\.json$/.test(path))
    .map((path) => files.nameOf(path));
}

function optionsIn(projectRoot: string, fileExists: (path: string) => boolean): ts.CompilerOptions {
  const { options } =
    ts.getParsedCommandLineOfConfigFile(join(projectRoot, 'tsconfig.json'), undefined, {
      fileExists,
      readFile: readText,
      readDirectory: () => [],
      getCurrentDirectory: () => projectRoot,
      useCaseSensitiveFileNames: true,
      onUnRecoverableConfigFileDiagnostic() {},
    }) ?? {};
  return {
    ...options,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    allowJs: true,
    resolveJsonModule: true,
    noDtsResolution: true,
  };
}
