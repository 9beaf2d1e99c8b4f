import { join, resolve } from 'node:path';
import type { Catalog } from '../runtime/catalog';
import { messageOf } from '../runtime/errors';
import { CompileCache } from './cache';
import { checkFiles } from './check-files';
import { compile } from './compile';
import { type Diagnostic, hasErrors, tidyDiagnostics } from './diagnostic';
import type { OutputFiles } from './emit/files';
import { diskTree } from './load/file-tree';
import { loadSources } from './load/load-sources';
import { planOutput } from './output/plan-output';
import { writeOutput } from './output/write-output';
import { outDirOf } from './project/layout';
import { Report, wholeFile } from './report';

export interface BuildOptions {
  projectRoot: string;
  /** Compares with what is on disk, and writes nothing. */
  check?: boolean;
  /** Shows the gate's findings without failing, for a command that rebuilds as a side effect. */
  advisoryGate?: boolean;
}

export interface BuildResult {
  ok: boolean;
  diagnostics: Diagnostic[];
  /** Absent when the sources have an error. */
  catalog?: Catalog;
  outDir: string;
  /** The generated files that were written or removed, relative to the project root. */
  updated: string[];
  /** The handler modules that the build looked into, beside the sources. */
  handlerModules: string[];
}

/** Compiles a project on disk. With an error in the sources, the previous output stays as it was. */
export async function buildProject(
  options: BuildOptions,
  cache = new CompileCache(),
): Promise<BuildResult> {
  const projectRoot = resolve(options.projectRoot);
  cache.startBuild();
  const sources = loadSources(diskTree(projectRoot));
  const outDir = outDirOf(sources.workspace);
  const compilation = await compile(sources, cache);
  const report = new Report();
  const handlerModules = checkFiles(projectRoot, compilation, cache, report);

  const files = report.errorCount === 0 ? compilation.files : undefined;
  const updated = files
    ? updateOutput(projectRoot, outDir, files, options.check === true, report)
    : [];
  const diagnostics = tidyDiagnostics([...compilation.diagnostics, ...report.diagnostics]);
  return {
    ok: !hasErrors(diagnostics),
    diagnostics,
    catalog: files && compilation.catalog,
    outDir,
    updated,
    handlerModules,
  };
}

function updateOutput(
  projectRoot: string,
  outDir: string,
  files: OutputFiles,
  onlyCheck: boolean,
  report: Report,
): string[] {
  const folder = join(projectRoot, outDir);
  const changes = planOutput(folder, files);
  const inProject = (name: string): string => `${outDir}/${name}`;
  const complain = (
    code: 'foreign-file' | 'outdated-output',
    names: string[],
    problem: string,
  ): void => {
    for (const name of names.map(inProject))
      report.add(code, wholeFile(name), `${name} ${problem}`);
  };
  complain('foreign-file', changes.foreign, 'exists, and axf did not write it');
  if (onlyCheck) {
    complain('outdated-output', changes.missing, 'is missing');
    complain('outdated-output', changes.changed, 'differs from what the sources give');
    complain('outdated-output', changes.obsolete, 'is left over from an earlier build');
  }
  if (onlyCheck || changes.foreign.length > 0) return [];
  try {
    writeOutput(folder, files, changes);
  } catch (error) {
    report.add(
      'write-failed',
      wholeFile(outDir),
      `${outDir}/ cannot be written: ${messageOf(error).split(',')[0]}`,
    );
    return [];
  }
  return [...changes.missing, ...changes.changed, ...changes.obsolete].map(inProject);
}
