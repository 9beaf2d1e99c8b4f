import type { LifecycleState } from '../../runtime/catalog/capability';
import { isOffered } from '../../runtime/catalog/capability';
import { outDirOf, WORKSPACE_FILE } from '../../runtime/catalog/layout';
import type { Sources } from '../build/load/load-sources';
import type { Resolution } from '../build/resolve/catalog';
import type { SourceFile } from '../diagnostics/place';
import { below, locator } from '../diagnostics/place';
import { WHOLE_GATE } from '../diagnostics/rules';
import type { CheckedImport } from '../runners/fit/check-imports';
import type { Commit } from './base/commit';
import type { Base } from './base/read-base';
import { compareCatalogs } from './compare/catalogs';
import { compareGates } from './compare/gates';
import type { Finding } from './finding';
import { finding } from './finding';
import { judgeImports } from './imports';
import { checkRequirements, toolspacesOf } from './requirements';
import { applyWaivers } from './waivers';

export interface GateInput {
  sources: Sources;
  /** The catalog that is being built. It has no errors. */
  head: Resolution;
  imports: CheckedImport[];
  base?: Base;
  minLifecycle?: LifecycleState;
}

export function runGate({ sources, head, imports, base, minLifecycle }: GateInput): Finding[] {
  const { gate = {} } = sources.workspace;
  const atGate = locator(workspaceSourceOf(sources), 'gate');
  const findings = [
    ...checkRequirements(head, gate, minLifecycle, atGate),
    ...judgeImports(imports, head),
    ...(base ? [...base.findings, ...compareCatalogs(base, head, imports)] : []),
    ...(base?.commit ? compareWithCommit(base, base.commit, head, sources) : []),
  ];
  return applyWaivers(findings, gate.waivers ?? [], head.catalog, base, atGate);
}

function workspaceSourceOf({ workspaceSource }: Sources): SourceFile {
  return workspaceSource ?? { name: WORKSPACE_FILE, text: '' };
}

function compareWithCommit(
  base: Base,
  commit: Commit,
  head: Resolution,
  sources: Sources,
): Finding[] {
  // It brings TypeScript's parser, and those for YAML and TOML.
  const { compareCode } = require('./code/compare-code') as typeof import('./code/compare-code');
  const { gate = {} } = sources.workspace;
  const outDir = outDirOf(sources.workspace);
  const at = locator(workspaceSourceOf(sources));
  const hasMoved =
    base.outDir !== outDir && Object.values(base.catalog.capabilities).some(isOffered);
  return [
    ...(hasMoved
      ? [
          finding(
            'out-dir-moved',
            WHOLE_GATE,
            at('outDir'),
            `the wrappers have moved from ${base.outDir}/ to ${outDir}/`,
          ),
        ]
      : []),
    ...compareGates(base.gate ?? {}, gate, toolspacesOf(head), below(at, 'gate')),
    ...compareCode(commit, base.catalog, head, outDir),
  ];
}
