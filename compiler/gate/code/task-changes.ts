// How the parts of other runners' files differ from those in the base commit.
import { posix } from 'node:path';
import { diskTree } from '../../../runtime/catalog/sources/disk-tree';
import type { FileTree } from '../../../runtime/catalog/sources/file-tree';
import { textOf } from '../../runners/data';
import { PACKAGE_FILE, packageFiles, packageIn } from '../../runners/npm/workspaces';
import { nameMatcher, type Part, type Reader, UnreadableFile } from '../../runners/reader';
import { readerOf } from '../../runners/readers';
import { filesIn } from '../../runners/tree-files';
import type { Commit } from '../base/commit';
import { commitTree } from '../base/commit-tree';
import { describeChange } from '../compare/pair';
import type { Followed, Lead, TaskLead } from './lead';

type Source = Omit<TaskLead, 'kind' | 'name'>;

interface Side {
  parts: Part[];
  /** The files that were read, the runner's own first. */
  files: string[];
  /** The parts do not show all that those files say. */
  isOpaque: boolean;
}

interface Package {
  folder: string;
  name: string | undefined;
}

export class TaskChanges {
  readonly #packages = new Map<string, Package[]>();
  readonly #trees: [before: FileTree, after: FileTree];
  readonly #read = new Map<string, Side[]>();

  constructor(commit: Commit) {
    this.#trees = [commitTree(commit), diskTree(commit.projectRoot)];
  }

  follow(lead: TaskLead): Followed {
    const { runner, folder, file, name } = lead;
    const [before, after] = this.#sides(lead) as [Side, Side];
    const [from, to] = [before, after].map(({ parts }) => partsNamed(parts, name)) as [
      Part[],
      Part[],
    ];
    const [was, is] = [from, to].map(
      (parts) => parts.map(({ text }) => text).join('\0') || undefined,
    );
    const [main = ''] = [...after.files, ...before.files];
    // `npm ci` runs `postinstall`, and has no task of its own.
    const isOwnName = [...from, ...to].some(({ names }) => names[0] === name);
    const subject =
      after.isOpaque && after.parts.length === 0 && this.#trees[1].isFile(main)
        ? `\`${main}\` can no longer be read`
        : name === undefined || !isOwnName
          ? `a part of \`${main}\` that it may use has changed`
          : `the ${name.startsWith('$') ? 'variable' : 'task'} \`${name.replace(/^\$/, '')}\` in \`${main}\` ${describeChange(was, is)}`;
    const here = runner === 'make' || runner === 'mise' ? folder : posix.dirname(main);
    const wholeFiles = [before, after].flatMap(({ files, isOpaque }) => (isOpaque ? files : []));
    return {
      changes: was === is ? [] : [{ rule: 'task-changed', text: subject }],
      leads: [
        { kind: 'task', runner, folder, file },
        ...to.flatMap(({ uses }) => uses).map((one): Lead => ({ ...lead, name: one })),
        ...to
          .flatMap(({ commands }) => commands)
          .map((code): Lead => ({ kind: 'shell', code, folder: here })),
        ...wholeFiles.map((one): Lead => ({ kind: 'file', name: one, folder })),
      ],
    };
  }

  hasFile(source: Source): boolean {
    return this.#sides(source).some(({ files }) => files.length > 0);
  }

  hasTask(source: Source, name: string): boolean {
    return this.#sides(source).some(({ parts }) => partsNamed(parts, name).length > 0);
  }

  /** Every folder that has a file of this runner. */
  foldersOf(runner: string): string[] {
    const globs = (readerOf(runner) as Reader).fileNames
      .filter((name) => !name.includes('/'))
      .map((name) => `**/${name}`);
    return [...new Set(filesIn(this.#trees[1]).find(globs).map(posix.dirname))];
  }

  /** The workspace's packages, before and after. */
  packagesIn(root: string): Package[] {
    return this.#packages.getOrInsertComputed(root, () =>
      this.#trees.flatMap((tree) =>
        this.#packageFolders(tree, root).map((folder) => ({
          folder,
          name: packageName(tree, folder),
        })),
      ),
    );
  }

  #packageFolders(tree: FileTree, root: string): string[] {
    const packageManager = tree.isFile(posix.join(root, 'pnpm-workspace.yaml')) ? 'pnpm' : 'npm';
    try {
      const names = (['yarn@berry', packageManager] as const).flatMap((one) =>
        packageFiles({ ...filesIn(tree, root), packageManager: one }),
      );
      return [...new Set(names)].map((name) => posix.join(root, name, '..'));
    } catch (error) {
      if (error instanceof UnreadableFile) return this.foldersOf('npm');
      throw error;
    }
  }

  #sides({ runner, folder, file }: Source): Side[] {
    return this.#read.getOrInsertComputed(JSON.stringify([runner, folder, file]), () =>
      this.#trees.map((tree) => readSide(tree, { runner, folder, file })),
    );
  }
}

function readSide(tree: FileTree, { runner, folder, file }: Source): Side {
  const files = new Set<string>();
  const noting: FileTree = { ...tree, read: (name) => files.add(name) && tree.read(name) };
  try {
    const parts = (readerOf(runner) as Reader)
      .read(filesIn(noting, folder), runner === 'npm' ? (file ?? 'package.json') : file)
      .parts();
    // Bytes that are not UTF-8 all read the same.
    return {
      parts,
      files: [...files],
      isOpaque: parts.some(({ text }) => text.includes('\uFFFD')),
    };
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    return { parts: [], files: [...files], isOpaque: true };
  }
}

function partsNamed(parts: Part[], name: string | undefined): Part[] {
  if (name === undefined) return parts.filter(({ names }) => names.length === 0);
  const fits = name.includes('*') ? nameMatcher(name) : (other: string): boolean => other === name;
  const isMatch = (other: string): boolean =>
    other.startsWith('$') === name.startsWith('$') &&
    (fits(other) || (other.includes('*') && nameMatcher(other)(name)));
  return parts.filter(({ names }) => names.some(isMatch));
}

function packageName(tree: FileTree, folder: string): string | undefined {
  try {
    return textOf(packageIn(PACKAGE_FILE, filesIn(tree, folder)).name);
  } catch (error) {
    if (error instanceof UnreadableFile) return undefined;
    throw error;
  }
}
