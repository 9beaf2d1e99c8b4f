import { type Environment, type Host, pathsOf } from '../base/host';
import { variable } from './environment';
import { absoluteFolders, withExtension } from './windows-paths';

export interface FoundCommand {
  file: string;
  source: string;
}

/** The file that would run for `path`, which on Windows may gain an extension. */
export function runnableFile(path: string, host: Host, env: Environment): string | undefined {
  if (host.platform === 'win32') return withExtension(path, host, env);
  return host.probe(path) === 'executable' ? path : undefined;
}

export function namesAFolder(command: string, host: Host): boolean {
  return pathsOf(host).basename(command) !== command;
}

/** Searches the child's PATH. Empty and relative entries would mean the current directory. */
export function findOnPath(
  command: string,
  host: Host,
  env: Environment,
): FoundCommand | undefined {
  const isWindows = host.platform === 'win32';
  const list = variable(host, env, 'PATH') ?? '';
  const folders = isWindows ? absoluteFolders(list) : new Set(list.split(':'));
  for (const folder of folders) {
    if (!isWindows && !folder.startsWith('/')) continue;
    const file = runnableFile(pathsOf(host).join(folder, command), host, env);
    if (file) return { file, source: `path:${folder}` };
  }
  return undefined;
}
