import type { LifecycleState } from '../../runtime/catalog/capability';
import { WORKSPACE_FILE } from '../../runtime/catalog/layout';
import type { Sources } from '../build/load/load-sources';
import type { Resolution } from '../build/resolve/catalog';
import type { Locator } from '../diagnostics/place';
import { locator } from '../diagnostics/place';
import type { Base } from './base/read-base';
import { compareCatalogs } from './compare/catalogs';
import { compareGates } from './compare/gates';
import { compareScripts } from './compare/scripts';
import type { Finding } from './finding';
import type { GateSettings } from './requirements';
import { checkRequirements, toolspacesOf } from './requirements';
import { applyWaivers } from './waivers';

export interface GateInput {
  projectRoot: string;
  sources: Sources;
  /** The catalog that is being built. It has no errors. */
  head: Resolution;
  base?: Base;
  minLifecycle?: LifecycleState;
}

export function runGate({ projectRoot, sources, head, base, minLifecycle }: GateInput): Finding[] {
  const { gate = {} } = sources.workspace;
  const atGate = locator(sources.workspaceSource ?? { name: WORKSPACE_FILE, text: '' }, 'gate');
  let findings = checkRequirements(head, gate, minLifecycle, atGate);
  if (base) {
    findings = findings.concat(compareWithBase(projectRoot, base, head, gate, atGate));
  }
  return applyWaivers(findings, gate.waivers ?? [], head.catalog, base, atGate);
}

function compareWithBase(
  projectRoot: string,
  base: Base,
  head: Resolution,
  gate: GateSettings,
  atGate: Locator,
): Finding[] {
  return [
    ...base.findings,
    ...compareCatalogs(base, head),
    ...(base.gate ? compareGates(base.gate, gate, toolspacesOf(head), atGate) : []),
    ...(base.commit ? compareScripts(projectRoot, base.commit, base.catalog, head) : []),
  ];
}
