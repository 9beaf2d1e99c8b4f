import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { type PlatformPath, posix, win32 } from 'node:path';

export type Environment = Record<string, string | undefined>;
export type FileKind = 'missing' | 'directory' | 'file' | 'executable';

export interface Roots {
  projectRoot: string;
  /** Null when unbound. */
  executionRoot: string | null;
}

/** Everything that a launch plan depends on. It is a value, so any host can be planned for. */
export interface Host extends Roots {
  platform: NodeJS.Platform;
  env: Environment;
  cwd: string;
  /** The folder of axf's installed package. */
  frameworkRoot(): string;
  probe(path: string): FileKind;
  readText(path: string): string | undefined;
  /** The start of a file. The real host leaves it out, since only a failed launch needs it. */
  readHead?(path: string): string | undefined;
}

export function currentHost(roots: Roots, frameworkRoot: () => string): Host {
  const { projectRoot, executionRoot } = roots;
  const { platform, env } = process;
  return {
    projectRoot,
    executionRoot,
    platform,
    env,
    cwd: process.cwd(),
    frameworkRoot,
    probe,
    readText,
  };
}

export function pathsOf({ platform }: Pick<Host, 'platform'>): PlatformPath {
  return platform === 'win32' ? win32 : posix;
}

/** Finds a file named from the project root. A package may be hoisted into any ancestor. */
export function locate(
  host: Pick<Host, 'platform' | 'projectRoot' | 'probe'>,
  name: string,
): string {
  const { resolve, dirname } = pathsOf(host);
  const packageFolder = /^node_modules\/(@[^/]+\/)?[^/]+/.exec(name)?.[0];
  for (let folder = host.projectRoot; packageFolder; folder = dirname(folder)) {
    if (host.probe(resolve(folder, packageFolder)) === 'directory') return resolve(folder, name);
    if (dirname(folder) === folder) break;
  }
  return resolve(host.projectRoot, name);
}

export function probe(path: string): FileKind {
  // Most probes are misses along PATH, and this is the cheapest way to learn that.
  if (process.platform !== 'win32' && !existsSync(path)) return 'missing';
  let kind: FileKind = 'missing';
  try {
    if (statSync(path).isDirectory()) return 'directory';
    kind = 'file';
  } catch {
    // Windows refuses to stat the alias of a Store app, such as pwsh.exe, yet starts it.
  }
  try {
    accessSync(path, constants.X_OK);
    return 'executable';
  } catch {
    return kind;
  }
}

export function readText(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}
