import { type Environment, type Host, pathsOf } from '../base/host';
import type { ProcessTarget } from '../catalog/target';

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

/** Lowest first: inherited, the caller's, the manifest's, the arguments'. */
export function childEnvironment(
  target: Pick<ProcessTarget, 'env' | 'passEnv'>,
  host: Host,
  fromCaller?: Environment,
  fromArguments?: Environment,
): Environment {
  const env: Environment = {};
  const passes = inheritanceFilter(target, host);
  for (const name of Object.keys(host.env)) {
    if (!passes || passes(name)) env[spellingIn(host, env, name)] = host.env[name];
  }
  overlay(host, env, fromCaller);

  const { join, delimiter } = pathsOf(host);
  const projectBin = join(host.projectRoot, 'node_modules', '.bin');
  // A folder with the delimiter in its name would become two wrong entries.
  if (!projectBin.includes(delimiter)) {
    const inherited = variable(host, env, 'PATH');
    overlay(host, env, { PATH: inherited ? projectBin + delimiter + inherited : projectBin });
  }
  overlay(host, env, target.env);
  overlay(host, env, fromArguments);
  return env;
}

function inheritanceFilter(
  { passEnv }: Pick<ProcessTarget, 'passEnv'>,
  { platform }: Host,
): ((name: string) => boolean) | undefined {
  if (!passEnv) return undefined;
  const isWindows = platform === 'win32';
  const names = [...passEnv, ...(isWindows ? WINDOWS_ESSENTIALS : POSIX_ESSENTIALS)];
  const source = names.map((name) => name.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*'));
  const pattern = new RegExp(`^(${source.join('|')})$`, isWindows ? 'i' : '');
  return (name) => pattern.test(name);
}
