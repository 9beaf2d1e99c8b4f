// Files inside the workspace that an agent's `workspace-path` may still not name.
import { posix, relative, sep } from 'node:path';
import fastGlob from 'fast-glob';
import picomatch from 'picomatch';
import { projectFile, realPath } from '../../runtime/base/disk';
import { isWithin } from '../../runtime/base/host';
import type { BuiltProject } from '../../runtime/catalog/built-project';
import { type Capability, sideEffectsAbove } from '../../runtime/catalog/capability';
import {
  DEFAULT_INCLUDE,
  packFolder,
  STATE_FOLDER,
  WORKSPACE_FILE,
} from '../../runtime/catalog/layout';

/** `.env`, `.env.local`, `.envrc` and `prod.env`, but not the samples that are committed to be read. */
const ENV_FILE = /^(\.env([.-].*)?|\.envrc|.+\.env)$/;
const SAMPLE = /(^|[.-])(example|sample|template)([.-]|$)/;

/** Env files hold secrets. A write to .git, or to what axf builds from, would run code of the agent's choice. */
export function whyProtected(
  spellings: string[],
  { sideEffects, envFiles = [] }: Pick<Capability, 'sideEffects' | 'envFiles'>,
  project: BuiltProject,
  executionRoot: string,
): string | undefined {
  const roots = [executionRoot, realPath(executionRoot)];
  const names = spellings.flatMap((path) =>
    roots.filter((root) => isWithin(root, path)).map((root) => partsOf(root, path)),
  );
  if (names.some((parts) => parts.some((part) => part === '.git' || /^git~\d$/.test(part))))
    return 'is in .git';
  // It holds old output, and a forged stamp would pass for a check that never ran.
  if (names.some((parts) => parts.includes(STATE_FOLDER))) return `is in ${STATE_FOLDER}`;
  const declared = [envFiles, project.sources.settings().envFile ?? []]
    .flat()
    .map((name) => posix.normalize(name).toLowerCase());
  if (names.some((parts) => isEnvFile(parts.at(-1) ?? '') || declared.includes(parts.join('/'))))
    return 'is an env file';
  const mayWrite = sideEffectsAbove(sideEffects, 'read');
  return mayWrite && spellings.some((path) => isAxfs(project, executionRoot, path))
    ? "is one of axf's sources or generated files"
    : undefined;
}

/** As macOS and Windows would match them: in any letter case, and without trailing dots or a stream's name. */
function partsOf(root: string, path: string): string[] {
  const parts = relative(root, path).toLowerCase().split(sep);
  return sep === '/' ? parts : parts.map((part) => part.replace(/[. ]*(:.*)?$/, ''));
}

function isEnvFile(name: string): boolean {
  return ENV_FILE.test(name) && !SAMPLE.test(name);
}

function isAxfs(
  { root, sources, outDir }: BuiltProject,
  executionRoot: string,
  path: string,
): boolean {
  const { include = DEFAULT_INCLUDE, packs = [] } = sources.settings();
  const patterns = [...include, ...packs.map((pack) => `${packFolder(pack)}/${DEFAULT_INCLUDE}`)];
  const tasks = fastGlob.generateTasks(patterns);
  const names = sources.names().map(({ name }) => name);
  const folders = [...tasks.map(({ base }) => base), ...names.map((name) => posix.dirname(name))];
  const files = [WORKSPACE_FILE, ...names];
  const isOwnName = (name: string): boolean =>
    `${name}/`.startsWith(`${outDir.toLowerCase()}/`) ||
    [...folders, ...files].some((own) => own !== '.' && own.toLowerCase() === name) ||
    tasks.some(({ positive }) => picomatch(positive, { nocase: true })(name));
  // A worktree that serves as the execution root has sources of its own, under the same names.
  const roots = [root, executionRoot].flatMap((one) => [one, realPath(one)]);
  return (
    roots.some((one) => isOwnName(partsOf(one, path).join('/'))) ||
    // A link can lead to a source from anywhere.
    [...folders, ...files].some((own) => own !== '.' && realPath(projectFile(root, own)) === path)
  );
}
