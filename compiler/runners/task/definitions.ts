// The tasks of a Taskfile and of those that it includes. Task runs `sh:` variables just to list them.
import { posix } from 'node:path';
import type { Json, JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import { omit } from '../../json-schema/walk';
import { listOf, objectOf, textsOf, yamlIn } from '../data';
import { type Files, firstPresent, UnreadableFile } from '../reader';

export const TASKFILE_NAMES = ['', '.dist'].flatMap((dist) =>
  ['yml', 'yaml'].flatMap((type) => [`Taskfile${dist}.${type}`, `taskfile${dist}.${type}`]),
);

export interface TaskDefinition {
  name: string;
  /** Its name, and every other that calls it. */
  spellings: string[];
  fields: JsonObject;
  /** What the names of tasks in the same file start with. */
  namespace: string;
  /** The `includes` entries that lead to it, where they are more than a path. */
  includes: JsonObject[];
  isInternal: boolean;
}

export interface Taskfiles {
  tasks: TaskDefinition[];
  /** The top level of each file, the root first, without `tasks`. Task merges their variables. */
  tops: JsonObject[];
  /** The namespaces whose files were not read. */
  unread: string[];
}

export function readTaskfiles(files: Files, file: string): Taskfiles {
  const found: Taskfiles = { tasks: [], tops: [], unread: [] };
  return { ...found, tasks: tasksIn(files, [file], found, '') };
}

/** `trail` is the root file, and each included file down to the one to read. Names count from that one. */
function tasksIn(files: Files, trail: string[], found: Taskfiles, path: string): TaskDefinition[] {
  const file = trail.at(-1) as string;
  const top = yamlIn(file, files.read(file) ?? '');
  found.tops.push(omit(top, ['tasks']));
  const own = Object.entries(objectOf(top.tasks)).map(([name, written]): TaskDefinition => {
    const fields = isObject(written) ? written : { cmds: listOf(written) };
    const spellings = [name, ...textsOf(fields.aliases)];
    return {
      name,
      spellings,
      fields,
      namespace: '',
      includes: [],
      isInternal: fields.internal === true,
    };
  });
  const included = Object.entries(objectOf(top.includes)).flatMap(([key, written]) => {
    const entry = isObject(written) ? written : { taskfile: written };
    const place = `${entry.taskfile}`;
    if (/\{\{|\$|^[/~]|:\/\/|^git@/.test(place)) {
      found.unread.push(`${path}${key}:`);
      return [];
    }
    const base = posix.join(posix.dirname(file), place);
    const source = firstPresent(files, [
      base,
      ...TASKFILE_NAMES.map((name) => posix.join(base, name)),
    ]);
    if (source === undefined && !entry.optional)
      throw new UnreadableFile(file, `it includes ${place}, which was not found`);
    if (source === undefined || trail.includes(source)) return [];
    const prefixes = entry.flatten
      ? ['']
      : [key, ...textsOf(entry.aliases)].map((one) => `${one}:`);
    // A name that starts with a colon stays out of the namespace.
    const under = (prefix: string, name: string): string =>
      name.startsWith(':') && prefix ? name.slice(1) : prefix + name;
    return tasksIn(files, [...trail, source], found, path + prefixes[0])
      .filter(({ name }) => !textsOf(entry.excludes).includes(name))
      .map((task) => ({
        name: under(prefixes[0] as string, task.name),
        spellings: prefixes.flatMap((prefix) => [
          ...task.spellings.map((name) => under(prefix, name)),
          ...(task.name === 'default' && prefix ? [prefix.slice(0, -1)] : []),
        ]),
        fields: task.fields,
        namespace: prefixes[0] + task.namespace,
        includes: isObject(written) ? [written, ...task.includes] : task.includes,
        isInternal: task.isInternal || entry.internal === true,
      }));
  });
  return [...own, ...included];
}

/** Its `deps` and `cmds`, each as an object. A deferred step stands as any other. */
export function stepsOf({ fields }: TaskDefinition): JsonObject[] {
  const asStep = (step: Json, key: string): JsonObject =>
    isObject(step)
      ? { ...omit(step, ['defer']), ...(step.defer !== undefined && asStep(step.defer, 'cmd')) }
      : { [key]: step };
  return [
    ...listOf(fields.deps).map((step) => asStep(step, 'task')),
    ...[...listOf(fields.cmds), ...listOf(fields.cmd)].map((step) => asStep(step, 'cmd')),
  ];
}

/** The names of the tasks that it runs. One with a template in it may turn out to be any that fits. */
export function calledBy(task: TaskDefinition): string[] {
  return stepsOf(task)
    .flatMap((step) => textsOf(step.task))
    .map((name) => (name.startsWith(':') ? name.slice(1) : task.namespace + name))
    .map((name) => name.replace(/\{\{.*\}\}/s, '*'));
}

/** Its texts that a shell runs, but for those of `sh:` variables. */
export function shellTextsOf(task: TaskDefinition): string[] {
  const { status, preconditions, if: condition } = task.fields;
  return [
    ...stepsOf(task).flatMap((step) => [...textsOf(step.cmd), ...textsOf(step.if)]),
    ...textsOf(status),
    ...textsOf(condition),
    ...listOf(preconditions).flatMap((one) => textsOf(isObject(one) ? one.sh : one)),
  ];
}
