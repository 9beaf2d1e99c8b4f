// The real host, and the reads of the disk that give an answer in place of an error.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import type { Host, PathKind, Roots } from './host';
import { locate } from './host';

/** As much of a `#!` line as any kernel reads. */
const HEAD_BYTES = 512;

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
    readHead,
  };
}

/** The path on this machine of a file that is named from the project root. */
export function projectFile(projectRoot: string, name: string): string {
  return locate({ platform: process.platform, projectRoot, probe }, name);
}

export function probe(path: string): PathKind {
  // Most probes are misses along PATH, and this is the cheapest way to learn that.
  if (process.platform !== 'win32' && !existsSync(path)) return 'missing';
  let kind: PathKind = 'missing';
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

export function isFile(path: string): boolean {
  return ['file', 'executable'].includes(probe(path));
}

/** Undefined when nothing can be reached there, as behind a file, a closed folder or a loop of links. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function readText(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

/** The start of a file, which may be a program of a hundred megabytes. */
function readHead(path: string): string | undefined {
  try {
    const descriptor = openSync(path, 'r');
    try {
      const head = Buffer.alloc(HEAD_BYTES);
      return head.toString('utf8', 0, readSync(descriptor, head));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return undefined;
  }
}

/** Where a path leads through symlinks; the path itself when it leads nowhere. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
