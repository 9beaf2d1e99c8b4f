// Compares the tasks in a project's files with the capabilities that were imported from them.
import type { Capability } from '../../../runtime/catalog/capability';
import type { CheckedImport } from '../../runners/fit/check-imports';
import { checkImports } from '../../runners/fit/check-imports';
import { reasonNotToOffer } from '../../runners/offer';
import {
  type Files,
  type ImportedFrom,
  type Reader,
  type Task,
  UnreadableFile,
} from '../../runners/reader';
import { readerOf, taskKey } from '../../runners/readers';
import type { ProjectEdit } from '../init/project-edit';
import { IGNORE_KEY, ignoreTest } from './ignored';

export type Imported = Capability & { importedFrom: ImportedFrom };

export interface Survey {
  fresh: Task[];
  skipped: (ImportedFrom & { reason: string })[];
  /** The capabilities that were imported before. */
  imports: CheckedImport[];
  unreadable: { file: string; message: string }[];
}

export function importedCapabilities({ before }: ProjectEdit): Imported[] {
  return Object.values(before.catalog.capabilities).filter(
    (one): one is Imported =>
      one.importedFrom !== undefined && !one.origin.mount && !one.origin.pack,
  );
}

export function surveyTasks(
  project: ProjectEdit,
  files: Files,
  readers: readonly Reader[],
): Survey {
  const isIgnored = ignoreTest(project.sources.workspace);
  const survey: Survey = { fresh: [], skipped: [], imports: [], unreadable: [] };
  const noteUnreadable = ({ file, message }: UnreadableFile): void => {
    if (!isIgnored(file) && !survey.unreadable.some((one) => one.file === file))
      survey.unreadable.push({ file, message });
  };
  const tasksOf = (reader: Reader, from: Files): Task[] => {
    try {
      return reader.read(from).tasks;
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      noteUnreadable(error);
      return [];
    }
  };
  const reasonToSkip = ({ file, task }: Task): string | undefined => {
    if (isIgnored(file, task)) return `listed in ${IGNORE_KEY}`;
    return /[\p{Cc}\p{Cs}]/u.test(task) ? 'its name holds a control character' : undefined;
  };
  // An ignored file is not opened, so a broken one does not hold up the others.
  const wanted: Files = {
    ...files,
    find: (patterns) => files.find(patterns).filter((name) => !isIgnored(name)),
  };

  survey.imports = checkImports(project.before, files).filter(({ importedFrom }) =>
    readers.includes(readerOf(importedFrom.runner) as Reader),
  );
  const known = new Set(
    survey.imports.map(({ importedFrom, task }) => taskKey(task ?? importedFrom)),
  );
  for (const task of readers.flatMap((reader) => tasksOf(reader, wanted))) {
    if (known.has(taskKey(task))) continue;
    known.add(taskKey(task));
    const reason = task.skip ?? reasonToSkip(task) ?? reasonNotToOffer(task);
    if (reason === undefined) survey.fresh.push(task);
    else survey.skipped.push({ runner: task.runner, file: task.file, task: task.task, reason });
  }
  for (const { unreadable } of survey.imports) if (unreadable) noteUnreadable(unreadable);
  return survey;
}
