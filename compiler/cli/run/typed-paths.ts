// A path that is typed in a subfolder could be meant from there, as a shell would have it, or from
// the command's own folder, as the manifest has it.
import { lstatSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Json, JsonObject } from '../../../runtime/base/api';
import { realPath } from '../../../runtime/base/disk';
import { CapabilityError } from '../../../runtime/base/errors';
import { type Host, isWithin } from '../../../runtime/base/host';
import { mapPaths } from '../../../runtime/call/path-arguments';
import type { Entry } from '../../../runtime/catalog/capability';
import { targetOf } from '../../../runtime/catalog/target';
import { withHostVars } from '../../../runtime/plan/host-vars';
import { workingFolder } from '../../../runtime/plan/working-folder';

/** The `./` and `../` parts that a path starts with. */
const LEADING_DOTS = sep === '/' ? /^(\.\.?(\/+|$))*/ : /^(\.\.?([\\/]+|$))*/;

/** `args` with each path among the `typed` arguments named from the command's folder. */
export function withTypedPaths(
  { capability, validators }: Entry,
  args: JsonObject,
  typed: readonly string[],
  host: Host,
): JsonObject {
  const { executionRoot, cwd } = host;
  if (
    executionRoot === null ||
    executionRoot === cwd ||
    typed.length === 0 ||
    validators.args === undefined
  )
    return args;
  const [root, here, commandFolder] = [
    executionRoot,
    cwd,
    workingFolder(targetOf(withHostVars(capability, host)), host),
  ].map(realPath) as [string, string, string];
  if (here === root || here === commandFolder || !isWithin(root, here)) return args;

  const all = mapPaths(
    validators.args,
    { ...capability.defaults, ...args, ...capability.fixed },
    (path, name) => {
      if (!typed.includes(name) || isAbsolute(path)) return path;
      const dots = LEADING_DOTS.exec(path)?.[0] ?? '';
      if (dots === '' && (!exists(here, path) || exists(commandFolder, path)))
        throw ambiguous(name, path, root, here, commandFolder);
      // The rest stays as typed: a trailing slash matters to some commands, and `link/..` to all.
      const rest = path.slice(dots.length);
      return joined(relative(commandFolder, resolve(here, dots)), rest, dots.endsWith('.'));
    },
  );
  return Object.fromEntries(
    Object.keys(args).map((name) => [name, (typed.includes(name) ? all : args)[name] as Json]),
  );
}

function joined(folder: string, rest: string, isFolderItself = false): string {
  const start = folder.replaceAll(sep, '/');
  if (start === '') return rest || '.';
  return isFolderItself ? start : `${start}/${rest}`;
}

function exists(folder: string, path: string): boolean {
  try {
    return path !== '' && Boolean(lstatSync(resolve(folder, path)));
  } catch {
    return false;
  }
}

function ambiguous(
  name: string,
  path: string,
  root: string,
  here: string,
  commandFolder: string,
): CapabilityError {
  const [near, far] = [here, commandFolder].map((folder) => joined(relative(root, folder), path));
  const toFar = joined(relative(here, commandFolder), path);
  return new CapabilityError(
    'unsafe_argument',
    `\`${name}\` could mean ${near} or ${far}, counted from the execution root`,
    `write ./${path} for ${near}, or ${toFar.startsWith('../') ? '' : './'}${toFar} for ${far}`,
  );
}
