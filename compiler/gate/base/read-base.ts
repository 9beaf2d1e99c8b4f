import { resolve } from 'node:path';
import { readText } from '../../../runtime/base/disk';
import { usageError } from '../../../runtime/base/errors';
import type { Catalog } from '../../../runtime/catalog/capability';
import { outDirOf, WORKSPACE_FILE } from '../../../runtime/catalog/layout';
import type { CompileCache } from '../../build/cache';
import { loadSources } from '../../build/load/load-sources';
import { resolveCatalog } from '../../build/resolve/catalog';
import { parseCatalog } from '../../catalog/catalog-file';
import { wholeFile } from '../../diagnostics/place';
import { type RuleId, WHOLE_GATE } from '../../diagnostics/rules';
import { counted } from '../../diagnostics/text';
import { type Finding, finding } from '../finding';
import type { GateSettings } from '../requirements';
import { Commit } from './commit';
import { commitTree } from './commit-tree';
import { committedCatalog } from './committed-catalog';
import { Git } from './git';
import { outsideFolders, reportOutside } from './outside-sources';

/** What a build is compared with. */
export interface Base {
  catalog: Catalog;
  /** Source files that have errors, so that nothing from them can be compared. */
  brokenFiles: string[];
  /** What could not be compared, and why. */
  findings: Finding[];
  /** These are absent for a catalog file. */
  commit?: Commit;
  outDir?: string;
  gate?: GateSettings;
}

/** Throws when the base cannot be read: no comparison must never look like a clean one. */
export function readBase(against: string, projectRoot: string, cache: CompileCache): Base {
  if (against.trim() === '' || against.startsWith('-')) {
    throw usageError(
      against.startsWith('-')
        ? `--against takes a git ref or a catalog.json, not \`${against}\``
        : '--against is empty',
      'write --against origin/main; if a variable gives the ref, check that it is set',
    );
  }
  if (!/\.json$/i.test(against)) return fromCommit(against, projectRoot, cache);
  // Remembered, since under --watch each build may overwrite this very file.
  return cache.remember('base', against, () => fromCatalogFile(against));
}

function note(rule: RuleId, message: string): Finding {
  return finding(rule, WHOLE_GATE, wholeFile(WORKSPACE_FILE), message);
}

function fromCatalogFile(path: string): Base {
  const text = readText(resolve(path));
  const catalog = text === undefined ? 'cannot be read' : parseCatalog(text);
  if (typeof catalog === 'string')
    throw usageError(
      `${path} ${catalog}`,
      'give --against a catalog.json that `axf build` wrote, or a git ref',
    );
  const message = 'a catalog file holds neither scripts nor the gate, so those were not compared';
  return { catalog, brokenFiles: [], findings: [note('partial-comparison', message)] };
}

function fromCommit(ref: string, projectRoot: string, cache: CompileCache): Base {
  const git = new Git(projectRoot);
  const commit = new Commit(git, git.commitOf(ref), projectRoot);
  const sources = loadSources(commitTree(commit));
  const base = { commit, outDir: outDirOf(sources.workspace), gate: sources.workspace.gate ?? {} };
  const outside = outsideFolders(commit, sources);
  const resolution = resolveCatalog(sources, cache);
  const committed = outside.length > 0 && committedCatalog(commit, sources, resolution, outside);
  if (committed) return { ...base, catalog: committed, brokenFiles: [], findings: [] };

  const { catalog, diagnostics } = resolution;
  const findings = outside.length > 0 ? reportOutside(commit, outside) : [];
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const [first] = errors;
  if (first) {
    const message = `\`${ref}\` does not compile (${counted(errors.length, 'error')}), starting at ${first.file}:${first.line}: ${first.message}`;
    findings.push(note('base-invalid', message));
  } else if (!sources.workspaceSource && sources.files.length === 0) {
    findings.push(
      note(
        'partial-comparison',
        `\`${ref}\` has no axf project in this folder, so everything is new`,
      ),
    );
  }
  return { ...base, catalog, brokenFiles: errors.map(({ file }) => file), findings };
}
