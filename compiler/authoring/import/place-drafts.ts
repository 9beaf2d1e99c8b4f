import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { shortPathOf } from '../../../runtime/catalog/capability';
import { kindOf } from '../../../runtime/catalog/declarations';
import type { Task } from '../../runners/reader';
import { READERS, sourceKey } from '../../runners/readers';
import type { ModuleFile } from '../../schemas/types';
import { schemaLink } from '../init/installed-package';
import { firstFree, ShortPaths, slug } from '../init/names';
import type { Changes, ProjectEdit } from '../init/project-edit';
import type { Draft } from './draft';
import { type Entries, newModuleText, withEntries } from './module-text';
import { importedCapabilities } from './survey';

/** Keeps a file well under the limit on its size. */
const MOST_ENTRIES = 500;

export interface PlacedDrafts {
  changes: Changes;
  placed: (Draft & { id: string; manifest: string })[];
}

/** A module file that new entries may join. */
interface Home extends ModuleFile {
  name: string;
}

/** With `mayAppend` false, existing files are left alone and only their module names are reused. */
export function placeDrafts(
  project: ProjectEdit,
  drafts: Draft[],
  mayAppend: boolean,
  earlier: Changes,
): PlacedDrafts {
  const paths = new ShortPaths(Object.keys(project.before.catalog.capabilities));
  const modules = project.sources.files
    .filter(({ name, pack }) => kindOf(name) === 'module' && pack === undefined)
    .map(({ name, text }): Home => ({ ...parse(text), name }));
  const emptied = (module: string): Home | undefined =>
    modules.find((one) => one.module === module && Object.keys(one.capabilities).length === 0);
  const homes = homesBySource(project, modules);
  const claimed = new Set([...homes.values()].map(({ module }) => module));
  const { changes, placed }: PlacedDrafts = { changes: new Map(earlier), placed: [] };

  for (const [source, group] of Map.groupBy(drafts, ({ task }) => sourceKey(task))) {
    const known = homes.get(source);
    const home = known && paths.canBeGroup(prefixOf(known.module)) ? known : undefined;
    const module = home?.module ?? newModuleName((group[0] as Draft).task, paths, claimed);
    claimed.add(module);
    const keys = keysOf(group, module, paths);

    for (let start = 0; start < group.length; start += MOST_ENTRIES) {
      const some = group.slice(start, start + MOST_ENTRIES);
      const entries: Entries = some.map((draft) => [keys.get(draft) as string, draft.fields]);
      const appendTo = mayAppend && start === 0 ? (home ?? emptied(module)) : undefined;
      const manifest = appendTo?.name ?? project.newFile(shortPathOf(module), 'module', changes);
      changes.set(
        manifest,
        appendTo
          ? withEntries(
              earlier.get(manifest) ?? (project.snapshot.textOf(manifest) as string),
              appendTo.shared ?? {},
              entries,
            )
          : newModuleText(schemaLink(project.root, manifest, 'module'), module, entries),
      );
      placed.push(
        ...some.map((draft) => ({ ...draft, id: `${module}.${keys.get(draft)}`, manifest })),
      );
    }
  }
  return { changes, placed };
}

/** The short path of something in a module, which may be named just `workspace`. */
function prefixOf(module: string): string {
  return shortPathOf(`${module}.`).slice(0, -1);
}

/** For each task file, the largest module in which at least half of the entries came from it. */
function homesBySource(project: ProjectEdit, modules: Home[]): Map<string, Home> {
  const homes = new Map<string, Home>();
  const byFile = Map.groupBy(importedCapabilities(project), ({ origin }) => origin.manifest);
  for (const home of modules) {
    const size = Object.keys(home.capabilities).length;
    for (const [source, members] of Map.groupBy(byFile.get(home.name) ?? [], ({ importedFrom }) =>
      sourceKey(importedFrom),
    )) {
      const rival = Object.keys(homes.get(source)?.capabilities ?? {}).length;
      if (members.length * 2 >= size && size > rival) homes.set(source, home);
    }
  }
  return homes;
}

function newModuleName(
  { runner, group, file }: Task,
  paths: ShortPaths,
  claimed: Set<string>,
): string {
  const own = group === undefined ? runner : slug(group) || 'package';
  const wanted =
    group === undefined
      ? [own, `${own}-tasks`]
      : [own, slug(posix.dirname(file)) || own, `${own}-package`];
  // A package's module is never named like a runner, which may need that name later.
  const isRunner = (name: string): boolean =>
    group !== undefined && READERS.some(({ runners }) => runners.includes(name));
  return `workspace.${firstFree(wanted, (name) => paths.canBeGroup(name) && !claimed.has(`workspace.${name}`) && !isRunner(name))}`;
}

/** A task whose name is already a valid key gets it, before one that only turns into it. */
function keysOf(drafts: Draft[], module: string, paths: ShortPaths): Map<Draft, string> {
  const isExact = ({ task }: Draft): number => Number(slug(task.task) === task.task);
  const pathOf = (key: string): string => shortPathOf(`${module}.${key}`);
  return new Map(
    drafts
      .toSorted((a, b) => isExact(b) - isExact(a))
      .map((draft) => {
        const key = firstFree([slug(draft.task.task) || 'task'], (one) =>
          paths.canBeCommand(pathOf(one)),
        );
        paths.take(pathOf(key));
        return [draft, key];
      }),
  );
}
