// Task runs `sh:` variables just to list its tasks, so the YAML is read here.
import { posix } from 'node:path';
import type { Json, JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import { omit } from '../../json-schema/walk';
import { allTexts, listOf, objectOf, textOf, textsOf, yamlIn } from '../data';
import {
  type Files,
  firstPresent,
  nameMatcher,
  type Reader,
  reachable,
  type Task,
  UnreadableFile,
} from '../reader';
import { taskInputs, variablesIn } from './inputs';

const NAMES = ['', '.dist'].flatMap((dist) =>
  ['yml', 'yaml'].flatMap((type) => [`Taskfile${dist}.${type}`, `taskfile${dist}.${type}`]),
);

export interface TaskDefinition {
  name: string;
  fields: JsonObject;
  /** What the names of tasks in the same file start with. */
  namespace: string;
  /** The top levels of its Taskfile and of those that include it, and the `includes` entries between. */
  scopes: JsonObject[];
  isInternal: boolean;
}

type Inherited = Omit<TaskDefinition, 'name' | 'fields'>;

export const taskfile: Reader = {
  runners: ['task'],
  read(files, given) {
    const listed = given === undefined ? files.find(NAMES) : [];
    const file = given ?? NAMES.find((name) => listed.includes(name));
    if (file === undefined) return [];
    const unread: Task[] = [];
    const all = definitionsIn(
      files,
      [file],
      { namespace: '', scopes: [], isInternal: false },
      unread,
    );
    return [...all.map((definition) => taskOf(file, definition, all)), ...unread];
  },
};

/** `trail` is the root file, and each included file down to the one to read. */
function definitionsIn(
  files: Files,
  trail: string[],
  outer: Inherited,
  unread: Task[],
): TaskDefinition[] {
  const file = trail.at(-1) as string;
  const top = yamlIn(file, files.read(file) ?? '');
  const scopes = [...outer.scopes, omit(top, ['tasks', 'includes', 'version'])];
  const own = Object.entries(objectOf(top.tasks)).map(([name, written]) => {
    const fields = isObject(written) ? written : { cmds: listOf(written) };
    const isInternal = outer.isInternal || fields.internal === true;
    return { name: outer.namespace + name, fields, namespace: outer.namespace, scopes, isInternal };
  });
  const included = Object.entries(objectOf(top.includes)).flatMap(([key, written]) => {
    const entry = isObject(written) ? written : { taskfile: written };
    const namespace = entry.flatten ? outer.namespace : `${outer.namespace}${key}:`;
    const path = `${entry.taskfile}`;
    if (/\{\{|\$|^[/~]|:\/\/|^git@/.test(path)) {
      unread.push(unreadInclude(trail[0] as string, `${outer.namespace}${key}:*`));
      return [];
    }
    const base = posix.join(posix.dirname(file), path);
    const source = firstPresent(files, [base, ...NAMES.map((name) => posix.join(base, name))]);
    if (source === undefined && !entry.optional)
      throw new UnreadableFile(file, `it includes ${path}, which was not found`);
    if (source === undefined || trail.includes(source)) return [];
    const inherited = {
      namespace,
      scopes: [...scopes, entry],
      isInternal: outer.isInternal || entry.internal === true,
    };
    const excluded = textsOf(entry.excludes).map((name) => namespace + name);
    return definitionsIn(files, [...trail, source], inherited, unread).filter(
      ({ name }) => !excluded.includes(name),
    );
  });
  return [...own, ...included];
}

function unreadInclude(file: string, task: string): Task {
  const skip = 'included from a place that only Task can find';
  return {
    runner: 'task',
    file,
    task,
    skip,
    body: () => '',
    call: () => ({ command: 'task', args: [], parameters: [] }),
  };
}

function taskOf(file: string, definition: TaskDefinition, all: TaskDefinition[]): Task {
  const { name: task, fields } = definition;
  const involved = (): TaskDefinition[] => reachable([definition], (one) => calledBy(one, all));
  return {
    runner: 'task',
    file,
    task,
    description: textOf(fields.desc) ?? textOf(fields.summary),
    skip: reasonToSkip(definition),
    body: () => JSON.stringify(involved().map(meaningOf)),
    call() {
      const confirms = involved().some((one) => textsOf(one.fields.prompt).some(Boolean));
      const { words, parameters } = taskInputs(involved());
      // Without its name, Task would go on to a parent folder's Taskfile if this one went.
      const options = ['--taskfile', file, '--exit-code', ...(confirms ? ['--yes'] : [])];
      return { command: 'task', args: [...options, task, ...words], parameters, confirms };
    },
  };
}

function reasonToSkip({ name, isInternal }: TaskDefinition): string | undefined {
  if (isInternal) return 'internal';
  if (name.includes('*')) return 'its name has a wildcard';
  return /^-|=|^$/.test(name) ? 'Task would not read its name as a task' : undefined;
}

function calledBy({ fields, namespace }: TaskDefinition, all: TaskDefinition[]): TaskDefinition[] {
  const taskIn = (step: Json): Json | undefined =>
    objectOf(step).task ?? objectOf(objectOf(step).defer).task;
  const names = [
    ...listOf(fields.deps).map((step) => taskIn(step) ?? step),
    ...listOf(fields.cmds ?? fields.cmd).map(taskIn),
  ]
    .filter((name) => typeof name === 'string')
    .map((name) => (name.startsWith(':') ? name.slice(1) : namespace + name));
  // A name with a template in it may turn out to be any task that fits.
  const tests = names.map((name) => nameMatcher(name.replace(/\{\{.*?\}\}/g, '*')));
  return all.filter((other) => {
    const spellings = [
      other.name,
      ...textsOf(other.fields.aliases).map((alias) => other.namespace + alias),
    ];
    const isWildcard = other.name.includes('*') && names.some(nameMatcher(other.name));
    return isWildcard || tests.some((test) => spellings.some(test));
  });
}

/** A task without its documentation, and with the settings and variables that bear on it. */
function meaningOf({ name, fields, scopes }: TaskDefinition): unknown[] {
  const own = omit(fields, ['desc', 'summary', 'aliases', 'label']);
  const settings = scopes.map((scope) => omit(scope, ['vars']));
  const valuesOf = (variable: string): Json[] =>
    scopes.map(({ vars }) => objectOf(vars)[variable] ?? null);
  const mentioned = (value: Json): string[] => allTexts(value).flatMap(variablesIn);
  const used = reachable(mentioned([own, settings]), (variable) => mentioned(valuesOf(variable)));
  return [name, own, settings, used.map(valuesOf)];
}
