// The runtime has no parser for other runners' files, so an entry carries what a call can check cheaply.

import { fingerprintOfMatches } from '../../../runtime/base/fingerprint';
import { type Entry, type Origin, PLATFORMS } from '../../../runtime/catalog/capability';
import type { FileTree } from '../../../runtime/catalog/sources/file-tree';
import type { Resolution } from '../../build/resolve/catalog';
import type { Files } from '../reader';
import { filesIn } from '../tree-files';
import { type CheckedImport, checkImports, sendsOrderedWords } from './check-imports';

export interface CheckedImports {
  checked: CheckedImport[];
  /** The names of the files that were read. */
  files: string[];
}

export function withImportsChecked(
  resolution: Resolution,
  tree: FileTree,
): CheckedImports & { resolution: Resolution } {
  // Each is read once, so a header's fingerprint is that of the text that was checked.
  const contents = new Map<string, ReturnType<FileTree['read']>>();
  const files = filesIn({
    ...tree,
    read: (name) => contents.getOrInsertComputed(name, () => tree.read(name)),
  });
  const checked = checkImports(resolution, files);
  return {
    resolution: tiedToTasks(resolution, checked, files),
    checked,
    files: [...contents.keys()],
  };
}

function tiedToTasks(resolution: Resolution, imports: CheckedImport[], files: Files): Resolution {
  const ties = new Map(
    imports.filter(sendsOrderedWords).map((one) => [one.capability.id, tieOf(one, files)]),
  );
  const entries = [...resolution.entries].map(([id, entry]): [string, Entry] => {
    const { origin } = entry.capability;
    const task = ties.get(origin.source ?? id);
    return [
      id,
      task ? { ...entry, capability: { ...entry.capability, origin: { ...origin, task } } } : entry,
    ];
  });
  const capabilities = Object.fromEntries(entries.map(([id, { capability }]) => [id, capability]));
  return {
    ...resolution,
    entries: new Map(entries),
    catalog: { ...resolution.catalog, capabilities },
  };
}

function tieOf(
  { task, fits, unreadable, importedFrom }: CheckedImport,
  files: Files,
): Origin['task'] {
  const headers = (task?.headers?.() ?? []).map((header) => ({
    ...header,
    fingerprint: fingerprintOfMatches(files.readAnyBytes(header.file) ?? '', header.pattern),
  }));
  // A task that comes back may have other parameters.
  const lost = unreadable
    ? `${unreadable.file} could not be read`
    : `\`${importedFrom.task}\` was not found`;
  const misfits = PLATFORMS.flatMap((platform) => {
    const text = task
      ? fits[platform]?.misfits.find(({ kind }) => kind === 'misplaced')?.text
      : `${lost} at the last \`axf build\``;
    return text === undefined ? [] : [[platform, text]];
  });
  if (headers.length + misfits.length === 0) return undefined;
  return { headers, misfits: misfits.length > 0 ? Object.fromEntries(misfits) : undefined };
}
