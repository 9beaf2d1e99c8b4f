import { join, resolve } from 'node:path';
import { systemCauseOf } from '../runtime/base/errors';
import { outDirOf } from '../runtime/catalog/layout';
import { diskTree } from '../runtime/catalog/sources/disk-tree';
import type { FileTree } from '../runtime/catalog/sources/file-tree';
import { CompileCache } from './build/cache';
import { checkFiles } from './build/check-files';
import { compile } from './build/compile';
import type { OutputFiles } from './build/emit/files';
import { loadSources } from './build/load/load-sources';
import { planOutput } from './build/output/plan-output';
import { writeOutput } from './build/output/write-output';
import { Collector } from './diagnostics/collector';
import { hasErrors, tidyDiagnostics } from './diagnostics/diagnostic';
import { wholeFile } from './diagnostics/place';
import { readBase } from './gate/base/read-base';
import type { Finding, Verdict } from './gate/finding';
import { runGate } from './gate/run-gate';
import type { CheckedImports } from './runners/fit/tie-to-tasks';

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

export interface BuildResult extends Verdict {
  outDir: string;
  /** The generated files that were written or removed, relative to the project root. */
  updated: string[];
  /** The handler modules that the build looked into, beside the sources. */
  handlerModules: string[];
  /** The files of other runners that it read. */
  taskFiles: string[];
}

/**
 * Compiles a project, from the disk unless `tree` says otherwise. With an error in the sources,
 * the previous output stays as it was.
 */
export async function buildProject(
  options: BuildOptions,
  cache = new CompileCache(),
  tree = diskTree(resolve(options.projectRoot)),
): Promise<BuildResult> {
  return (await buildWithFiles(options, cache, tree)).result;
}

/** `isRepeatable` says that the result follows from the options and from what `tree` has answered. */
export async function buildWithFiles(
  options: BuildOptions,
  cache: CompileCache,
  tree: FileTree,
): Promise<{ result: BuildResult; files: OutputFiles | undefined; isRepeatable: boolean }> {
  const projectRoot = resolve(options.projectRoot);
  cache.startBuild();
  const { against, minLifecycle } = options;
  const base = against === undefined ? undefined : readBase(against, projectRoot, cache);
  const sources = loadSources(tree);
  const outDir = outDirOf(sources.workspace);
  let imports: CheckedImports = { checked: [], files: [] };
  const compilation = await compile(sources, cache, (resolution) => {
    if (!Object.values(resolution.catalog.capabilities).some((one) => one.importedFrom))
      return resolution;
    // The readers bring parsers for YAML and TOML, which most builds have no use for.
    const { withImportsChecked } =
      require('./runners/fit/tie-to-tasks') as typeof import('./runners/fit/tie-to-tasks');
    const { resolution: tied, ...found } = withImportsChecked(resolution, tree);
    imports = found;
    return tied;
  });
  const report = new Collector();
  const { handlerModules, hasReadImports } = checkFiles(
    projectRoot,
    tree,
    compilation,
    cache,
    report,
  );

  const files = report.errorCount === 0 ? compilation.files : undefined;
  const updated = files
    ? updateOutput(projectRoot, outDir, files, options.check === true, report)
    : [];
  const problems = [...compilation.diagnostics, ...report.diagnostics];
  const findings = files
    ? runGate({ sources, head: compilation, imports: imports.checked, base, minLifecycle })
    : [];
  const diagnostics = tidyDiagnostics([
    ...problems,
    ...(options.advisoryGate ? findings.map(asAdvice) : findings),
  ]);
  const failing = ['error', options.failOn];
  const result = {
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
    taskFiles: imports.files,
  };
  return { result, files, isRepeatable: !base && !hasReadImports };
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
  report: Collector,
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
      `${outDir}/ cannot be written: ${systemCauseOf(error)}`,
    );
    return [];
  }
  return [...changes.missing, ...changes.changed, ...changes.obsolete].map(inProject);
}
