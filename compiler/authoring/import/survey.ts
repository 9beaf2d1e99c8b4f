// Compares the tasks in a project's files with the capabilities that were imported from them.
import type { Capability } from '../../../runtime/catalog/capability';
import {
  type Files,
  type ImportedFrom,
  type Reader,
  type Task,
  UnreadableFile,
} from '../../runners/reader';
import { readerOf, sourceKey, taskKey } from '../../runners/readers';
import type { ProjectEdit } from '../init/project-edit';
import { IGNORE_KEY, ignoreTest } from './ignored';

export type Imported = Capability & { importedFrom: ImportedFrom };

export interface Survey {
  fresh: Task[];
  skipped: (ImportedFrom & { reason: string })[];
  /** Capabilities whose task is still there. */
  kept: Imported[];
  /** Capabilities whose task is not. */
  gone: Imported[];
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
  const survey: Survey = { fresh: [], skipped: [], kept: [], gone: [], unreadable: [] };
  const attempt = (reader: Reader, from: Files, file?: string): Task[] | undefined => {
    try {
      return reader.read(from, file);
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      if (!isIgnored(error.file) && !survey.unreadable.some((one) => one.file === error.file))
        survey.unreadable.push({ file: error.file, message: error.message });
      return undefined;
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

  for (const reader of readers) {
    const imported = importedCapabilities(project).filter(
      ({ importedFrom }) => readerOf(importedFrom.runner) === reader,
    );
    const known = new Set(imported.map(({ importedFrom }) => taskKey(importedFrom)));
    const tasks = attempt(reader, wanted) ?? [];
    for (const task of tasks) {
      if (known.has(taskKey(task))) continue;
      known.add(taskKey(task));
      const reason = task.skip ?? reasonToSkip(task);
      if (reason === undefined) survey.fresh.push(task);
      else survey.skipped.push({ runner: task.runner, file: task.file, task: task.task, reason });
    }

    // A capability may name a file that the search above does not reach.
    const present = new Set(tasks.map(taskKey));
    const isReadable = new Map<string, boolean>();
    for (const capability of imported) {
      const origin = capability.importedFrom;
      if (!present.has(taskKey(origin)) && !isReadable.has(sourceKey(origin))) {
        const more = attempt(reader, files, origin.file);
        isReadable.set(sourceKey(origin), more !== undefined);
        for (const task of more ?? []) present.add(taskKey(task));
      }
      if (present.has(taskKey(origin))) survey.kept.push(capability);
      else if (isReadable.get(sourceKey(origin))) survey.gone.push(capability);
    }
  }
  return survey;
}
