import { CapabilityError } from '../../../runtime/base/errors';
import type { ImportedFrom } from '../../runners/reader';
import { READERS } from '../../runners/readers';
import type { ProjectEdit } from '../init/project-edit';
import { diskFiles } from './disk-files';
import { draftOf } from './draft';
import { placeDrafts } from './place-drafts';
import { type Survey, surveyTasks } from './survey';

export interface ImportReport extends Pick<Survey, 'skipped' | 'unreadable'> {
  /** The tasks that had no capability, each with its draft. */
  added: (ImportedFrom & { id: string; summary: string; manifest: string; restricted: string[] })[];
  gone: (ImportedFrom & { id: string; manifest: string })[];
  /** How many capabilities were imported before, and still have their task. */
  kept: number;
  /** The files that were written, or would be. */
  files: string[];
}

/** Drafts each task that has no capability yet. `runners` narrows the search, unless it is empty. */
export async function importTasks(
  project: ProjectEdit,
  runners: string[],
  shouldSave: boolean,
): Promise<ImportReport> {
  const readers = READERS.filter(
    (reader) => runners.length === 0 || runners.some((name) => reader.runners.includes(name)),
  );
  const { fresh, kept, gone, skipped, unreadable } = surveyTasks(
    project,
    await diskFiles(project.root),
    readers,
  );
  const drafts = fresh.map(draftOf);

  let { changes, placed } = placeDrafts(project, drafts, true);
  if (drafts.length > 0 && project.objectionTo(changes) !== undefined) {
    // What a module's entries share, such as require_read_only, may not suit a draft.
    ({ changes, placed } = placeDrafts(project, drafts, false));
    const objection = project.objectionTo(changes);
    if (objection !== undefined)
      throw new CapabilityError(
        'system_error',
        `nothing was imported, as the project would not build: ${objection}`,
        'list the task under `x-import-ignore` in axf.workspace.json, and declare it by hand',
      );
  }
  if (shouldSave && drafts.length > 0) project.save(changes);
  return {
    added: placed.map(({ id, task: { runner, file, task }, fields, manifest, restricted }) => ({
      id,
      summary: fields.summary ?? '',
      runner,
      file,
      task,
      manifest,
      restricted,
    })),
    gone: gone.map(({ id, importedFrom, origin }) => ({
      id,
      ...importedFrom,
      manifest: origin.manifest,
    })),
    kept: kept.length,
    skipped,
    unreadable,
    files: drafts.length > 0 ? project.namesOf(changes) : [],
  };
}
