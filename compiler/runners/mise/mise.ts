// mise runs `exec()` templates just to list its tasks, so its files are read here.
import { posix } from 'node:path';
import type { JsonObject } from '../../../runtime/base/api';
import { isObject } from '../../../runtime/base/json-value';
import { omit } from '../../json-schema/walk';
import { allTexts, listOf, objectOf, textOf, textsOf, tomlIn } from '../data';
import {
  type Files,
  nameMatcher,
  type Reader,
  reachable,
  restParameter,
  type Task,
} from '../reader';
import { usageParameters } from './usage';

/** A later one wins. The `.local` files are one person's, and are left out. */
const CONFIGS = [
  '.config/mise/config.toml',
  '.config/mise.toml',
  '.mise/config.toml',
  'mise/config.toml',
  'mise.toml',
  '.mise.toml',
];
const SCRIPT_FOLDERS = [
  'mise-tasks',
  '.mise-tasks',
  '.mise/tasks',
  '.config/mise/tasks',
  'mise/tasks',
];
const REST = restParameter('More words for the task');

interface Definition {
  name: string;
  file: string;
  fields: JsonObject;
}

export const mise: Reader = {
  runners: ['mise'],
  mergesFiles: true,
  read(files, given) {
    const configs = CONFIGS.map((file) => ({ file, top: tomlIn(file, files.read(file) ?? '') }));
    const includes = configs.map(({ top }) => objectOf(top.task_config).includes).findLast(Boolean);
    const places = (includes ? textsOf(includes) : SCRIPT_FOLDERS)
      .filter((place) => !/^[/~]|::|\{\{/.test(place))
      .map((place) => posix.join(place, '.'));
    const folders = places.filter((place) => !place.endsWith('.toml'));
    const scripts = [
      ...files.find(folders.map((folder) => `${folder}/**`)),
      ...(given ? [given] : []),
    ];
    const found = [
      ...scripts.flatMap((file) => scriptTask(files, file, folders)),
      ...places
        .filter((place) => place.endsWith('.toml'))
        .flatMap((file) => tableTasks(file, tomlIn(file, files.read(file) ?? ''))),
      ...configs.flatMap(({ file, top }) => tableTasks(file, objectOf(top.tasks))),
    ];
    const byName = new Map<string, Definition>();
    for (const one of found) {
      // A table that runs nothing only adds settings to the script of its name.
      const earlier = one.fields.run === undefined ? byName.get(one.name)?.fields : undefined;
      byName.set(one.name, { ...one, fields: { ...earlier, ...one.fields } });
    }
    const named = (name: string): Definition[] => {
      const test = nameMatcher(name);
      const known = [...byName.values()].filter((one) =>
        [one.name, ...textsOf(one.fields.alias)].some(test),
      );
      if (known.length > 0) return known;
      // Where files cannot be listed, a script is still found by its name.
      const paths = folders.flatMap((folder) =>
        ['', '.sh'].map((type) => `${folder}/${name.replaceAll(':', '/')}${type}`),
      );
      const guessed = paths
        .flatMap((file) => scriptTask(files, file, folders))
        .filter((one) => !byName.has(one.name));
      for (const one of guessed) byName.set(one.name, one);
      return guessed;
    };
    const shared = configs
      .flatMap(({ top }) => [top.env, top.vars, objectOf(top.task_config).dir])
      .filter(Boolean);
    return [...byName.values()].map((one) => taskOf(one, named, shared, files));
  },
};

function tableTasks(file: string, table: JsonObject): Definition[] {
  return Object.entries(table).map(([name, written]) => ({
    name,
    file,
    fields: isObject(written) ? written : { run: written },
  }));
}

function scriptTask(files: Files, file: string, folders: string[]): Definition[] {
  const folder = folders.find((one) => file.startsWith(`${one}/`));
  const isData = /\.(png|jpe?g|gif|ico|pdf|zip|gz|tgz|jar|wasm|exe|dll|so)$/i.test(file);
  const text = folder === undefined || isData ? undefined : files.read(file);
  if (!text?.startsWith('#!')) return [];
  const name = file
    .slice(`${folder}/`.length)
    .replace(/\.[^./]+$/, '')
    .replace(/\/_default$/, '')
    .replaceAll('/', ':');
  return [{ name, file, fields: scriptFields(file, text) }];
}

/** A script's settings are in its comments: `#MISE key=value` and `#USAGE …`. */
function scriptFields(file: string, text: string): JsonObject {
  const header = (word: string): RegExp =>
    new RegExp(`^(?:#|//|::) ?\\[?${word}\\]? (.*)\n?`, 'gm');
  const lines = (word: string): string[] =>
    Array.from(text.matchAll(header(word)), ([, line]) => line as string);
  // A key may come twice, which one TOML document would refuse.
  const settings = lines('MISE')
    .join('\n')
    .split(/\n(?=[\w.]+\s*=)/)
    .map((entry) => tomlIn(file, entry));
  return Object.assign(
    { usage: lines('USAGE').join('\n'), script: text.replace(header('MISE'), '') },
    ...settings,
  );
}

function taskOf(
  definition: Definition,
  named: (name: string) => Definition[],
  shared: unknown[],
  files: Files,
): Task {
  const { name: task, file, fields } = definition;
  const involved = (): Definition[] =>
    reachable([definition], (one) => calledBy(one.fields).flatMap(named));
  const scriptOf = ({ file: path }: JsonObject): string | undefined =>
    typeof path === 'string' ? files.read(posix.normalize(path)) : undefined;
  return {
    runner: 'mise',
    file,
    task,
    description: textOf(fields.description),
    skip:
      fields.hide === true
        ? 'hidden'
        : /^(-|:::|$)|[*?]/.test(task)
          ? 'mise would not read its name as one task'
          : undefined,
    body: () =>
      JSON.stringify([
        shared,
        involved().map((one) => [
          one.name,
          omit(one.fields, ['description', 'alias']),
          scriptOf(one.fields),
        ]),
      ]),
    call() {
      const confirms = involved().some((one) => one.fields.confirm);
      const usage =
        textOf(fields.usage) ?? textOf(scriptFields(file, scriptOf(fields) ?? '').usage);
      const templates = allTexts(omit(fields, ['description', 'confirm', 'usage', 'script'])).join(
        '\n',
      );
      return {
        command: 'mise',
        // Before a `--`, mise takes `--help` for itself and `:::` as the start of another task.
        args: ['run', ...(confirms ? ['--yes'] : []), task, '--'],
        parameters: usage === undefined ? [REST] : usageParameters(usage, templates),
        confirms,
      };
    },
  };
}

function calledBy({ depends, depends_post, run }: JsonObject): string[] {
  const steps = [...listOf(depends), ...listOf(depends_post), ...listOf(run).filter(isObject)];
  return steps
    .flatMap((step) =>
      isObject(step) ? textsOf(step.task ?? step.tasks) : textsOf(step).slice(0, 1),
    )
    .flatMap((line) => line.split(/\s+/).find((word) => !word.includes('=')) ?? []);
}
