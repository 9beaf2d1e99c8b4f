// Compares every imported capability with its task as it is now.
import { type Capability, PLATFORMS, type Platform } from '../../../runtime/catalog/capability';
import { capabilityOn } from '../../../runtime/catalog/platforms';
import type { Resolution } from '../../build/resolve/catalog';
import { recordedIn, withoutGaps } from '../offer';
import { type Files, type ImportedFrom, type Task, UnreadableFile } from '../reader';
import { readerOf, sourceKey } from '../readers';
import { type Fit, fitOf, type Misfit, takesOrderedWords } from './fit';

export interface CheckedImport {
  capability: Capability;
  importedFrom: ImportedFrom;
  /** Absent when it is gone, or its file cannot be read. */
  task?: Task;
  unreadable?: UnreadableFile;
  /** For each platform on which both exist. */
  fits: Partial<Record<Platform, Fit>>;
  /** Those of every platform, each once. */
  misfits: Misfit[];
}

/** A mount is left out, since it calls what its source calls. So is a pack, whose files are not the project's. */
export function checkImports({ catalog, members }: Resolution, files: Files): CheckedImport[] {
  const read = new Map<string, Map<string, Task> | UnreadableFile>();
  return Object.values(catalog.capabilities).flatMap((capability): CheckedImport | [] => {
    const { importedFrom } = members.get(capability.id)?.definition.declaration.manifest ?? {};
    if (
      !importedFrom ||
      !readerOf(importedFrom.runner) ||
      capability.origin.mount ||
      capability.origin.pack
    )
      return [];
    const tasks = read.getOrInsertComputed(sourceKey(importedFrom), () =>
      tasksOf(importedFrom, files),
    );
    const checked: CheckedImport = { capability, importedFrom, fits: {}, misfits: [] };
    if (tasks instanceof UnreadableFile) return { ...checked, unreadable: tasks };
    const task = tasks.get(importedFrom.task);
    return task ? withFits(checked, task) : checked;
  });
}

/** The tasks of a file, by their names and by their aliases. */
function tasksOf({ runner, file }: ImportedFrom, files: Files): Map<string, Task> | UnreadableFile {
  try {
    const tasks = (readerOf(runner)?.read(files, file).tasks ?? []).filter(
      (task) => !task.isInternal,
    );
    const byAlias = tasks.flatMap((task) =>
      (task.aliases ?? []).map((name) => [name, task] as const),
    );
    return new Map([...byAlias, ...tasks.map((task) => [task.task, task] as const)]);
  } catch (error) {
    if (error instanceof UnreadableFile) return error;
    throw error;
  }
}

function withFits(checked: CheckedImport, task: Task): CheckedImport {
  const { capability, importedFrom, fits } = checked;
  const { parameters, platforms, isFromAnyFolder } = task.call();
  const misfits = new Map<string, Misfit>();
  let general: Fit | undefined;
  for (const platform of PLATFORMS) {
    const [here, own] = [capabilityOn(capability, platform), platforms?.[platform]];
    if (!here || own === null) continue;
    const isGeneral = here === capability && own === undefined;
    const fit =
      (isGeneral && general) ||
      fitOf(
        { ...here, platforms: capability.platforms },
        recordedIn(importedFrom),
        task,
        withoutGaps(own ?? parameters),
      );
    if (isGeneral) general = fit;
    fits[platform] = fit;
    for (const misfit of fit.misfits)
      if (!misfits.has(misfit.text))
        misfits.set(
          misfit.text,
          isGeneral || !platforms ? misfit : { ...misfit, text: `on ${platform}, ${misfit.text}` },
        );
  }
  if (isFromAnyFolder && capability.executionTarget.cwd === undefined)
    misfits.set('', {
      kind: 'unsafe',
      text: 'the task acts on the folder that it is called from, and would get the root',
    });
  return { ...checked, task, misfits: [...misfits.values()] };
}

/** Whether a call can give words whose meaning depends on the task's header. */
export function sendsOrderedWords({ capability, importedFrom }: CheckedImport): boolean {
  const variants = PLATFORMS.flatMap((platform) => capabilityOn(capability, platform) ?? []);
  return (
    takesOrderedWords(importedFrom) &&
    variants.some(({ parameters }) =>
      parameters.some(({ delivery }) => delivery.as !== 'env' && delivery.as !== 'stdin'),
    )
  );
}
