import type { Problem } from '../../../runtime/base/api';
import { CapabilityError } from '../../../runtime/base/errors';
import type { Host } from '../../../runtime/base/host';
import { confinementOf } from '../../../runtime/call/confinement';
import { type Capability, declaredFolders, isReleased } from '../../../runtime/catalog/capability';
import { targetOf } from '../../../runtime/catalog/target';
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

/** The folders in `writes` that a call would not get, or would fail on. */
export function checkGrants(capabilities: readonly Capability[], host: Host): Symptom[] {
  const context = { host, sandbox: { forReaders: true }, outerCalls: [] };
  return capabilities.flatMap((capability) => {
    if (declaredFolders(capability).length === 0) return [];
    const found = (severity: Symptom['severity'], code: string, message: string): Symptom => ({
      severity,
      code,
      message,
      fix: 'name another folder in `writes`',
      capabilities: [capability.id],
    });
    try {
      const { withheld = [], writable = [] } =
        confinementOf(capability, targetOf(capability), context) ?? {};
      const files = writable.filter((path) => !['missing', 'directory'].includes(host.probe(path)));
      return [
        ...withheld.map((reason) =>
          found('warning', 'sandbox_withheld', `${reason}, so it is not granted`),
        ),
        ...files.map((file) =>
          found(
            isReleased(capability) ? 'error' : 'warning',
            'launch_failed',
            `${file} is in \`writes\`, and is not a folder`,
          ),
        ),
      ];
    } catch (error) {
      // A host with no sandbox and stale sources have findings of their own.
      if (error instanceof CapabilityError) return [];
      throw error;
    }
  });
}
