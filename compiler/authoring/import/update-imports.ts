// `axf import --update`: rewrites the entries whose tasks have changed.
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'jsonc-parser';
import type { JsonObject } from '../../../runtime/base/api';
import { plainText } from '../../../runtime/base/fingerprint';
import { entryIn } from '../../../runtime/catalog/declarations';
import type { Declaration } from '../../build/load/declarations';
import type { Member } from '../../build/resolve/mounts';
import { objectOf } from '../../runners/data';
import type { CheckedImport } from '../../runners/fit/check-imports';
import type { Task } from '../../runners/reader';
import type { Fields } from '../../schemas/types';
import { editToward } from '../edit/json-edits';
import type { Changes, ProjectEdit } from '../init/project-edit';
import { recordOf } from './draft';
import { beside } from './module-text';
import { updateOf } from './update-entry';

export interface Updates {
  changes: Changes;
  updated: { id: string; manifest: string; added: string[]; removed: string[] }[];
  /** By ID, why an entry that needs a change was left as it is. */
  obstacles: Map<string, string>;
}

export function planUpdates(project: ProjectEdit, imports: CheckedImport[]): Updates {
  const plan = (checksEach: boolean): Updates => {
    const updates: Updates = { changes: new Map(), updated: [], obstacles: new Map() };
    for (const one of imports.filter(isOutdated)) addUpdate(project, one, updates, checksEach);
    return updates;
  };
  const updates = plan(false);
  // An example, a mount or a flow may name an argument that would go.
  return updates.changes.size === 0 || project.objectionTo(updates.changes) === undefined
    ? updates
    : plan(true);
}

function isOutdated({ task, misfits, importedFrom, capability }: CheckedImport): boolean {
  if (!task) return false;
  const call = task.call();
  const hasNewPrompt =
    call.args.includes('--yes') && !capability.executionTarget.args?.includes('--yes');
  return (
    misfits.length > 0 ||
    hasNewPrompt ||
    !isDeepStrictEqual(recordOf(call), importedFrom.parameters)
  );
}

function addUpdate(
  project: ProjectEdit,
  checked: CheckedImport,
  { changes, updated, obstacles }: Updates,
  checksIt: boolean,
): void {
  const { id } = checked.capability;
  const { declaration } = (project.before.members.get(id) as Member).definition;
  const manifest = declaration.source.name;
  const text = changes.get(manifest) ?? (project.snapshot.textOf(manifest) as string);
  const { file, entry, written } = entryOf(text, declaration);
  const update = updateOf(checked, checked.task as Task, declaration, written);
  if (typeof update === 'string') {
    obstacles.set(id, update);
    return;
  }
  const shared = file === entry ? {} : (objectOf(file.shared) as Fields);
  const fields = beside(shared, JSON.parse(JSON.stringify(update.fields))) as JsonObject;
  // What does not change stays where it was written, in the entry or in `shared`.
  const keys = Object.keys({ ...entry, ...fields }) as (keyof Fields)[];
  const after = Object.fromEntries(
    keys.map((key) => [
      key,
      isDeepStrictEqual(update.fields[key], written[key]) && (key in entry || key in written)
        ? entry[key]
        : fields[key],
    ]),
  );
  const edited = editToward(text, declaration.ownPath, entry, after as JsonObject);
  if (edited === text) return;
  const objection = checksIt && project.objectionTo(new Map([...changes, [manifest, edited]]));
  if (objection) obstacles.set(id, `the project would not build: ${objection}`);
  else {
    changes.set(manifest, edited);
    updated.push({ id, manifest, added: update.added, removed: update.removed });
  }
}

function entryOf(
  text: string,
  { ownPath }: Declaration,
): { file: JsonObject; entry: JsonObject; written: Fields } {
  const file: JsonObject = parse(plainText(text));
  const entry = ownPath.reduce((value: JsonObject, key) => objectOf(value[key]), file);
  return { file, entry, written: (ownPath.length > 0 ? entryIn(file, entry) : entry) as Fields };
}
