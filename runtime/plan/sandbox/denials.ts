// Turns the failure of a confined command into the line that its manifest may need.
import { posix } from 'node:path';
import type { Host } from '../../base/host';
import { type Confinement, holds } from './machine';

const DENIAL = /EACCES|EPERM|permission denied|operation not permitted|os error 13/i;
/** Where programs put the path in such a line, the surest first. */
const PLACES_OF_A_PATH = [
  // Node and Python: permission denied, open 'a'
  /(?:denied|permitted)[,:] (?:\w+ )?'([^']+)'/i,
  // coreutils and git: cannot touch 'a': Permission denied
  /['"`‘]([^'"`‘’]+)['"`’]: /,
  // zsh: permission denied: a
  /(?:denied|permitted): (\S+)$/i,
  // bash and dash: line 1: a: Permission denied
  /(?:line \d+:|cannot create) (.+): (?:permission denied|operation not permitted)$/i,
  // Go, Rust and most others
  /(?<![^\s'"`])(\/[^\s:,'"`]+)(?!.*publickey)(?=['"`]?: (?:perm|oper)|['"`]?$)/i,
];
const NAMES_A_FOLDER =
  /mkdir|mkdtemp|creat\w* (\w+ )?dir|cache at|\bdir(ectory)? ['"`‘/]|__pycache__['"]/i;
/** Denials come first or last, and a long log would slow the search. */
const SEARCHED_CHARACTERS = 20_000;
const LONGEST_LINE = 1000;
/** What a shell exits with for a file that is not executable, which it also calls a denial. */
const NOT_EXECUTABLE = 126;

/** The paths that the output says were denied, as they are written there. */
function deniedIn(output: string): { written: string; isFolder: boolean }[] {
  const { stripVTControlCharacters } = process.getBuiltinModule('node:util');
  const ends = `${output.slice(0, SEARCHED_CHARACTERS)}\n${output.slice(-SEARCHED_CHARACTERS)}`;
  return stripVTControlCharacters(ends)
    .split('\n')
    .filter((line) => line.length <= LONGEST_LINE && DENIAL.test(line))
    .flatMap((line) => {
      const written = PLACES_OF_A_PATH.map((place) => place.exec(line)?.[1]).find(Boolean);
      return written ? { written, isFolder: NAMES_A_FOLDER.test(line) } : [];
    });
}

export interface FailedCommand {
  cwd: string;
  /** Empty when it had the terminal to itself. */
  output: string;
  exitCode: number | null;
}

export function denialHint(
  { machine, writable, whyWithheld, withheld }: Confinement,
  host: Host,
  { cwd, output, exitCode }: FailedCommand,
): string {
  const root = machine.destination(host.executionRoot ?? host.cwd);
  const home = machine.destination(machine.home);
  const spell = (path: string): string => {
    if (holds(root, path)) return posix.relative(root, path) || '.';
    return holds(home, path) ? `~/${posix.relative(home, path)}` : path;
  };
  const notGranted = withheld.map((reason) => `; ${reason}, so it was not granted`).join('');
  const nearestExisting = (path: string): string =>
    host.probe(path) === 'missing' && path !== '/' ? nearestExisting(posix.dirname(path)) : path;
  const isSandboxes = (path: string): boolean =>
    !writable.some((folder) => folder !== path && holds(folder, path)) &&
    // Otherwise the file's own permissions are the cause.
    machine.mayWrite(nearestExisting(path));
  const denied = (exitCode === NOT_EXECUTABLE ? [] : deniedIn(output))
    .map((one) => ({ ...one, path: machine.destination(posix.resolve(cwd, one.written)) }))
    .find(({ path }) => isSandboxes(path));
  if (!denied)
    return `it ran confined, which may not be the cause; if it has to write, an author can add that folder to "writes" in its manifest${notGranted}`;

  const { written, path, isFolder } = denied;
  const start = `it ran confined and was denied ${written}`;
  if (writable.includes(path))
    return `${start}: a folder in "writes" can be emptied, but not removed`;
  const folder = isFolder || host.probe(path) === 'directory' ? path : posix.dirname(path);
  const reason = whyWithheld(folder);
  return reason
    ? `${start}, and a reader gets no folder that ${reason}: an author can add a cache or output folder of its own to "writes", or set "sideEffects": "write"`
    : `${start}: an author can add "writes": [${JSON.stringify(spell(folder))}] to its manifest${notGranted}`;
}
