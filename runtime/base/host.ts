import { posix, win32 } from 'node:path';

type PlatformPath = typeof posix;

export type Environment = Record<string, string | undefined>;
export type PathKind = 'missing' | 'directory' | 'file' | 'executable';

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
  probe(path: string): PathKind;
  readText(path: string): string | undefined;
  /** The first few hundred bytes of a file, which is enough for a `#!` line. */
  readHead(path: string): string | undefined;
  /** Shares an answer about the disk among the steps of a flow, while they are being planned. */
  shared?<Value>(question: string, answer: () => Value): Value;
}

export function pathsOf({ platform }: Pick<Host, 'platform'>): PlatformPath {
  return platform === 'win32' ? win32 : posix;
}

/** `node_modules/pkg` for a name inside that package. */
export function packageFolderOf(name: string): string | undefined {
  // Every call gets here, and this check spares most of them compiling the pattern below.
  if (!name.startsWith('node_modules/')) return undefined;
  return /^node_modules\/(@[^/]+\/)?[^/]+/.exec(name)?.[0];
}

/** Finds a file named from the project root. A package may be hoisted into any ancestor. */
export function locate(
  host: Pick<Host, 'platform' | 'projectRoot' | 'probe'>,
  name: string,
): string {
  const { resolve, dirname } = pathsOf(host);
  const packageFolder = packageFolderOf(name);
  for (let folder = host.projectRoot; packageFolder; folder = dirname(folder)) {
    if (host.probe(resolve(folder, packageFolder)) === 'directory') return resolve(folder, name);
    if (dirname(folder) === folder) break;
  }
  return resolve(host.projectRoot, name);
}

/** Whether `path` is `folder` or lies below it. Both are absolute, and no link is followed. */
export function isWithin(
  folder: string,
  path: string,
  paths: PlatformPath = pathsOf(process),
): boolean {
  const below = paths.relative(folder, path);
  return below.split(paths.sep)[0] !== '..' && !paths.isAbsolute(below);
}
