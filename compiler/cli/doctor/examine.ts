import type { SandboxPlan } from '../../../runtime/base/api';
import type { CapabilityError } from '../../../runtime/base/errors';
import type { Host } from '../../../runtime/base/host';
import { CEILING_VARIABLE } from '../../../runtime/base/own-variables';
import { lowestCeiling } from '../../../runtime/call/permissions';
import { variable } from '../../../runtime/plan/environment';
import type { Project } from '../../catalog/find-project';
import { type CapabilityCheck, checkCapabilities } from './check-capabilities';
import type { CatalogCheck, CatalogState } from './check-catalog';
import { checkGrants, checkSandbox } from './check-sandbox';
import { checkWsl } from './check-wsl';
import type { ExaminedHost } from './examined-host';
import { mergeSymptoms, type Symptom, symptomOf } from './symptom';
import { detectWsl, type Wsl } from './wsl';

/** What `axf doctor --json` prints. */
export interface Examination {
  /** There is no error; there may be warnings. */
  ok: boolean;
  projectRoot: { path: string; source: string };
  executionRoot: { path: string | null; source: string };
  host: {
    platform: string;
    node: string;
    sandbox: SandboxPlan['kind'] | null;
    wsl: Pick<Wsl, 'version' | 'drives'> | null;
  };
  catalog: { state: CatalogState };
  capabilities: CapabilityCheck[];
  findings: Symptom[];
}

/** Runs none of the project's code. */
export function examine(project: Project, catalog: CatalogCheck, host: ExaminedHost): Examination {
  const { checks, findings: ofCapabilities } = checkCapabilities(catalog.capabilities, host);
  const wsl = detectWsl(host);
  const findings = mergeSymptoms([
    ...checkExecutionRoot(project, host),
    ...checkCeiling(host),
    ...catalog.findings,
    ...ofCapabilities,
    ...checkSandbox(
      host.sandbox,
      catalog.capabilities,
      host.readText('/proc/sys/kernel/osrelease') ?? '',
    ),
    ...checkGrants(catalog.capabilities, host),
    ...(wsl ? checkWsl(wsl, checks, host) : []),
  ]);
  return {
    ok: findings.every(({ severity }) => severity !== 'error'),
    projectRoot: { path: project.projectRoot, source: project.projectRootSource },
    executionRoot: { path: project.executionRoot, source: project.executionRootSource },
    host: {
      platform: host.platform,
      node: process.version,
      sandbox: host.sandbox.kind,
      wsl: wsl ? { version: wsl.version, drives: wsl.drives } : null,
    },
    catalog: { state: catalog.state },
    capabilities: checks,
    findings,
  };
}

function checkExecutionRoot(project: Project, host: Host): Symptom[] {
  const { executionRoot, executionRootSource } = project;
  if (executionRoot === null || host.probe(executionRoot) === 'directory') return [];
  return [
    symptomOf({
      code: 'cwd_not_found',
      message: `the execution root ${executionRoot} is not a directory`,
      hint: `create it, or correct ${executionRootSource}`,
    }),
  ];
}

/** A mistyped ceiling refuses every call. */
function checkCeiling(host: Host): Symptom[] {
  try {
    lowestCeiling([variable(host, host.env, CEILING_VARIABLE) || undefined]);
    return [];
  } catch (error) {
    return [symptomOf(error as CapabilityError)];
  }
}
