import { CapabilityError } from '../../../runtime/base/errors';
import { entryTakingFile } from '../../catalog/describe/command-text';
import { ruleForMisfit } from '../../gate/imports';
import type { CheckedImport } from '../../runners/fit/check-imports';
import type { ImportedFrom } from '../../runners/reader';
import { READERS } from '../../runners/readers';
import type { ProjectEdit } from '../init/project-edit';
import { diskFiles } from './disk-files';
import { draftOf, type Withheld } from './draft';
import { placeDrafts } from './place-drafts';
import { type Survey, surveyTasks } from './survey';
import { planUpdates, type Updates } from './update-imports';

type Entry = ImportedFrom & { id: string; manifest: string };

export interface ImportReport
  extends Pick<Survey, 'skipped' | 'unreadable'>,
    Pick<Updates, 'updated'> {
  /** The tasks that had no capability, each with its draft. */
  added: (Entry & { summary: string; restricted: string[]; withheld: Withheld[] })[];
  gone: Entry[];
  /** The capabilities that no longer fit their task. `obstacle` says why `--update` left one. */
  misfits: (Entry & { argument?: string; problem: string; obstacle?: string })[];
  /** How many capabilities were imported before, and still have their task. */
  kept: number;
  /** The files that were written, or would be. */
  files: string[];
  /** For one of the package scripts that were added, the fields that would let it take a file. */
  fileExample?: string;
}

export interface ImportRequest {
  /** Narrows the search, unless it is empty. */
  runners: string[];
  shouldUpdate: boolean;
  shouldSave: boolean;
}

/** Drafts each task that has no capability yet. */
export async function importTasks(
  project: ProjectEdit,
  { runners, shouldUpdate, shouldSave }: ImportRequest,
): Promise<ImportReport> {
  const readers = READERS.filter(
    (reader) => runners.length === 0 || runners.some((name) => reader.runners.includes(name)),
  );
  const { fresh, imports, skipped, unreadable } = surveyTasks(
    project,
    await diskFiles(project.root),
    readers,
  );
  const drafts = fresh.map(draftOf);
  const { updated, obstacles, changes: edits } = planUpdates(project, shouldUpdate ? imports : []);

  let { changes, placed } = placeDrafts(project, drafts, true, edits);
  if (drafts.length > 0 && project.objectionTo(changes) !== undefined) {
    // What a module's entries share, such as require_read_only, may not suit a draft.
    ({ changes, placed } = placeDrafts(project, drafts, false, edits));
    const objection = project.objectionTo(changes);
    if (objection !== undefined)
      throw new CapabilityError(
        'system_error',
        `nothing was imported, as the project would not build: ${objection}`,
        'list the task under `x-import-ignore` in axf.workspace.json, and declare it by hand',
      );
  }
  if (shouldSave && changes.size > 0) project.save(changes);

  const entryOf = ({
    capability: { id, origin },
    importedFrom: { runner, file, task },
  }: CheckedImport): Entry => ({ id, runner, file, task, manifest: origin.manifest });
  const waivers = project.sources.workspace.gate?.waivers ?? [];
  const scripts = fresh.filter(({ file }) => file.endsWith('package.json'));
  const script = scripts.find(({ task }) => task === 'test') ?? scripts[0];
  return {
    added: placed.map(
      ({ id, task: { runner, file, task }, fields, manifest, restricted, withheld }) => ({
        id,
        summary: fields.summary ?? '',
        runner,
        file,
        task,
        manifest,
        restricted,
        withheld,
      }),
    ),
    updated,
    gone: imports.filter((one) => !one.task && !one.unreadable).map(entryOf),
    misfits: imports
      .filter(({ capability }) => !updated.some(({ id }) => id === capability.id))
      .flatMap((one) =>
        one.misfits
          .filter(
            (misfit) =>
              !waivers.some(
                ({ rule, capability }) =>
                  rule === ruleForMisfit(misfit) && capability === one.capability.id,
              ),
          )
          .map(({ argument, text }) => ({
            ...entryOf(one),
            argument,
            problem: text,
            obstacle: obstacles.get(one.capability.id),
          })),
      ),
    kept: imports.filter(({ task }) => task).length,
    skipped,
    unreadable,
    files: changes.size > 0 ? project.namesOf(changes) : [],
    fileExample: script && entryTakingFile(script.call()),
  };
}
