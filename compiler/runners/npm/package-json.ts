import { posix } from 'node:path';
import type { JsonObject } from '../../../runtime/base/api';
import { own } from '../../../runtime/base/json-value';
import { omit } from '../../json-schema/walk';
import { allTexts, objectOf, textOf } from '../data';
import {
  type Call,
  type Files,
  NEEDS_CALLERS_FOLDER,
  type Part,
  type Reader,
  restParameter,
  type Task,
  withheldAs,
} from '../reader';
import { takesMoreWords } from '../shell/uses';
import { isBerry, PACKAGE_FILE, packageFiles, packageIn } from './workspaces';

const RUNNERS = ['npm', 'pnpm', 'yarn', 'bun'] as const;
const LIFECYCLE =
  /^((pre|post)?(install|uninstall|prepare)|(pre|post)(pack|publish|version)|prepublishOnly|dependencies|pnpm:devPreinstall)$/;
/** These describe the package or say what to install, and no script runs differently for them. */
const DESCRIPTIVE =
  /^(version|description|keywords|homepage|bugs|licen[cs]e|author|contributors|maintainers|funding|repository|private|files|engines|packageManager|scripts-info|scriptsComments|ntl|\/\/.*)$/;
const DEPENDENCIES = /^(dev|peer|optional)?dependencies$/i;
const REST = restParameter('More words for the script');

export const packageJson: Reader = {
  runners: RUNNERS,
  fileNames: [PACKAGE_FILE],
  read(files, file) {
    const names = file === undefined ? packageFiles(files) : [file];
    return {
      tasks: names.flatMap((name) => scriptsOf(name, files)),
      parts: () => names.flatMap((name) => partsOf(name, files)),
    };
  },
};

function scriptsOf(file: string, files: Files): Task[] {
  const contents = packageIn(file, files);
  const scripts = objectOf(contents.scripts);
  const folder = posix.dirname(file);
  const cwd = folder === '.' ? undefined : folder;
  const agent = files.packageManager ?? 'npm';
  const runner = RUNNERS.find((name) => agent.startsWith(name)) ?? 'npm';
  const descriptions = objectOf(
    contents['scripts-info'] ?? contents.scriptsComments ?? objectOf(contents.ntl).descriptions,
  );
  const runsHooks = !isBerry(files);
  // Without a `--`, npm, Yarn 1 and bun take some of the script's words. The others would pass it on.
  const dashes = isBerry(files) || (runner === 'pnpm' && agent !== 'pnpm@6') ? [] : ['--'];

  return Object.entries(scripts).map(([task, script]) => ({
    runner,
    file,
    task,
    group: cwd && posix.basename(textOf(contents.name) ?? cwd),
    description: textOf(own(descriptions, task)) ?? textOf(wireitOf(contents, task).description),
    commands: `${script}`,
    skip: reasonToSkip(task, scripts, runsHooks),
    call: (): Call => ({
      command: runner,
      args: ['run', task, ...dashes],
      cwd,
      parameters: [
        takesMoreWords(`${script}`)
          ? REST
          : withheldAs('lost', 'the script does not end in a command that could take them', REST),
      ],
    }),
  }));
}

function wireitOf(contents: JsonObject, name: string): JsonObject {
  return objectOf(own(objectOf(contents.wireit), name));
}

function reasonToSkip(name: string, scripts: JsonObject, runsHooks: boolean): string | undefined {
  const owner = /^(?:pre|post)(.+)/s.exec(name)?.[1];
  if (/^(\/|#|-|\s*$)/.test(name) || !textOf(scripts[name])) return 'a comment, not a script';
  if (LIFECYCLE.test(name)) return 'the package manager runs it by itself';
  if (runsHooks && owner !== undefined && Object.hasOwn(scripts, owner))
    return `a hook of \`${owner}\``;
  return `${scripts[name]}`.includes('INIT_CWD') ? NEEDS_CALLERS_FOLDER : undefined;
}

function partsOf(file: string, files: Files): Part[] {
  const contents = packageIn(file, files);
  const ofScripts = Object.entries(objectOf(contents.scripts)).map(([name, script]): Part => {
    const wireit = omit(wireitOf(contents, name), ['description']);
    const [elsewhere, here] = [true, false].map((isPath) =>
      allTexts(wireit.dependencies).filter((one) => one.startsWith('.') === isPath),
    ) as [string[], string[]];
    return {
      names: [name],
      text: JSON.stringify([name, script, wireit]),
      uses: here,
      commands: [
        `${script}`,
        ...allTexts(wireit.command),
        ...elsewhere.map((one) => `npm --prefix ${one.replace(':', ' run ')}`),
      ],
    };
  });
  // A script's name brings its hooks, also where only the hook is written.
  const hooks = ofScripts.map((part) => ({
    ...part,
    names: [...part.names, ...part.names.flatMap(ownersOf)],
  }));
  const settings = Object.entries(omit(contents, ['scripts', 'wireit']))
    .filter(([key]) => !DESCRIPTIVE.test(key))
    .flatMap(([key, value]) => {
      // A version comes from the registry. A path, an address or an alias is other code.
      const kept = DEPENDENCIES.test(key)
        ? Object.entries(objectOf(value)).filter(([, spec]) =>
            /^(?!workspace:|catalog:).*[:/]/.test(`${spec}`),
          )
        : [value];
      return kept.map((one) => JSON.stringify([key, one]));
    });
  const npmrc = files.read(posix.join(posix.dirname(file), '.npmrc')) ?? '';
  const launching =
    npmrc.match(
      /^\s*(script-shell|node-options|shell-emulator|ignore-scripts|enable-pre-post-scripts)\b.*/gm,
    ) ?? [];
  return [
    ...hooks,
    { names: [], text: [...settings.sort(), ...launching].join('\n'), uses: [], commands: [] },
  ];
}

/** The words after `npm` that run a script of this name as a hook. */
function ownersOf(name: string): string[] {
  const owner = name.replace(/^(pre|post)(?=.)/, '');
  if (/^(install|pare|dependencies)$/.test(owner))
    return ['install', 'i', 'ci', 'add', 'pack', 'publish'];
  if (owner === 'pack' || owner === 'publishOnly') return ['pack', 'publish'];
  return owner === 'test' ? [owner, 't'] : [owner];
}
