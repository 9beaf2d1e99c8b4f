// Finds mise's tasks. mise runs `exec()` templates just to list them, so its files are read here.
import { posix } from 'node:path';
import type { JsonObject } from '../../../runtime/base/api';
import { isObject, own } from '../../../runtime/base/json-value';
import { omit } from '../../json-schema/walk';
import { objectOf, textOf, textsOf, tomlIn } from '../data';
import type { Files } from '../reader';

/** A later one wins. The `.local` files are one person's, and are left out. */
export const CONFIGS = [
  '.config/mise/conf.d/*.toml',
  '.config/mise/config.toml',
  '.config/mise.toml',
  '.mise/conf.d/*.toml',
  '.mise/config.toml',
  'mise/conf.d/*.toml',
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

export interface Definition {
  /** In a monorepo, that of a task outside the root starts with `//folder:`. */
  name: string;
  file: string;
  /** The folder of its config. */
  root: string;
  fields: JsonObject;
  /** The file and the text of the script that it runs, if it is one or names one. */
  script?: { file: string; text: string };
  /** The name of a template that it extends, and that was not found. */
  missingTemplate?: string;
}

export interface Configs {
  tasks: Definition[];
  /** What each config says beside its tasks. */
  settings: { file: string; top: JsonObject }[];
  /** The places that hold more tasks, and that only mise can find. */
  unread: { file: string; place: string }[];
}

export function readConfigs(files: Files): Configs {
  const found: Configs = { tasks: [], settings: [], unread: [] };
  readRoot(files, '.', found);
  const monorepo = found.settings.findLast(
    ({ top }) => top.monorepo_root ?? top.experimental_monorepo_root,
  );
  if (monorepo) {
    const globs = textsOf(objectOf(monorepo.top.monorepo).config_roots);
    if (globs.length === 0) found.unread.push({ file: monorepo.file, place: '//...' });
    const roots = [...CONFIGS, ...SCRIPT_FOLDERS.map((folder) => `${folder}/**`)].flatMap(
      (marker) =>
        globs.flatMap((glob) => {
          const depth = posix.join(glob, '.').replace(/\/$/, '').split('/').length;
          return files
            .find([posix.join(glob, marker)])
            .map((file) => file.split('/').slice(0, depth).join('/'));
        }),
    );
    for (const root of [...new Set(roots)].sort()) readRoot(files, root, found);
  }
  return found;
}

export function prefixOf(root: string): string {
  return root === '.' ? '' : `//${root}:`;
}

function readRoot(files: Files, root: string, found: Configs): void {
  const configs = CONFIGS.flatMap((glob) => files.find([posix.join(root, glob)]))
    .filter((file) => !file.endsWith('.local.toml'))
    .map((file) => ({ file, top: tomlIn(file, files.read(file) ?? '') }));
  found.settings.push(...configs.map(({ file, top }) => ({ file, top: omit(top, ['tasks']) })));
  const including = configs.findLast(({ top }) => objectOf(top.task_config).includes);
  const places = including ? textsOf(objectOf(including.top.task_config).includes) : SCRIPT_FOLDERS;
  const included = places.flatMap((place) => {
    if (!/^[/~]|::|\{\{/.test(place))
      return tasksAt(files, posix.join(root, place, '.').replace(/\/$/, ''));
    found.unread.push({ file: including?.file as string, place });
    return [];
  });
  // A package's tasks may extend the root's templates.
  const templates = found.settings
    .filter(
      (one) =>
        !one.file.includes('/') ||
        /^(\.config|\.?mise)\//.test(one.file) ||
        one.file.startsWith(`${root}/`),
    )
    .reduce((all: JsonObject, { top }) => Object.assign(all, top.task_templates), {});

  const byName = new Map<string, Definition>();
  for (const one of [
    ...included,
    ...configs.flatMap(({ file, top }) => tableTasks(file, objectOf(top.tasks))),
  ]) {
    // A table that runs nothing only adds settings to the script of its name.
    const earlier = one.fields.run === undefined ? byName.get(one.name) : undefined;
    const parent = textOf(one.fields.extends);
    const template = parent === undefined ? {} : own(templates, parent);
    const fields = { ...objectOf(template), ...earlier?.fields, ...one.fields };
    const file = textOf(fields.file) && posix.join(root, `${fields.file}`);
    const text = file && !/[:{]/.test(file) ? files.readAnyBytes(file) : undefined;
    const script = file && text !== undefined ? { file, text } : (one.script ?? earlier?.script);
    byName.set(one.name, {
      name: prefixOf(root) + one.name,
      file: one.file,
      root,
      fields: { ...(script && scriptFields(script)), ...fields },
      script,
      missingTemplate: template === undefined ? parent : undefined,
    });
  }
  found.tasks.push(...byName.values());
}

type Written = Omit<Definition, 'root'>;

/** `place` is a TOML file or a folder of scripts and TOML files, and may be a glob. */
function tasksAt(files: Files, place: string): Written[] {
  const depth = place.split('/').length;
  return files.find([place.endsWith('.toml') ? place : `${place}/**`]).flatMap((file) => {
    if (file.endsWith('.toml')) return tableTasks(file, tomlIn(file, files.read(file) ?? ''));
    const isData = /\.(png|jpe?g|gif|ico|pdf|zip|gz|tgz|jar|wasm|exe|dll|so)$/i.test(file);
    const text = isData ? undefined : files.readAnyBytes(file);
    if (
      text === undefined ||
      !(text.startsWith('#!') || (files.isExecutable?.(file) ?? !/\.\w+$/.test(file)))
    )
      return [];
    const name = file
      .split('/')
      .slice(depth)
      .join(':')
      .replace(/\.[^.:]+$/, '')
      .replace(/:_default$/, '');
    return [{ name, file, fields: scriptFields({ file, text }), script: { file, text } }];
  });
}

function tableTasks(file: string, table: JsonObject): Written[] {
  return Object.entries(table).map(([name, written]) => ({
    name,
    file,
    fields: isObject(written) ? written : { run: written },
  }));
}

export function headerPattern(word: string): string {
  return `^(?:#|//|::) ?\\[?${word}\\]? (.*)\n?`;
}

/** A script's settings are in its comments: `#MISE key=value` and `#USAGE …`. */
function scriptFields({ file, text }: NonNullable<Definition['script']>): JsonObject {
  const lines = (word: string): string =>
    Array.from(text.matchAll(new RegExp(headerPattern(word), 'gm')), ([, line]) => line).join('\n');
  // A key may come twice, which one TOML document would refuse.
  const settings = lines('MISE')
    .split(/\n(?=[\w.]+\s*=)/)
    .map((entry) => tomlIn(file, entry));
  return Object.assign(lines('USAGE') ? { usage: lines('USAGE') } : {}, ...settings);
}
