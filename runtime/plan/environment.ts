import { type Environment, type Host, isWithin, pathsOf } from '../base/host';
import type { ProcessTarget } from '../catalog/target';
import { planCwd } from './working-folder';

/** What a process needs in order to start, and so inherits even under `passEnv`. */
const POSIX_ESSENTIALS = ['PATH', 'TMPDIR', 'LANG', 'LC_*', 'TERM'];
const WINDOWS_ESSENTIALS = [
  'PATH',
  'PATHEXT',
  'SystemRoot',
  'SystemDrive',
  'windir',
  'ComSpec',
  'TEMP',
  'TMP',
];

/** The spelling that `name` already has in `env`: Windows names are case-insensitive. */
function spellingIn({ platform }: Pick<Host, 'platform'>, env: Environment, name: string): string {
  if (platform !== 'win32') return name;
  const wanted = name.toUpperCase();
  return Object.keys(env).findLast((key) => key.toUpperCase() === wanted) ?? name;
}

export function variable(
  host: Pick<Host, 'platform'>,
  env: Environment,
  name: string,
): string | undefined {
  const value = env[spellingIn(host, env, name)];
  return typeof value === 'string' ? value : undefined;
}

export function overlay(host: Host, env: Environment, layer: Environment | undefined): void {
  for (const [name, value] of Object.entries(layer ?? {})) {
    const key = spellingIn(host, env, name);
    if (value === undefined) delete env[key];
    else env[key] = value;
  }
}

/** Lowest first: env files, inherited, the caller's, the manifest's, the arguments'. */
export function childEnvironment(
  target: Pick<ProcessTarget, 'env' | 'passEnv'> & Partial<Pick<ProcessTarget, 'cwd'>>,
  host: Host,
  fromCaller?: Environment,
  fromArguments?: Environment,
  fromFiles?: Environment,
): Environment {
  const env: Environment = { ...fromFiles };
  const passes = inheritanceFilter(target, host);
  // Object.keys would ask the system about each variable once more.
  for (const name of Object.getOwnPropertyNames(host.env)) {
    if (!passes || passes(name)) env[spellingIn(host, env, name)] = host.env[name];
  }
  overlay(host, env, fromCaller);

  const { join, delimiter } = pathsOf(host);
  const projectBin = join(host.projectRoot, 'node_modules', '.bin');
  // A folder with the delimiter in its name would become two wrong entries.
  const usable = (folders: string[]): string[] =>
    folders.filter((folder) => !folder.includes(delimiter));
  // A package's own programs come last, so that they never take a name from the root's or the system's.
  const packageBins = binsAbove(planCwd({ cwd: target.cwd ?? { path: '.' } }, host).cwd, host);
  const folders = [
    ...usable([projectBin]),
    variable(host, env, 'PATH'),
    ...usable(packageBins),
  ].filter(Boolean);
  if (folders.length > 0) overlay(host, env, { PATH: folders.join(delimiter) });
  overlay(host, env, target.env);
  overlay(host, env, fromArguments);
  return env;
}

/** Each node_modules/.bin from `cwd` up to the root, but the project's own. None outside the root. */
function binsAbove(cwd: string, host: Host): string[] {
  if (cwd === host.projectRoot) return [];
  const paths = pathsOf(host);
  const bins: string[] = [];
  for (
    let folder = cwd;
    isWithin(host.executionRoot ?? host.projectRoot, folder, paths);
    folder = paths.dirname(folder)
  ) {
    if (folder !== host.projectRoot) bins.push(paths.join(folder, 'node_modules', '.bin'));
    if (folder === paths.dirname(folder)) break;
  }
  return bins.filter((bin) => host.probe(bin) === 'directory');
}

function inheritanceFilter(
  { passEnv }: Pick<ProcessTarget, 'passEnv'>,
  { platform }: Host,
): ((name: string) => boolean) | undefined {
  return (
    passEnv &&
    variableMatcher(
      [...passEnv, ...(platform === 'win32' ? WINDOWS_ESSENTIALS : POSIX_ESSENTIALS)],
      platform,
    )
  );
}

/** A test for the names of variables, in which `*` stands for any text. */
export function variableMatcher(
  names: readonly string[],
  platform: NodeJS.Platform,
): (name: string) => boolean {
  const source = names.map((name) => name.split('*').map(RegExp.escape).join('.*'));
  const pattern = new RegExp(`^(${source.join('|')})$`, platform === 'win32' ? 'i' : '');
  return (name) => pattern.test(name);
}
