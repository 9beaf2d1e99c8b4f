// Makes ready to start a command under the sandbox's launcher.
import { existsSync, fstatSync, lstatSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Problem } from '../../base/api';
import { CapabilityError, systemCauseOf } from '../../base/errors';
import type { Host } from '../../base/host';
import { DEVICES, launcherWords } from '../../plan/sandbox/launcher-words';
import type { Confinement } from '../../plan/sandbox/machine';
import type { Ending } from '../running';

/** What the launcher says at each start on an old kernel. It is not the command's output. */
export const PARTIAL_NOTICE = 'landlock-run: partial enforcement (older Landlock ABI)\n';
export const LAUNCHER_FAILED = 125;

/**
 * Makes the folders that are missing, and returns the command behind its launcher.
 * `inherited` are the descriptors of this process that the command gets to write to.
 */
export function enter(
  confinement: Confinement,
  command: string[],
  inherited: number[],
  host: Host,
): string[] {
  const { machine, writable, optional, temp } = confinement;
  if (temp) makePrivate(temp, machine.userId);
  const paths = writable.filter((folder) => makeFolder(folder, optional.includes(folder), host));
  if (machine.kind === 'landlock') {
    // A script may open /dev/stdout anew, which for a file is a write to that file's path.
    const files = inherited.filter((descriptor) => fstatSync(descriptor).isFile());
    paths.push(
      ...DEVICES.filter((device) => existsSync(device)),
      ...files.map((descriptor) => `/proc/${process.pid}/fd/${descriptor}`),
    );
  }
  return [
    machine.launcher,
    ...launcherWords(machine.kind, paths),
    ...shellFor(command[0] as string, host),
    ...command,
  ];
}

/** Node hands a script without a `#!` line to sh, and the launcher does not. */
function shellFor(file: string, host: Host): string[] {
  const head = host.readHead(file);
  return head === undefined || head.startsWith('#!') || head.includes('\0') ? [] : ['/bin/sh'];
}

function makeFolder(folder: string, isOptional: boolean, host: Host): boolean {
  try {
    if (host.probe(folder) !== 'directory') mkdirSync(folder, { recursive: true });
    return true;
  } catch (error) {
    if (isOptional) return false;
    const isFile = host.probe(folder) !== 'missing';
    throw new CapabilityError(
      'launch_failed',
      `${folder} is in \`writes\`, and ${isFile ? 'is not a folder' : `cannot be made: ${systemCauseOf(error)}`}`,
      'an author can name another folder there',
    );
  }
}

/** In a /tmp that all users share, somebody else may have made it first, or a link in its place. */
function makePrivate(temp: string, userId: number): void {
  const refuse = (folder: string, problem: string): CapabilityError =>
    new CapabilityError(
      'launch_failed',
      `the temporary folder ${folder} ${problem}`,
      'set TMPDIR to another folder',
    );
  for (const folder of [dirname(temp), temp]) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw refuse(folder, `cannot be made: ${systemCauseOf(error)}`);
    }
    const stats = lstatSync(folder);
    if (!stats.isDirectory() || stats.uid !== userId || (stats.mode & 0o022) !== 0)
      throw refuse(folder, "is not this user's alone");
  }
}

/** A command may exit with the launcher's code too, so only the launcher's own line counts. */
export function launcherProblem({ stderr }: Ending, file: string): Problem | undefined {
  const reason = /^landlock-run: (.*)\n$/.exec(stderr)?.[1];
  return reason
    ? { code: 'launch_failed', message: `${file} did not start: ${reason}` }
    : undefined;
}
