import { join, resolve } from 'node:path';
import type { Catalog } from '../runtime/catalog';
import { messageOf } from '../runtime/errors';
import { CompileCache } from './cache';
import { checkFiles } from './check-files';
import { compile } from './compile';
import { hasErrors, tidyDiagnostics } from './diagnostic';
import type { OutputFiles } from './emit/files';
import type { Finding } from './gate/finding';
import { runGate } from './gate/run-gate';
import { diskTree, type FileTree } from './load/file-tree';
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
  /** Fails on any capability below this state, whatever the workspace's gate allows. */
  minLifecycle?: 'reviewed' | 'active';
  /** A git ref, or the path of a catalog.json, to compare with. One that cannot be read throws. */
  against?: string;
  /** The lowest severity that fails the build; `error` by default. */
  failOn?: 'error' | 'warning';
}

export interface BuildResult {
  ok: boolean;
  /** The output is what the sources give. It can be while `ok` is false, as the gate only judges. */
  isBuilt: boolean;
  diagnostics: Finding[];
  /** What the catalog was compared with, if it was. */
  against?: string;
  /** Absent when the sources have an error. */
  catalog?: Catalog;
  outDir: string;
  /** The generated files that were written or removed, relative to the project root. */
  updated: string[];
  /** The handler modules that the build looked into, beside the sources. */
  handlerModules: string[];
}

/**
 * Compiles a project, from the disk unless `tree` says otherwise. With an error in the sources,
 * the previous output stays as it was.
 */
export async function buildProject(
  options: BuildOptions,
  cache = new CompileCache(),
  tree?: FileTree,
): Promise<BuildResult> {
  const projectRoot = resolve(options.projectRoot);
  cache.startBuild();
  const { against, minLifecycle } = options;
  const base =
    against === undefined
      ? undefined
      : (require('./gate/against') as typeof import('./gate/against')).readBase(
          against,
          projectRoot,
          cache,
        );
  const sources = loadSources(tree ?? diskTree(projectRoot));
  const outDir = outDirOf(sources.workspace);
  const compilation = await compile(sources, cache);
  const report = new Report();
  const handlerModules = checkFiles(projectRoot, compilation, cache, report);

  const files = report.errorCount === 0 ? compilation.files : undefined;
  const updated = files
    ? updateOutput(projectRoot, outDir, files, options.check === true, report)
    : [];
  const problems = [...compilation.diagnostics, ...report.diagnostics];
  const findings = files
    ? runGate({ projectRoot, sources, head: compilation, base, minLifecycle })
    : [];
  const diagnostics = tidyDiagnostics([
    ...problems,
    ...(options.advisoryGate ? findings.map(asAdvice) : findings),
  ]);
  const failing = ['error', options.failOn];
  return {
    ok: !(options.advisoryGate ? problems : diagnostics).some(({ severity }) =>
      failing.includes(severity),
    ),
    isBuilt: !hasErrors(problems),
    diagnostics,
    against: files && against,
    catalog: files && compilation.catalog,
    outDir,
    updated,
    handlerModules,
  };
}

function asAdvice(finding: Finding): Finding {
  if (finding.severity !== 'error') return finding;
  return {
    ...finding,
    severity: 'warning',
    help: `${finding.help}; until then \`axf build\` fails`,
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
