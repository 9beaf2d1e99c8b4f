// What a `none` or `read` call is never granted, whoever declares it.
import { posix } from 'node:path';
import { type Host, locate } from '../../base/host';
import {
  DEFAULT_INCLUDE,
  outDirOf,
  packFolder,
  STATE_FOLDER,
  type WorkspaceSettings,
} from '../../catalog/layout';
import type { SandboxMachine } from './machine';
import { holds } from './machine';

/** Where a project's sources are. */
export interface SourceLayout {
  settings: WorkspaceSettings;
  /** Some of the source files, at the least those of the capability that is called. */
  files: readonly string[];
}

const GLOB_SYNTAX = '*?[]{}()!';

function isPlain(part: string): boolean {
  return ![...GLOB_SYNTAX].some((character) => part.includes(character));
}

/** The folder that a pattern such as `manifests/**` + `/*.json` takes all its files from. */
export function folderOfPattern(pattern: string): string | undefined {
  const parts = posix.normalize(pattern).split('/').slice(0, -1);
  if (parts.at(-1) === '**') parts.pop();
  return parts.length > 0 && parts.every(isPlain) ? parts.join('/') : undefined;
}

/** The folders of axf's sources and output, named from the project root. */
export function ownFolders(settings: WorkspaceSettings): string[] {
  const { include = DEFAULT_INCLUDE, packs = [] } = settings;
  return [
    outDirOf(settings),
    STATE_FOLDER,
    ...include.flatMap((pattern) => folderOfPattern(pattern) ?? []),
    ...packs.map((pack) => `${packFolder(pack)}/manifests`),
  ];
}

/** Returns a function that says why a real path is protected, as the rest of a sentence. */
export function protection(
  host: Host,
  { home, destination }: Pick<SandboxMachine, 'home' | 'destination'>,
  { settings, files }: SourceLayout,
): (folder: string) => string | undefined {
  const executionRoot = host.executionRoot ?? host.cwd;
  const roots = [...new Set([host.projectRoot, executionRoot])];
  // A worktree that serves as the execution root has sources of its own, under the same names.
  const inRoots = (names: readonly string[]): string[] =>
    roots.flatMap((projectRoot) =>
      names.map((name) => destination(locate({ ...host, projectRoot }, name))),
    );
  const held: [string, string[]][] = [
    ['the execution root', [destination(executionRoot)]],
    ['the project root', [destination(host.projectRoot)]],
    ['the home folder', [destination(home)]],
    ["one of axf's sources", inRoots(files)],
  ];
  const overlapped: [string, string[]][] = [
    ['.git', roots.map((root) => destination(gitFolderOf(root, host)))],
    ["axf's sources or generated files", inRoots(ownFolders(settings))],
  ];
  return (folder) => {
    const isHeld = (path: string): boolean => holds(folder, path);
    const [heldName] = held.find(([, paths]) => paths.some(isHeld)) ?? [];
    if (heldName) return `is or holds ${heldName}`;
    const overlaps = (path: string): boolean => isHeld(path) || holds(path, folder);
    const [overlappedName] = overlapped.find(([, paths]) => paths.some(overlaps)) ?? [];
    if (overlappedName) return `overlaps ${overlappedName}`;
    const isRepository =
      `${folder}/`.toLowerCase().includes('/.git/') || host.probe(`${folder}/.git`) !== 'missing';
    return isRepository ? 'overlaps .git' : undefined;
  };
}

/** In a worktree or a submodule, .git is a file that names the folder. */
function gitFolderOf(root: string, host: Host): string {
  const path = `${root}/.git`;
  const text = host.probe(path) === 'file' ? host.readText(path) : undefined;
  return text?.startsWith('gitdir:') ? posix.resolve(root, text.slice(7).trim()) : path;
}
