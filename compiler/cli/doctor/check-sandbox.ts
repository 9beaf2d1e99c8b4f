import type { Problem } from '../../../runtime/base/api';
import { type Capability, isReleased } from '../../../runtime/catalog/capability';
import type { SandboxMachine } from '../../../runtime/plan/sandbox/machine';
import type { NoSandbox } from '../../../runtime/process/sandbox/find-sandbox';
import { type Symptom, symptomOf } from './symptom';

/** `release` is the kernel's, as `uname -r` gives it. */
export function checkSandbox(
  sandbox: SandboxMachine | NoSandbox,
  capabilities: readonly Capability[],
  release: string,
): Symptom[] {
  if (sandbox.kind !== null) {
    const [major = 0, minor = 0] = release.split('.').map((part) => Number.parseInt(part, 10));
    if (!sandbox.isPartial || major > 6 || (major === 6 && minor >= 2)) return [];
    const message = 'before Linux 6.2, a confined command can still truncate any file';
    return [
      {
        severity: 'warning',
        code: 'sandbox_partial',
        message,
        fix: 'upgrade the kernel',
        capabilities: [],
      },
    ];
  }
  const problem = (consequence: string): Problem => ({
    code: 'sandbox_unavailable',
    message: `this host has no sandbox, ${consequence}: ${sandbox.reason}`,
    hint: sandbox.fix,
  });
  return [
    symptomOf(problem('so `read` and `writes` are not enforced'), 'warning'),
    ...capabilities
      .filter(({ policies }) => policies.includes('require_sandbox'))
      .map((one) =>
        symptomOf(
          problem('which the policy require_sandbox needs'),
          isReleased(one) ? 'error' : 'warning',
          [one.id],
        ),
      ),
  ];
}
