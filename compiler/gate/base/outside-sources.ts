// Sources that a commit does not hold: installed packs, submodules, and folders linked from elsewhere.
import { dirname, join, relative } from 'node:path';
import { readText } from '../../../runtime/base/disk';
import { plainText } from '../../../runtime/base/fingerprint';
import { packFolder, WORKSPACE_FILE } from '../../../runtime/catalog/layout';
import { NODE_LOCKFILES } from '../../../runtime/catalog/lockfiles';
import type { Sources } from '../../build/load/load-sources';
import { wholeFile } from '../../diagnostics/place';
import { WHOLE_GATE } from '../../diagnostics/rules';
import { type Finding, finding } from '../finding';
import type { Commit } from './commit';

const DEPENDENCY_FILES = ['package.json', ...NODE_LOCKFILES];

/** The folders of the sources that the commit does not hold, packs that are no longer installed too. */
export function outsideFolders(commit: Commit, { workspace, files }: Sources): string[] {
  const packs = (workspace.packs ?? []).map(packFolder);
  const linked = files.filter(({ name, pack }) => pack === undefined && commit.isOutside(name));
  return [
    ...packs.filter((pack) => commit.follow(commit.pathOf(pack))?.isOutside !== false),
    ...new Set(linked.map(({ name }) => dirname(name))),
  ];
}

/** Says of each folder that today's copy was compared with itself, so a change in it goes unseen. */
export function reportOutside(commit: Commit, folders: string[]): Finding[] {
  const isSettled = !dependenciesChanged(commit);
  return folders.map((folder) => {
    const where = wholeFile(WORKSPACE_FILE);
    const message = `\`${folder}\` is not in the base commit, so today's copy stands for both sides`;
    return isSettled && folder.startsWith('node_modules/')
      ? finding('partial-comparison', WHOLE_GATE, where, `${message}; no dependency has changed`)
      : finding('source-not-compared', WHOLE_GATE, where, message);
  });
}

function dependenciesChanged(commit: Commit): boolean {
  const { projectRoot, git } = commit;
  const folders = [projectRoot];
  for (let folder = projectRoot; folder.length > git.top.length; folder = dirname(folder))
    folders.push(dirname(folder));
  return folders
    .flatMap((folder) => DEPENDENCY_FILES.map((name) => join(folder, name)))
    .some(
      (path) =>
        plainText(`${commit.read(relative(projectRoot, path)) ?? ''}`) !==
        plainText(readText(path) ?? ''),
    );
}
