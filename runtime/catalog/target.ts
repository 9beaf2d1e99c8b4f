// What a capability starts. catalog.json spells this with optional keys; the code uses this union.
import { posix, win32 } from 'node:path';
import type { ExecutionTarget, Origin, TargetFile } from './capability';

export type Target = ProcessTarget | ModuleTarget | BuiltInTarget;

/** A program that runs in a process of its own. */
export interface ProcessTarget {
  kind: 'process';
  /** The manifest's command, or the launcher of `file`. Absent when `file` itself is the program. */
  command?: string;
  /** The launcher's own words, which come before `file`. */
  launcherArgs: string[];
  file?: RootedFile;
  /** The words after the program. `{ arg }` is the place of an argument. */
  args: (string | { arg: string })[];
  cwd: { path: string; relativeTo?: 'workspace' | 'process' };
  env?: Record<string, string>;
  passEnv?: string[];
}

/** A function that a module of the project, or of a pack, exports. */
export interface ModuleTarget {
  kind: 'module';
  /** As the manifest wrote it. */
  module: string;
  /** The same file, named from the project root. */
  file: string;
  exportName: string;
}

/** A function that comes with axf. */
export interface BuiltInTarget {
  kind: 'built-in';
  name: string;
}

/** A target file, and the roots that it is looked for under. */
export interface RootedFile {
  path: string;
  /** The variable that names its root. */
  fromEnv?: string;
  /** Its root when there is no such variable, or when that is not set. */
  root?: {
    relativeTo: NonNullable<TargetFile['relativeTo']>;
    /** What `relativeTo` stands for, named from the project root; undefined for axf's own package. */
    base: string | undefined;
    /** The way from there to the root. */
    folder: string;
  };
}

/** The one place that tells the kinds of target apart. */
export function targetOf({
  executionTarget,
  origin: { pack = '.' },
}: {
  executionTarget: ExecutionTarget;
  origin: Pick<Origin, 'pack'>;
}): Target {
  const { handler, module, command, launcher, target, args = [], cwd = '.' } = executionTarget;
  if (handler !== undefined) {
    return module === undefined
      ? { kind: 'built-in', name: handler }
      : { kind: 'module', module, file: posix.join(pack, module), exportName: handler };
  }
  return {
    kind: 'process',
    command: launcher?.command ?? command,
    launcherArgs: launcher?.args ?? [],
    file: target && rootedFile(target, pack),
    args,
    cwd: typeof cwd === 'string' ? { path: cwd } : cwd,
    env: executionTarget.env,
    passEnv: executionTarget.passEnv,
  };
}

function rootedFile(file: TargetFile, pack: string): RootedFile {
  const { path, fromEnv } = file;
  const [relativeTo = 'workspace', folder] =
    fromEnv === undefined ? [file.relativeTo, '.'] : [file.fallbackRelativeTo, file.fallbackRoot];
  const base = { workspace: '.', pack, framework: undefined }[relativeTo];
  return { path, fromEnv, root: folder === undefined ? undefined : { relativeTo, base, folder } };
}

/** A target file named from the project root; undefined when its root lies elsewhere. */
export function nameInProject({ path, root }: RootedFile): string | undefined {
  if (root?.base === undefined || win32.isAbsolute(root.folder)) return undefined;
  return posix.join(root.base, root.folder, path);
}

export function describeHandler(target: ModuleTarget | BuiltInTarget): string {
  return target.kind === 'module'
    ? `the handler ${target.exportName} of ${target.module}`
    : `the handler ${target.name} of axf`;
}
