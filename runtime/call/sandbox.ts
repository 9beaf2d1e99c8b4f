// A call's side of the sandbox. It is loaded before a confined command starts, and only then.
import type { Failure, SandboxPlan } from '../base/api';
import { CapabilityError } from '../base/errors';
import type { Host } from '../base/host';
import type { Capability } from '../catalog/capability';
import { declaredFolders } from '../catalog/capability';
import { DEFAULT_INCLUDE } from '../catalog/layout';
import { SourceFiles } from '../catalog/sources/source-files';
import { denialHint } from '../plan/sandbox/denials';
import { planGrants } from '../plan/sandbox/grants';
import type { Confinement } from '../plan/sandbox/machine';
import { folderOfPattern, type SourceLayout } from '../plan/sandbox/protected-folders';
import { findSandbox } from '../process/sandbox/find-sandbox';

export interface Situation {
  /** It is to be confined where the host can do that. */
  isWanted: boolean;
  isRequired: boolean;
  isReader: boolean;
  /** Folders to grant in place of those that it declares. */
  instead: string[] | undefined;
  cwd: string;
  ofParent: string[] | undefined;
}

/** Undefined for a call that runs unconfined. */
export function confine(
  capability: Capability,
  host: Host,
  { isWanted, isRequired, instead, ...request }: Situation,
): Confinement | undefined {
  const { id, origin } = capability;
  const machine = findSandbox(host);
  if (machine.kind === null && isRequired)
    throw new CapabilityError(
      'sandbox_unavailable',
      `\`${id}\` must be confined, and this host has no sandbox: ${machine.reason}`,
      `a person can ${machine.fix}`,
    );
  if (machine.kind === null || !isWanted) return undefined;
  const declared = instead ?? declaredFolders(capability);
  const ownFiles = Object.keys(origin.fingerprints);
  const plan = (): Confinement =>
    planGrants(
      { ...request, declared, sources: layoutOf(host.projectRoot, ownFiles) },
      host,
      machine,
    );
  return host.shared?.(JSON.stringify([request, declared, ownFiles]), plan) ?? plan();
}

const sourcesByRoot = new Map<string, SourceFiles>();

function layoutOf(projectRoot: string, ownFiles: string[]): SourceLayout {
  const sources = sourcesByRoot.getOrInsertComputed(projectRoot, (root) => new SourceFiles(root));
  sources.lookAgain();
  const settings = sources.settings();
  // Searching for them all takes longer than the rest of a call, and whole folders need no search.
  const isScattered = (settings.include ?? DEFAULT_INCLUDE).some(
    (pattern) => !pattern.startsWith('!') && folderOfPattern(pattern) === undefined,
  );
  return { settings, files: isScattered ? sources.names().map(({ name }) => name) : ownFiles };
}

export function planOf({ machine, writable }: Confinement): SandboxPlan {
  return { kind: machine.kind, writable };
}

/** The error of a confined command that has failed, which a denied write may have caused. */
export function explained(
  { error, stdout, stderr, exitCode }: Failure,
  confinement: Confinement,
  host: Host,
  cwd: string,
): Failure['error'] {
  if (error.code !== 'command_failed' && error.code !== 'handler_failed') return error;
  const output = `${error.message}\n${stderr}\n${stdout}`;
  const hint = denialHint(confinement, host, { cwd, output, exitCode });
  return { ...error, hint };
}

/** For a caller who asked for the sandbox, and does not get it. */
export function unconfinedNotice({ id, sandbox, sideEffects }: Capability): string {
  const cause =
    sandbox === false ? '"sandbox": false' : `side effects \`${sideEffects}\` and no \`writes\``;
  return `\`${id}\` has ${cause}, so it is not confined`;
}
