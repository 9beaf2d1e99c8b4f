import type { LifecycleState } from '../../runtime/catalog';
import type { Sources } from '../load/load-sources';
import { WORKSPACE_FILE } from '../project/layout';
import { locator } from '../report';
import type { Resolution } from '../resolve/catalog';
import type { Base } from './base/read-base';
import type { Finding } from './finding';
import { checkRequirements } from './requirements';
import { applyWaivers } from './waivers';

export interface GateInput {
  projectRoot: string;
  sources: Sources;
  /** Has no errors. */
  head: Resolution;
  base?: Base;
  minLifecycle?: LifecycleState;
}

export function runGate({ projectRoot, sources, head, base, minLifecycle }: GateInput): Finding[] {
  const { gate = {} } = sources.workspace;
  const atGate = locator(sources.workspaceSource ?? { name: WORKSPACE_FILE, text: '' }, 'gate');
  let findings = checkRequirements(head, gate, minLifecycle, atGate);
  if (base) {
    const { compareWithBase } = require('./against') as typeof import('./against');
    findings = findings.concat(compareWithBase(projectRoot, base, head, gate, atGate));
  }
  return applyWaivers(findings, gate.waivers ?? [], head.catalog, base, atGate);
}
