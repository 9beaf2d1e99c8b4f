// The tasks that a command such as `npm run build` or `make -C docs` may start.
import { posix } from 'node:path';
import { programName } from '../../build/resolve/short/code-guards';
import { UNKNOWN } from '../../runners/shell/marks';
import type { Lead, TaskLead } from './lead';
import type { TaskChanges } from './task-changes';

interface Runner {
  runner: string;
  programs: RegExp;
  folderOption?: RegExp;
  fileOption?: RegExp;
  /** Each of its words may be a task, and with none it runs a default. */
  takesMany?: true;
}

const RUNNERS: Runner[] = [
  {
    runner: 'npm',
    programs:
      /^(p?npm|yarn|bun|--run|run-[sp]|npm-run-all2?|concurrently|start-(server-and-)?test|lerna|turbo|nx)$/,
    folderOption: /^(-C|--(prefix|cwd|dir))$/,
  },
  {
    runner: 'make',
    programs: /^g?make$/,
    folderOption: /^(-C|--directory)$/,
    fileOption: /^(-f|--(make)?file)$/,
    takesMany: true,
  },
  { runner: 'just', programs: /^just$/, fileOption: /^(-f|--justfile)$/ },
  {
    runner: 'task',
    programs: /^(go-)?task$/,
    folderOption: /^(-d|--dir)$/,
    fileOption: /^(-t|--taskfile)$/,
    takesMany: true,
  },
  { runner: 'mise', programs: /^mise$/, folderOption: /^(-C|--cd)$/ },
];
const ALL_PACKAGES =
  /^(-[rwF]|-?-ws|--(recursive|filter|workspaces?)|workspaces?|recursive|lerna|turbo|nx)$/;
const SELECTOR = /^(-[wF]|--filter|(--)?workspace)$/;

/** Also gives the words that name a task file, which is compared by its parts and not as a whole. */
export function runnerLeads(
  words: string[],
  folders: string[],
  tasks: TaskChanges,
): { leads: Lead[]; taskFiles: string[] } {
  const found = { leads: [] as Lead[], taskFiles: [] as string[] };
  for (const [index, word] of words.entries()) {
    const program =
      programName(word.replaceAll(UNKNOWN, '')) || (words[index + 1] === 'run' ? 'npm' : '');
    const runner = RUNNERS.find(({ programs }) => programs.test(program));
    // After another runner such a word is the name of a task.
    if (
      !runner ||
      (found.leads.length > 0 &&
        !words.slice(0, index).some((one) => /^(exec|x|dlx|--)$/.test(one)))
    )
      continue;
    const later = words.slice(index + 1);
    const own = later
      .slice(0, later.includes('--') ? later.indexOf('--') : undefined)
      .flatMap(
        (one) => /^(--[\w-]+)=(.*)$|^(-[Cf])(.+)$/s.exec(one)?.slice(1).filter(Boolean) ?? one,
      );
    const valuesOf = (option?: RegExp): string[] =>
      own.filter((_, at) => at > 0 && option?.test(own[at - 1] as string));
    const [moves, files] = [valuesOf(runner.folderOption), valuesOf(runner.fileOption)];
    found.taskFiles.push(...files);
    const names = own.filter(
      (one, at) =>
        !/^-|=/.test(one) &&
        ![runner.folderOption, runner.fileOption].some(
          (option) => at > 0 && option?.test(own[at - 1] as string),
        ),
    );
    const places = folders.flatMap((folder) =>
      placesOf(runner, posix.join(folder, ...moves), files, [program, ...own], tasks),
    );
    found.leads.push(...leadsTo(runner, places, program, names, tasks));
    if (/^(turbo|nx|lerna)$/.test(program))
      found.leads.push(
        ...folders.map(
          (folder): Lead => ({ kind: 'file', name: posix.join(folder, `${program}.json`), folder }),
        ),
      );
  }
  return found;
}

function placesOf(
  { runner }: Runner,
  folder: string,
  files: string[],
  words: string[],
  tasks: TaskChanges,
): TaskLead[] {
  const at = (one: string, file?: string): TaskLead => ({
    kind: 'task',
    runner,
    folder: one,
    file,
  });
  if ([folder, ...files].some((one) => one.includes(UNKNOWN)))
    return tasks.foldersOf(runner).map((one) => at(one));
  if (files.length > 0) return files.map((file) => at(folder, posix.normalize(file)));
  // All but make look in the folders above, and mise merges what it finds there.
  const above = [folder];
  while (runner !== 'make' && !/^(\.\.?|\/)(\/|$)/.test(above.at(-1) as string))
    above.push(posix.dirname(above.at(-1) as string));
  const found = above
    .map((one) => at(one))
    .filter((place) => tasks.hasFile(place))
    .slice(0, runner === 'mise' ? undefined : 1);
  if (runner !== 'npm' || !words.some((word) => ALL_PACKAGES.test(word))) return found;
  const all = above.flatMap((one) => tasks.packagesIn(one));
  const selected = words
    .filter((_, index) => SELECTOR.test(`${words[index - 1]}`))
    .map((word) =>
      all.filter((one) => one.name === word || one.folder === posix.join(folder, word)),
    );
  // To pnpm `-w` is the root. A selector that is more than a name may mean any package.
  const isPlain =
    /^(p?npm|yarn)$/.test(`${words[0]}`) &&
    !(words[0] === 'pnpm' && words.includes('-w')) &&
    selected.length > 0 &&
    selected.every(({ length }) => length > 0);
  return [...new Set((isPlain ? selected.flat() : all).map((one) => one.folder))].map((one) =>
    at(one),
  );
}

function leadsTo(
  { runner, takesMany }: Runner,
  places: TaskLead[],
  program: string,
  words: string[],
  tasks: TaskChanges,
): Lead[] {
  const isTask = (name: string): boolean => places.some((place) => tasks.hasTask(place, name));
  const names: string[] = [];
  for (const word of words) {
    const name = word
      .replace(/^(p?npm|yarn|bun):|^\/\/:/, '')
      .replace(/ .*/s, '')
      .replaceAll(UNKNOWN, '*');
    // After a task's name, a word that is worked out is one of its arguments.
    if (!/^\*+$/.test(name) || takesMany || !names.some(isTask)) names.push(name);
  }
  // turbo and Nx also run what a task depends on, which their own files say.
  const mayRunAny =
    /^(turbo|nx)$/.test(program) || (runner !== 'npm' && runner !== 'mise' && !names.some(isTask));
  const all = mayRunAny
    ? ['*']
    : names.length > 0
      ? names
      : [runner === 'npm' ? 'install' : 'default'];
  return places.flatMap((place) => all.map((name) => ({ ...place, name })));
}
