import type { JsonObject } from '../../../runtime/base/api';
import { remembered } from '../../../runtime/base/remembered';
import { omit } from '../../json-schema/walk';
import { allTexts, objectOf, textOf, textsOf } from '../data';
import {
  NOTHING_READ,
  nameMatcher,
  type Part,
  type Reader,
  reachable,
  type Task,
  unknownAmong,
  unlessInDoubt,
  unreadTasks,
} from '../reader';
import {
  calledBy,
  readTaskfiles,
  shellTextsOf,
  stepsOf,
  TASKFILE_NAMES,
  type TaskDefinition,
  type Taskfiles,
} from './definitions';
import { mentionedIn, tableOf, taskInputs } from './inputs';
import { withoutActions } from './templates';

const TOP_KEYS =
  /^(version|output|method|includes|vars|env|silent|dotenv|run|interval|set|shopt|x-.*|[._].*)$/;
const TASK_KEYS =
  /^(cmds?|deps|label|desc|prompt|summary|aliases|sources|generates|status|preconditions|dir|set|shopt|vars|env|dotenv|silent|interactive|internal|method|prefix|ignore_error|run|platforms|requires|watch|if|failfast|x-.*)$/;
const STEP_KEYS = /^(cmd|task|vars|for|if|silent|set|shopt|ignore_error|platforms)$/;
const INCLUDE_KEYS = /^(taskfile|dir|optional|flatten|internal|aliases|excludes|vars|checksum)$/;

export const taskfile: Reader = {
  runners: ['task'],
  fileNames: TASKFILE_NAMES,
  read(files, given) {
    const listed = given === undefined ? files.find(TASKFILE_NAMES) : [];
    const file = given ?? TASKFILE_NAMES.find((name) => listed.includes(name));
    if (file === undefined) return NOTHING_READ;
    const found = readTaskfiles(files, file);
    const named = taskFinder(found);
    return {
      tasks: [
        ...found.tasks.map((definition) => taskOf(file, definition, found, named)),
        ...found.unread.map((namespace) => unreadTasks('task', file, `${namespace}*`)),
      ],
      parts: () => partsOf(found),
    };
  },
};

type FindTasks = (name: string) => TaskDefinition[];

/** It remembers each answer, since every task above one asks for it again. */
function taskFinder(found: Taskfiles): FindTasks {
  const named = (name: string): TaskDefinition[] =>
    found.tasks.filter((other) =>
      other.spellings.some(
        (one) =>
          one === name ||
          (`${one}${name}`.includes('*') && (nameMatcher(name)(one) || nameMatcher(one)(name))),
      ),
    );
  return remembered(named);
}

function taskOf(
  file: string,
  definition: TaskDefinition,
  found: Taskfiles,
  named: FindTasks,
): Task {
  const { name: task, fields, spellings, isInternal } = definition;
  const involved = reachable([definition], (one) => calledBy(one).flatMap(named));
  const unknown = involved.map(unknownIn).find(Boolean);
  return {
    runner: 'task',
    file,
    task,
    aliases: spellings,
    description: textOf(fields.desc) ?? textOf(fields.summary),
    commands: stepsOf(definition)
      .flatMap((step) => textsOf(step.cmd))
      .join('\n'),
    skip: reasonToSkip(definition) ?? unknown,
    isInternal,
    call() {
      const prompts = involved.flatMap((one) => textsOf(one.fields.prompt)).filter(Boolean);
      const { parameters, used } = taskInputs(involved, found);
      const missing = involved.flatMap(calledBy).find((name) => named(name).length === 0);
      const doubt =
        unknown ??
        unknownAmong(found.tops.flatMap(Object.keys), TOP_KEYS, 'key') ??
        (missing && `it reaches \`${missing}\`, which axf cannot find`);
      // Without its name, Task would go on to a parent folder's Taskfile if this one went.
      const options = ['--taskfile', file, '--exit-code', ...(prompts.length > 0 ? ['--yes'] : [])];
      return {
        command: 'task',
        args: [
          ...options,
          task,
          ...(parameters.some(({ delivery }) => delivery.rest) ? ['--'] : []),
        ],
        isFromAnyFolder: used.includes('USER_WORKING_DIR'),
        parameters: unlessInDoubt(doubt, parameters),
        prompts,
      };
    },
  };
}

function reasonToSkip({ name, isInternal }: TaskDefinition): string | undefined {
  if (isInternal) return 'internal';
  if (name.includes('*')) return 'its name has a wildcard';
  return /^-|=|^$/.test(name) ? 'Task would not read its name as a task' : undefined;
}

function unknownIn(task: TaskDefinition): string | undefined {
  return (
    unknownAmong(Object.keys(task.fields), TASK_KEYS, 'key') ??
    unknownAmong(stepsOf(task).flatMap(Object.keys), STEP_KEYS, 'key') ??
    unknownAmong(task.includes.flatMap(Object.keys), INCLUDE_KEYS, 'key')
  );
}

function partsOf({ tasks, tops }: Taskfiles): Part[] {
  const partOf = (names: string[], value: JsonObject, commands: string[] = []): Part => {
    const tables = [
      ...[...tableOf([value], 'vars'), ...tableOf([value], 'env')].map(([, one]) => one),
      value.dotenv ?? [],
    ];
    const referred = JSON.stringify(value).match(/(?<="(var|ref)":"[^"]{0,200}?)\w+/g) ?? [];
    return {
      names,
      text: JSON.stringify([names, value]),
      uses: [...mentionedIn([value]), ...referred].map((name) => `$${name}`),
      commands: [...commands, ...allTexts(tables).map((text) => `: ${text}`)].map(withoutActions),
    };
  };
  const ofTasks = tasks.map((task) => {
    const fields = omit(task.fields, ['desc', 'summary', 'aliases', 'label']);
    const folders = [...task.includes, fields].flatMap(({ dir }) => textsOf(dir));
    const commands = shellTextsOf(task).map((text) =>
      [...folders.map((dir) => `cd '${dir}'`), text].join('\n'),
    );
    const called = stepsOf(task).map(
      (step) => `: ${allTexts([step.vars ?? [], step.for ?? []]).join(' ')}`,
    );
    const part = partOf([task.name], fields, [...commands, ...called]);
    return { ...part, names: task.spellings, uses: [...part.uses, ...calledBy(task)] };
  });
  const variables = tableOf(tops, 'vars');
  const ofVariables = variables.map(([name, value], index) => {
    // Task runs every global `sh:`, whichever task is called. A variable sees only those above it.
    const part = partOf(objectOf(value).sh ? [] : [`$${name}`], { vars: { [name]: value } });
    const above = variables
      .slice(0, index)
      .map(([key]) => `$${key}`)
      .filter((key) => part.uses.includes(key));
    return { ...part, text: part.text + above };
  });
  return [...ofTasks, ...ofVariables, ...tops.map((top) => partOf([], omit(top, ['vars'])))];
}
