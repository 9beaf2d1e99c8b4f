// The project's files that JavaScript or TypeScript imports.
import { dirname, sep } from 'node:path';
import { ts } from 'ts-morph';
import { isFile, projectFile, readText, realPath } from '../../../runtime/base/disk';
import type { FileChanges } from './file-changes';
import type { TaskChanges } from './task-changes';

export class ScriptImports {
  readonly #options = new Map<string | undefined, ts.CompilerOptions>();

  constructor(
    private readonly files: FileChanges,
    private readonly tasks: TaskChanges,
  ) {}

  /** Each place where TypeScript looks counts, since a file may have gone from there. Installed packages do not. */
  of(name: string, text: string): string[] {
    const importer = realPath(projectFile(this.files.commit.projectRoot, name));
    const looked = new Set<string>();
    const host = {
      fileExists: (path: string) => {
        const place = this.#placeOf(path);
        looked.add(place);
        return isFile(place);
      },
      readFile: (path: string) => readText(this.#placeOf(path)),
      realpath: (path: string) => this.#placeOf(path),
    };
    // A runner may take the settings nearest to the script, or those of the root.
    const configs = new Set(
      [dirname(importer), this.files.commit.projectRoot].map((folder) =>
        ts.findConfigFile(folder.replaceAll(sep, '/'), isFile),
      ),
    );
    for (const { fileName } of ts.preProcessFile(text, true, true).importedFiles)
      for (const config of fileName.startsWith('node:') ? [] : configs)
        ts.resolveModuleName(
          fileName,
          importer,
          this.#options.getOrInsertComputed(config, optionsIn),
          host,
        );
    return [...looked]
      .filter((path) => !path.split(sep).includes('node_modules') && !/\bpackage\.json$/.test(path))
      .map((path) => this.files.nameOf(path));
  }

  /** A package of the workspace is found whether or not it has been linked into node_modules. */
  #placeOf(path: string): string {
    const [, name = '', rest] = /node_modules\/((?:@[^/]+\/)?[^/]+)(\/.*)?$/.exec(path) ?? [];
    const folder = name && this.tasks.packagesIn('.').find((one) => one.name === name)?.folder;
    return realPath(
      folder ? projectFile(this.files.commit.projectRoot, folder + (rest ?? '')) : path,
    );
  }
}

function optionsIn(config: string | undefined): ts.CompilerOptions {
  const parsed =
    config === undefined
      ? undefined
      : ts.getParsedCommandLineOfConfigFile(config, undefined, {
          fileExists: isFile,
          readFile: readText,
          readDirectory: () => [],
          getCurrentDirectory: () => dirname(config),
          useCaseSensitiveFileNames: true,
          onUnRecoverableConfigFileDiagnostic() {},
        });
  return {
    ...parsed?.options,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    allowJs: true,
    resolveJsonModule: true,
    noDtsResolution: true,
  };
}
