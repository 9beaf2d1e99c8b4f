// Works out the folders that a confined call may write.
import { posix } from 'node:path';
import { fingerprint } from '../../base/fingerprint';
import type { Host } from '../../base/host';
import type { Confinement, SandboxMachine } from './machine';
import { holds } from './machine';
import { protection, type SourceLayout } from './protected-folders';

export interface GrantRequest {
  /** As manifests write them: under the execution root, or from `~/` or `/`. */
  declared: readonly string[];
  /** Its side effects are `none` or `read`. */
  isReader: boolean;
  cwd: string;
  /** What the call around this one may write, if that is confined. */
  ofParent: readonly string[] | undefined;
  sources: SourceLayout;
}

const CACHES = ['.cache', '.vite', '.vite-temp', '.vitest'];
const SHARED_MEMORY = '/dev/shm';
/** A socket's path ends at 108 bytes, and tools make sockets in TMPDIR. */
const LONGEST_TEMP_BASE = 50;

export function planGrants(
  { declared, isReader, cwd, ofParent, sources }: GrantRequest,
  host: Host,
  machine: SandboxMachine,
): Confinement {
  const { destination } = machine;
  const root = destination(host.executionRoot ?? host.cwd);
  const whyProtected = protection(host, machine, sources);
  const whyWithheld = isReader ? whyProtected : (): undefined => undefined;
  const parents = ofParent?.map((folder) => destination(posix.resolve('/', folder)));
  // The kernel stacks a call's sandbox on its parent's, so only what both allow can be written.
  const alsoOfParent = (folder: string): string[] =>
    !parents || parents.some((parent) => holds(parent, folder))
      ? [folder]
      : parents.filter((parent) => holds(folder, parent));
  const builtIn = (folders: string[]): string[] =>
    folders.filter((folder) => !whyProtected(folder)).flatMap(alsoOfParent);

  const withheld: string[] = [];
  const granted = declared.flatMap((name) => {
    const isRelative = !name.startsWith('/') && !name.startsWith('~/');
    const folder = destination(
      name.startsWith('~/')
        ? posix.resolve(machine.home, name.slice(2))
        : posix.resolve(root, name),
    );
    const reason =
      whyWithheld(folder) ??
      // A command that may write beside it could have planted the link.
      (isRelative && !holds(root, folder)
        ? 'leads out of the execution root through a link'
        : undefined);
    if (reason) withheld.push(`${name} ${reason}`);
    const shared = alsoOfParent(folder);
    if (!reason && shared[0] !== folder)
      withheld.push(`${name} is not in the \`writes\` of the call around it`);
    return reason ? [] : shared;
  });
  const wantedTemp = tempFolder(host, machine, parents !== undefined);
  const temp = builtIn([wantedTemp]).find((folder) => folder === wantedTemp);
  const optional = builtIn([
    ...cacheFolders([host.projectRoot, ...foldersUpTo(root, destination(cwd))], host, machine),
    ...(host.probe(SHARED_MEMORY) === 'directory' ? [destination(SHARED_MEMORY)] : []),
  ]);
  const writable = [...new Set([...(temp ? [temp] : []), ...granted, ...optional])];
  const env = temp ? tempVariables(temp, isReader) : {};
  return { machine, writable, optional, temp, env, whyWithheld, withheld };
}

/** Some programs choose their temporary folder by another variable than TMPDIR. */
function tempVariables(temp: string, isReader: boolean): Record<string, string> {
  return {
    TMPDIR: temp,
    JUST_TEMPDIR: temp,
    TMPPREFIX: `${temp}/zsh`,
    // Task keeps checksums there. A task that makes outputs must go by those beside the outputs.
    ...(isReader && { TASK_TEMP_DIR: `${temp}/task` }),
  };
}

/** The same for every call in one project, so that tools keep their caches. */
function tempFolder(
  host: Host,
  { userId, destination }: SandboxMachine,
  isNested: boolean,
): string {
  const name = `axf-${userId}/${fingerprint(destination(host.projectRoot)).slice(4)}`;
  const { TMPDIR = '' } = host.env;
  // Inside a confined call of this project, it is that folder already.
  const base = posix.join(
    TMPDIR.endsWith(`/${name}`) ? TMPDIR.slice(0, -name.length) : TMPDIR,
    '.',
  );
  const isUsable =
    base.startsWith('/') &&
    (isNested || base.length <= LONGEST_TEMP_BASE) &&
    host.probe(base) === 'directory';
  // Its last two parts are not followed: axf makes them itself, and refuses a link there.
  return posix.join(destination(isUsable ? base : '/tmp'), name);
}

function foldersUpTo(root: string, folder: string): string[] {
  return folder === root || !holds(root, folder)
    ? [root]
    : [folder, ...foldersUpTo(root, posix.dirname(folder))];
}

function cacheFolders(owners: string[], host: Host, { destination }: SandboxMachine): string[] {
  const found = owners.map((owner) => `${owner}/node_modules`);
  return (
    [...new Set(found.filter((path) => host.probe(path) === 'directory').map(destination))]
      .filter((folder) => folder.endsWith('/node_modules'))
      .flatMap((folder) => CACHES.map((name) => `${folder}/${name}`))
      // A link could lead to the user's own caches, which hold code that runs unconfined.
      .filter((cache) => destination(cache) === cache)
  );
}
