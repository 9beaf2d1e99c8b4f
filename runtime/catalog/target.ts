// What a capability starts. catalog.json spells this with optional keys; the code uses this union.
import { posix, win32 } from 'node:path';
import type { Capability, ExecutionTarget, Origin, TargetFile, TargetWord } from './capability';

export type Target = ProcessTarget | ModuleTarget | BuiltInTarget | FlowTarget;

/** A program that runs in a process of its own. */
export interface ProcessTarget {
  kind: 'process';
  /** The manifest's command, or the launcher of `file`. Absent when `file` itself is the program. */
  command?: string;
  /** The launcher's own words, which come before `file`. */
  launcherArgs: string[];
  file?: RootedFile;
  /** The words after the program. */
  args: TargetWord[];
  cwd: { path: string; relativeTo?: 'workspace' | 'process' };
  env?: Record<string, string>;
  passEnv?: string[];
  isScript?: true;
}

/** Steps in place of a program. */
export interface FlowTarget {
  kind: 'flow';
  cwd: ProcessTarget['cwd'];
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
  adapterType,
  executionTarget,
  origin: { pack = '.' },
}: {
  adapterType?: Capability['adapterType'];
  executionTarget: ExecutionTarget;
  origin: Pick<Origin, 'pack'>;
}): Target {
  const { handler, module, command, launcher, target, args = [], cwd = '.' } = executionTarget;
  const folder = typeof cwd === 'string' ? { path: cwd } : cwd;
  if (adapterType === 'flow') return { kind: 'flow', cwd: folder };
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
    cwd: folder,
    isScript: executionTarget.isScript,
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
