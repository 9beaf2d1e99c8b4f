import type { JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import { remembered } from '../../../runtime/base/remembered';
import type { TaskHeader } from '../../../runtime/catalog/capability';
import { omit } from '../../json-schema/walk';
import { allTexts, listOf, objectOf, textOf, textsOf } from '../data';
import {
  type Files,
  NEEDS_CALLERS_FOLDER,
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
  CONFIGS,
  type Configs,
  type Definition,
  headerPattern,
  prefixOf,
  readConfigs,
} from './definitions';
import { miseParameters, withoutActions } from './parameters';
import { unknownInUsage } from './usage';

const TASK_KEYS =
  /^(description|alias(es)?|confirm|depends(_post)?|wait_for|env|vars|dir|hide|global|raw|interactive|sources|outputs|cache|shell|quiet|silent|output|tools|usage|timeout|run(_windows)?|file|(deny|allow)_\w+|pass_through_env|extends)$/;
const TOML_STRING = `'{3}[^]*?'{3}|"""[^]*?"""|'[^'\\n]*'|"(?:\\\\.|[^"\\\\\\n])*"`;

export const mise: Reader = {
  runners: ['mise'],
  fileNames: CONFIGS,
  mergesFiles: true,
  read(files) {
    const found = readConfigs(files);
    const callees = calleeFinder(found);
    return {
      tasks: [
        ...found.tasks.map((one) => taskOf(one, found, files, callees)),
        ...found.unread.map(({ file, place }) => unreadTasks('mise', file, place)),
      ],
      parts: () => partsOf(found),
    };
  },
};

function spellingsOf({ name, root, fields }: Definition): string[] {
  return [name, ...textsOf(fields.alias ?? fields.aliases).map((alias) => prefixOf(root) + alias)];
}

type Callees = (task: Definition) => Definition[];

/** It remembers each answer, since every task above one asks for it again. */
function calleeFinder({ tasks }: Configs): Callees {
  const spelled = tasks.map((task) => ({ task, spellings: spellingsOf(task) }));
  const named = (name: string): Definition[] => {
    const fits = nameMatcher(name);
    return spelled.filter(({ spellings }) => spellings.some(fits)).map(({ task }) => task);
  };
  return remembered((task) => calledBy(task).flatMap(named));
}

function taskOf(definition: Definition, found: Configs, files: Files, callees: Callees): Task {
  const { name: task, file, fields, script } = definition;
  const involved = reachable([definition], callees);
  const unknown =
    involved.map(unknownIn).find(Boolean) ?? unknownInUsage(textOf(fields.usage) ?? '');
  const usesCallersFolder = [
    ...involved.map((one) => [one.fields, one.script?.text]),
    ...found.settings.map(({ top }) => top.task_config),
  ].some((one) => /\{\{\s*cwd\b|MISE_ORIGINAL_CWD/.test(JSON.stringify(one) ?? ''));
  return {
    runner: 'mise',
    file,
    task,
    aliases: spellingsOf(definition),
    description: textOf(fields.description),
    commands: script?.file ?? textsOf(fields.run).join('\n'),
    skip:
      reasonToSkip(definition, files) ??
      unknown ??
      (usesCallersFolder ? NEEDS_CALLERS_FOLDER : undefined),
    call() {
      const prompts = involved.flatMap(({ fields: { confirm } }) =>
        confirm ? `${objectOf(confirm).message ?? confirm}` : [],
      );
      return {
        command: 'mise',
        // Before a `--`, mise takes `--help` for itself and `:::` as the start of another task.
        args: ['run', ...(prompts.length > 0 ? ['--yes'] : []), task, '--'],
        parameters: unlessInDoubt(unknown, miseParameters(definition)),
        prompts,
      };
    },
    headers: () => (textOf(fields.usage) ? headersOf(definition, found, files) : []),
  };
}

function reasonToSkip({ name, fields, script }: Definition, files: Files): string | undefined {
  if (fields.hide === true) return 'hidden';
  if (/^(-|:::|$)|[*?]/.test(name)) return 'mise would not read its name as one task';
  return script && !fields.file && files.isExecutable?.(script.file) === false
    ? 'its file is not executable'
    : undefined;
}

function unknownIn({ fields, missingTemplate }: Definition): string | undefined {
  if (missingTemplate !== undefined) return `axf cannot find the template \`${missingTemplate}\``;
  return unknownAmong(Object.keys(fields), TASK_KEYS, 'key');
}

/** The names of the tasks that it runs, as they are written in the root. */
function calledBy({ fields: { depends, depends_post, run }, root }: Definition): string[] {
  const steps = [...listOf(depends), ...listOf(depends_post), ...listOf(run).filter(isObject)];
  return steps
    .flatMap((step) =>
      isObject(step) ? textsOf(step.task ?? step.tasks) : textsOf(step).slice(0, 1),
    )
    .flatMap(
      (line) =>
        line
          .replace(/\{[{%].*[}%]\}/s, '*')
          .split(/\s+/)
          .find((word) => !word.includes('=')) ?? [],
    )
    .map((name) => (/^(\/\/|\.)/.test(name) ? name : prefixOf(root) + name.replace(/^:/, '')))
    .map((name) =>
      name
        .replace(/^\/\/:/, '')
        .replace(/^(\.\/|\/\/)?\.\.\.:/, '*')
        .replace(/\/?\.\.\.|\?|\{.*\}/g, '*'),
    );
}

/** The `usage` and `extends` of its own table and of its template; or, where those have no heading, every one in the file. */
function headersOf(
  { name, file, root, fields, script }: Definition,
  found: Configs,
  files: Files,
): Omit<TaskHeader, 'fingerprint'>[] {
  const value = `^[ \\t]*(usage|extends)\\s*=\\s*(${TOML_STRING})`;
  const inTable = (table: string, key: string, one: string): Omit<TaskHeader, 'fingerprint'>[] => {
    const heading = `^\\[(?:${table}\\.)?["']?${RegExp.escape(key)}["']?\\]`;
    if (!new RegExp(heading, 'm').test(files.read(one) ?? ''))
      return [{ file: one, pattern: value.replace('^[ \\t]*', '\\b') }];
    const upTo = `${heading}(?:${TOML_STRING}|#.*$|\\n(?!\\[)|[^"'#\\n])*?`;
    return ['usage', 'extends'].map((word) => ({
      file: one,
      pattern: upTo + value.replace('usage|extends', word),
    }));
  };
  const parent = textOf(fields.extends);
  return [
    ...(script ? [{ file: script.file, pattern: headerPattern('USAGE') }] : []),
    ...(file.endsWith('.toml') ? inTable('tasks', name.slice(prefixOf(root).length), file) : []),
    ...found.settings
      .filter(
        ({ top }) => parent !== undefined && Object.hasOwn(objectOf(top.task_templates), parent),
      )
      .flatMap((one) => inTable('task_templates', parent as string, one.file)),
  ];
}

function partsOf({ tasks, settings }: Configs): Part[] {
  const asCommands = (value: JsonObject): string[] =>
    allTexts([value.env ?? [], value.vars ?? [], value.hooks ?? []]).map(
      (text) => `: ${text.replace(/[{}'"]/g, ' ')}`,
    );
  const ofTasks = tasks.map((task): Part => {
    const { name, root, fields, script } = task;
    const lines = [...textsOf(fields.run), ...textsOf(fields.run_windows)];
    const folders = [root, ...textsOf(fields.dir)].map((folder) => `cd '${folder}'\n`).join('');
    return {
      names: spellingsOf(task),
      text: JSON.stringify([
        name,
        omit(fields, ['description', 'alias', 'aliases', 'hide']),
        script?.text.replace(new RegExp(headerPattern('MISE'), 'gm'), ''),
      ]),
      uses: calledBy(task),
      commands: [
        ...lines.map((line) => withoutActions(folders + line)),
        ...(script ? [`'./${script.file}'`] : []),
        ...asCommands(fields),
      ],
    };
  });
  const ofSettings = settings.map(({ file, top }): Part => {
    // A version of a tool, like that of a package, is not compared.
    const kept = {
      ...omit(top, ['min_version', 'tools']),
      tools: Object.keys(objectOf(top.tools)),
    };
    return { names: [], text: JSON.stringify([file, kept]), uses: [], commands: asCommands(top) };
  });
  return [...ofTasks, ...ofSettings];
}
