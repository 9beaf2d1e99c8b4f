// Turns the failure of a confined command into the line that its manifest may need.
import { posix } from 'node:path';
import type { Host } from '../../base/host';
import type { Confinement } from './machine';
import { holds } from './machine';

const DENIAL = /EACCES|EPERM|permission denied|operation not permitted|os error 13/i;
/** Where programs put the path in such a line, the surest first. */
const PLACES_OF_A_PATH = [
  // Node and Python: permission denied, open 'a'
  /(?:denied|permitted)[,:] (?:\w+ )?'([^']+)'/i,
  // coreutils and git: cannot touch 'a': Permission denied
  /['"`‘]([^'"`‘’]+)['"`’]: /,
  // Shells, Go and Rust: a: Permission denied
  /([^\s:]+)(?<!EACCES|EPERM|Error): (?:permission denied|operation not permitted)/i,
  /(?<![^\s'"`])(\/[^\s:,'"`]+)/,
];
const NAMES_A_FOLDER = /mkdir|mkdtemp|creat\w* (\w+ )?dir|cache at|\bdir(ectory)? ['"`‘/]/i;
/** Denials come first or last, and a long log would slow the search. */
const SEARCHED_CHARACTERS = 20_000;
const LONGEST_LINE = 1000;

/** The paths that the output says were denied, as they are written there. */
function deniedIn(output: string): { path: string; isFolder: boolean }[] {
  const { stripVTControlCharacters } = process.getBuiltinModule('node:util');
  const ends = `${output.slice(0, SEARCHED_CHARACTERS)}\n${output.slice(-SEARCHED_CHARACTERS)}`;
  return stripVTControlCharacters(ends)
    .split('\n')
    .filter((line) => line.length <= LONGEST_LINE && DENIAL.test(line))
    .flatMap((line) => {
      const path = PLACES_OF_A_PATH.map((place) => place.exec(line)?.[1]).find(Boolean);
      return path ? { path, isFolder: NAMES_A_FOLDER.test(line) } : [];
    });
}

/** `output` is empty when the command had the terminal to itself. */
export function denialHint(
  { machine, writable, whyWithheld, withheld }: Confinement,
  host: Host,
  cwd: string,
  output: string,
): string {
  const root = machine.destination(host.executionRoot ?? host.cwd);
  const home = machine.destination(machine.home);
  const spell = (path: string): string => {
    if (holds(root, path)) return posix.relative(root, path) || '.';
    return holds(home, path) ? `~/${posix.relative(home, path)}` : path;
  };
  const notGranted = withheld.map((reason) => `; ${reason}, so it was not granted`).join('');
  const denied = deniedIn(output)
    .map((one) => ({ ...one, path: machine.destination(posix.resolve(cwd, one.path)) }))
    .find(({ path }) => !writable.some((folder) => holds(folder, path)));
  if (!denied)
    return `it ran confined: if it has to write, an author can add that folder to its manifest, as in "writes": [".ruff_cache"]${notGranted}`;

  const { path, isFolder } = denied;
  const folder = isFolder || host.probe(path) === 'directory' ? path : posix.dirname(path);
  const reason = whyWithheld(folder);
  return reason
    ? `it ran confined and was denied ${path}, whose folder ${reason}: an author can move that file to a folder in "writes", or set "sideEffects": "write"`
    : `it ran confined and was denied ${path}: an author can add "writes": [${JSON.stringify(spell(folder))}] to its manifest${notGranted}`;
}
