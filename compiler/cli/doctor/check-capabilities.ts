import type { LaunchPlan, Problem } from '../../../runtime/base/api';
import { type Environment, type Host, locate } from '../../../runtime/base/host';
import { remembered } from '../../../runtime/base/remembered';
import { type Capability, isReleased } from '../../../runtime/catalog/capability';
import { withInlineSteps } from '../../../runtime/catalog/flow';
import { capabilityOn, platformOf } from '../../../runtime/catalog/platforms';
import type { ProcessTarget, Target } from '../../../runtime/catalog/target';
import { targetOf } from '../../../runtime/catalog/target';
import { childEnvironment } from '../../../runtime/plan/environment';
import { withHostVars } from '../../../runtime/plan/host-vars';
import { planLaunch } from '../../../runtime/plan/launch-plan';
import {
  missingInterpreter,
  missingModule,
  shebangProblem,
} from '../../../runtime/plan/launch-problems';
import { findOnPath, namesAFolder } from '../../../runtime/plan/lookup';
import { readShebang } from '../../../runtime/plan/shebang';
import { COMMAND_LINE_HINTS } from '../../catalog/call-syntax/hints';
import { type Symptom, symptomOf } from './symptom';

/** What one capability resolves to on this host. A handler has no command, and no `cwd`. */
export interface CapabilityCheck {
  id: string;
  ok: boolean;
  resolvedCommand: string | null;
  /** The target file, or the handler's module. */
  targetPath: string | null;
  targetSource: string | null;
  cwd: string | null;
}

type Resolved = Partial<LaunchPlan>;

const UNBOUND: Problem = {
  code: 'policy_denied',
  message: 'no execution root is bound, which the policy require_workspace_binding needs',
  hint: COMMAND_LINE_HINTS.unbound({ kind: 'unbound' }),
};

export function checkCapabilities(
  capabilities: readonly Capability[],
  host: Host,
): { checks: CapabilityCheck[]; findings: Symptom[] } {
  const resolveProcess = processResolver(host);
  const findings: Symptom[] = [];
  const checks = capabilities.map((capability) => {
    const { id, policies } = capability;
    // One that is not meant for this host has nothing to resolve.
    const here = capabilityOn(capability, platformOf(host.platform));
    const [resolved = {}, ...ofSteps] = (here ? withInlineSteps(here) : []).map((one): Resolved => {
      const target = targetOf(withHostVars(one, host));
      return target.kind === 'process' ? resolveProcess(target) : resolveHandler(target, host);
    });
    const problems = [resolved, ...ofSteps].flatMap((one) => one.problems ?? []);
    if (host.executionRoot === null && policies.includes('require_workspace_binding'))
      problems.push(UNBOUND);
    // Nothing depends on a draft yet.
    const severity = isReleased(capability) ? 'error' : 'warning';
    for (const problem of problems) findings.push(symptomOf(problem, severity, [id]));
    const { resolvedCommand = null, targetPath = null, targetSource = null, cwd = null } = resolved;
    return { id, ok: problems.length === 0, resolvedCommand, targetPath, targetSource, cwd };
  });
  return { checks, findings };
}

/** Capabilities mostly differ in their `args` alone, so they share environments and plans. */
function processResolver(host: Host): (target: ProcessTarget) => Resolved {
  const environmentOf = remembered((target) => childEnvironment(JSON.parse(target), host));
  const plans = new Map<string, Resolved>();
  return (target) => {
    const key = JSON.stringify({ ...target, args: undefined });
    const known = plans.get(key);
    if (known) return known;
    const env = environmentOf(
      JSON.stringify({ env: target.env, passEnv: target.passEnv, cwd: target.cwd }),
    );
    const plan = planLaunch(target, host, env);
    const problem = plan.resolvedCommand && scriptProblem(plan.resolvedCommand, host, env);
    if (problem) plan.problems = [...(plan.problems ?? []), problem];
    plans.set(key, plan);
    return plan;
  };
}

/** What is wrong with a script's `#!` line, which a run finds out only by failing. */
function scriptProblem(file: string, host: Host, env: Environment): Problem | undefined {
  if (host.platform === 'win32') return undefined;
  if (host.readHead(file)?.startsWith('\uFEFF#!')) {
    return {
      code: 'launch_failed',
      message: `a byte order mark comes before the #! line of ${file}, so the line is ignored`,
      hint: 'save it as UTF-8 without a BOM',
    };
  }
  const program = readShebang(file, host)?.viaEnv;
  const isMissing = program && !namesAFolder(program, host) && !findOnPath(program, host, env);
  return shebangProblem(file, host) ?? (isMissing ? missingInterpreter(program, file) : undefined);
}

function resolveHandler(target: Target, host: Host): Resolved {
  if (target.kind !== 'module') return {};
  const targetPath = locate(host, target.file);
  const problems = host.probe(targetPath) === 'missing' ? [missingModule(targetPath)] : [];
  return { targetPath, targetSource: 'module', problems };
}
